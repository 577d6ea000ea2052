// Turns expressions into arithmetic.

#ifndef MLIR_HLO_SYMBOLIC_EXPREMITTER_H
#define MLIR_HLO_SYMBOLIC_EXPREMITTER_H

#include "mlir-hlo/Symbolic/Facts.h"
#include "mlir/IR/Builders.h"

namespace mlir::hlo {

/// Emits `arith` ops on values of one integer, index or vector type.
class ExprEmitter {
public:
  ExprEmitter(ImplicitLocOpBuilder &builder, Type type, const Facts &facts)
      : builder(builder), type(type), facts(facts) {}
  virtual ~ExprEmitter() = default;

  /// A divisor that is not positive counts as 1, so nothing traps.
  Value emit(const Expr &expr);

protected:
  virtual Value emitSymbol(unsigned symbol) = 0;
  virtual Value emitAtom(const Atom &atom);
  virtual Value emitAdd(Value lhs, Value rhs);
  virtual Value emitMul(Value lhs, Value rhs);

  ImplicitLocOpBuilder &builder;
  Type type;

private:
  Value emitConstant(int64_t value);
  Value emitFloorDiv(const Expr &dividend, const Expr &divisor);

  const Facts &facts;
};

} // namespace mlir::hlo

#endif // MLIR_HLO_SYMBOLIC_EXPREMITTER_H
