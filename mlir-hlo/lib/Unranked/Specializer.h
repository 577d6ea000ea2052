// Computes elementwise ops on unranked tensors at a rank of the caller's
// choice.

#ifndef MLIR_HLO_LIB_UNRANKED_SPECIALIZER_H
#define MLIR_HLO_LIB_UNRANKED_SPECIALIZER_H

#include "mlir-hlo/Dialect/chlo/ChloOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/IntEqClasses.h"

#include <set>

namespace mlir::hlo {

/// Whether `op` is elementwise, and lacks a rank.
bool needsRank(Operation *op);
/// Whether the op of `operand` needs it to have the shape of the result.
bool needsResultShape(OpOperand &operand);
/// A tensor of this rank, all of whose extents are dynamic.
RankedTensorType getDynamicType(int64_t rank, Type element);

/// The values that the ops take from outside are their inputs. Inputs that must
/// have one shape form a group. A tensor of rank 0 is in none.
class Specializer {
public:
  /// The ops are in order, and all lead to the result of the last.
  Specializer(ImplicitLocOpBuilder &builder, ArrayRef<Operation *> ops);

  size_t getGroupCount() const { return groups.size(); }
  /// Whether the types let each group but this one hold a single element.
  bool mayOthersBeSingle(size_t group) const;
  /// The most dimensions that can be left after merging, if there is a limit.
  std::optional<int64_t> getMergedRankLimit() const;

  /// Emits the checks on shapes, and gives the result in its own type. Under
  /// those checks, `emitElements` gives its elements as a vector.
  Value emitResult(function_ref<Value()> emitElements);

  // All below is for `emitElements` to use.

  SmallVector<Value> getGroupShapes() const;
  Value getResultCount() const { return resultCount; }

  /// These two give the elements of the result. `shapes` has a shape of length
  /// `rank` for each group, or null for one that holds a single element.
  Value emitAtRank(int64_t rank, ArrayRef<Value> shapes);
  /// With `only`, all other groups hold a single element. Without, each has as
  /// many as the result.
  Value emitFlat(std::optional<size_t> only = {});

private:
  /// Positions in `inputs`. A value has the broadcast of the shapes of its own.
  using Inputs = std::set<unsigned>;

  void visit(Operation *op);
  Value emitShape(const Inputs &from);
  void emitConstraints(Operation *op, SmallVectorImpl<Value> &witnesses);
  Value emitOp(Operation *op, ValueRange operands, int64_t rank);

  ImplicitLocOpBuilder &builder;
  SmallVector<Operation *> ops;
  SmallVector<Value> inputs;
  DenseMap<Value, Inputs> sources;
  llvm::IntEqClasses sameShape;
  /// The first input of each group.
  SmallVector<unsigned> groups;

  SmallVector<Value> inputShapes;
  Value resultCount;
};

/// Emits `shape.assuming`, around the one value that `emitBody` gives.
Value emitAssuming(ImplicitLocOpBuilder &builder, Value witness,
                   function_ref<Value()> emitBody);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_UNRANKED_SPECIALIZER_H
