#include "mlir-hlo/Symbolic/ExprEmitter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

namespace mlir::hlo {

Value ExprEmitter::emitConstant(int64_t value) {
  Type element = getElementTypeOrSelf(type);
  TypedAttr attribute = builder.getIntegerAttr(element, value);
  if (auto vector = dyn_cast<VectorType>(type))
    attribute = SplatElementsAttr::get(vector, attribute);
  return arith::ConstantOp::create(builder, attribute);
}

Value ExprEmitter::emitAdd(Value lhs, Value rhs) {
  return arith::AddIOp::create(builder, lhs, rhs);
}

Value ExprEmitter::emitMul(Value lhs, Value rhs) {
  return arith::MulIOp::create(builder, lhs, rhs);
}

Value ExprEmitter::emitFloorDiv(const Expr &dividend, const Expr &divisor) {
  Value lhs = emit(dividend);
  Value rhs = emit(facts.simplify(max(divisor, 1)));
  if (facts.isNonNegative(dividend))
    return arith::DivUIOp::create(builder, lhs, rhs);
  // Complementing a negative dividend, and then the quotient, rounds down.
  Value isNegative = arith::CmpIOp::create(builder, arith::CmpIPredicate::slt,
                                           lhs, emitConstant(0));
  Value sign = arith::SelectOp::create(builder, isNegative, emitConstant(-1),
                                       emitConstant(0));
  Value magnitude = arith::XOrIOp::create(builder, lhs, sign);
  Value quotient = arith::DivUIOp::create(builder, magnitude, rhs);
  return arith::XOrIOp::create(builder, quotient, sign);
}

Value ExprEmitter::emitAtom(const Atom &atom) {
  if (atom.isSymbol())
    return emitSymbol(atom.getSymbol());
  if (atom.getKind() == Atom::Kind::FloorDiv)
    return emitFloorDiv(atom.getLhs(), atom.getRhs());
  Value lhs = emit(atom.getLhs());
  Value rhs = emit(atom.getRhs());
  if (atom.getKind() == Atom::Kind::Min)
    return arith::MinSIOp::create(builder, lhs, rhs);
  return arith::MaxSIOp::create(builder, lhs, rhs);
}

Value ExprEmitter::emit(const Expr &expr) {
  Value sum;
  for (const Term &term : expr.getTerms()) {
    Value addend;
    if (term.coefficient != 1 || term.factors.empty())
      addend = emitConstant(term.coefficient);
    for (const Atom &atom : term.factors) {
      Value factor = emitAtom(atom);
      addend = addend ? emitMul(addend, factor) : factor;
    }
    sum = sum ? emitAdd(sum, addend) : addend;
  }
  return sum ? sum : emitConstant(0);
}

} // namespace mlir::hlo
