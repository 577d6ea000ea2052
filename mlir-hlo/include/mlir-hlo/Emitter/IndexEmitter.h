// Gives a kernel's indices their values.

#ifndef MLIR_HLO_EMITTER_INDEXEMITTER_H
#define MLIR_HLO_EMITTER_INDEXEMITTER_H

#include "mlir-hlo/Symbolic/Facts.h"
#include "mlir/IR/Builders.h"

namespace mlir::hlo {

/// A kernel computes its indices as expressions, whose symbols are the fusion's
/// own, loop counters, values read from memory, and the lane. Arithmetic is
/// emitted only for what is left of an expression once it is simplified.
class IndexEmitter {
public:
  /// `symbols` are the values of the symbols that the types in `body` use.
  IndexEmitter(ImplicitLocOpBuilder &builder, Block &body, ValueRange symbols);

  /// While this lives, vectors have `count` lanes. Outside any, there is one
  /// lane, and all values are scalars.
  class Lanes {
  public:
    Lanes(IndexEmitter &emitter, int64_t count);
    ~Lanes() { std::tie(emitter.lanes, emitter.lane) = outer; }
    Lanes(const Lanes &) = delete;
    Lanes &operator=(const Lanes &) = delete;

  private:
    IndexEmitter &emitter;
    std::pair<int64_t, Expr> outer;
  };

  /// Names `value`, an index or a vector of them, which may be negative.
  Expr bind(Value value);
  /// Names `value`, which is not negative.
  Expr bindNonNegative(Value value);
  /// Names `value`, which is at least 0 and below `extent`.
  Expr bindIndex(Value value, const Expr &extent);
  /// Symbols are numbered in the order of their binding.
  unsigned getSymbolCount() const { return values.size(); }

  int64_t getLaneCount() const { return lanes; }
  /// The number of each lane, from 0.
  Expr getLane() const { return lane; }
  /// Whether `expr`, once simplified, is the same in each lane.
  bool isUniform(const Expr &expr) const;

  const Facts &getFacts() const { return facts; }
  Expr simplify(const Expr &expr) const { return facts.simplify(expr); }

  /// An index if `expr` is uniform, else a vector of them.
  Value emit(const Expr &expr);
  /// Whether `lhs < rhs`, as an i1 or a vector of them.
  Value emitLess(const Expr &lhs, const Expr &rhs);

  /// `value` if it is a vector, else a vector with `value` in each lane.
  Value splat(Value value);
  /// Splats each of `values`, if any of them is a vector.
  void splatAlike(MutableArrayRef<Value> values);

private:
  class Arithmetic;

  bool usesLanes(const Expr &expr) const;

  ImplicitLocOpBuilder &builder;
  int64_t lanes = 1;
  Expr lane;
  /// The value of each symbol.
  SmallVector<Value> values;
  Facts facts;
};

} // namespace mlir::hlo

#endif // MLIR_HLO_EMITTER_INDEXEMITTER_H
