// Builds a `linalg.generic` from what its body reads and writes.

#ifndef MLIR_HLO_LIB_LINALG_GENERIC_H
#define MLIR_HLO_LIB_LINALG_GENERIC_H

#include "Buffers.h"
#include "mlir-hlo/Symbolic/Indexing.h"

namespace mlir::hlo {

/// The body is emitted first, and names elements by indices, as a kernel does.
/// An index that is linear in the loops becomes an operand: a view that takes
/// the starts and the steps, and an indexing map for what is left. Those are
/// the maps that upstream can tile. Any other index becomes a load.
class GenericBuilder {
public:
  /// Moves the insertion point into the body, until `finish`.
  GenericBuilder(BufferBuilder &buffers, ArrayRef<Expr> extents);

  /// The counter of each loop.
  ArrayRef<Expr> getIndex() const { return counters; }

  /// These give the element at `index`, in its compute type. A loop that the
  /// index of an output does not depend on is a reduction.
  Value read(const Buffer &buffer, ArrayRef<Expr> index);
  Value addOutput(const Buffer &buffer, ArrayRef<Expr> index);

  /// Takes a value of the compute type for each output.
  void finish(ValueRange results);

private:
  struct Operand {
    Value memref;
    AffineMap map;
  };
  /// A start, plus a step for each of some loops. No loop changes either.
  struct Linear {
    Expr start;
    std::map<unsigned, Expr> steps;
  };

  std::optional<Linear> toLinear(const Expr &coordinate) const;
  std::optional<Operand> toOperand(const Buffer &buffer, ArrayRef<Expr> index);
  Value addInput(const Operand &operand);
  void boundLoops();

  BufferBuilder &buffers;
  ImplicitLocOpBuilder &builder;
  OpBuilder::InsertPoint outside;
  Region body;
  Shape extents;
  Index counters;
  /// Symbols from this one on are counters, or were made inside the loops.
  unsigned firstCounter;
  SmallVector<Operand> inputs, outputs;
};

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_LINALG_GENERIC_H
