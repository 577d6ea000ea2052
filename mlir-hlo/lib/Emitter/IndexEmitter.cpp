#include "mlir-hlo/Emitter/IndexEmitter.h"

#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Symbolic/ExprEmitter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <set>

namespace mlir::hlo {

/// Emits on scalars or on vectors. What is uniform is computed on scalars.
class IndexEmitter::Arithmetic : public ExprEmitter {
public:
  Arithmetic(IndexEmitter &owner, Type type)
      : ExprEmitter(owner.builder, type, owner.facts), owner(owner) {}

private:
  Value emitSymbol(unsigned symbol) override { return owner.values[symbol]; }

  Value emitAtom(const Atom &atom) override {
    if (!isa<VectorType>(type) || owner.usesLanes(Expr(atom)))
      return ExprEmitter::emitAtom(atom);
    return owner.splat(
        Arithmetic(owner, builder.getIndexType()).emitAtom(atom));
  }

  IndexEmitter &owner;
};

IndexEmitter::IndexEmitter(ImplicitLocOpBuilder &builder, Block &body,
                           ValueRange symbols)
    : builder(builder), values(symbols) {
  std::set<Expr> extents;
  for (Operation &op : body)
    for (Value operand : op.getOperands())
      if (hasShape(operand.getType()))
        for (const Expr &extent : getShape(operand))
          if (!extent.getConstant() && extents.insert(extent).second)
            facts.assumeNonNegative(extent);
}

IndexEmitter::Lanes::Lanes(IndexEmitter &emitter, int64_t count)
    : emitter(emitter), outer(emitter.lanes, emitter.lane) {
  auto type = VectorType::get(count, emitter.builder.getIndexType());
  Value numbers = arith::ConstantOp::create(
      emitter.builder,
      DenseIntElementsAttr::get(type, llvm::to_vector(llvm::seq(count))));
  emitter.lanes = count;
  emitter.lane = count == 1 ? 0 : emitter.bindIndex(numbers, count);
}

Expr IndexEmitter::bind(Value value) {
  values.push_back(value);
  return Expr::symbol(values.size() - 1);
}

Expr IndexEmitter::bindNonNegative(Value value) {
  Expr symbol = bind(value);
  facts.assumeNonNegative(symbol);
  return symbol;
}

Expr IndexEmitter::bindIndex(Value value, const Expr &extent) {
  Expr symbol = bind(value);
  facts.assumeIndex(values.size() - 1, extent);
  return symbol;
}

bool IndexEmitter::usesLanes(const Expr &expr) const {
  bool found = false;
  expr.walkSymbols([&](unsigned symbol) {
    found |= isa<VectorType>(values[symbol].getType());
  });
  return found;
}

bool IndexEmitter::isUniform(const Expr &expr) const {
  return !usesLanes(expr) || !usesLanes(simplify(expr));
}

Value IndexEmitter::emit(const Expr &expr) {
  Expr simplified = simplify(expr);
  Type type = builder.getIndexType();
  if (usesLanes(simplified))
    type = VectorType::get(lanes, type);
  return Arithmetic(*this, type).emit(simplified);
}

Value IndexEmitter::emitLess(const Expr &lhs, const Expr &rhs) {
  Expr margin = simplify(rhs - lhs);
  if (bool isLess = facts.isNonNegative(margin - 1);
      isLess || facts.isNonNegative(-margin))
    return arith::ConstantOp::create(builder, builder.getBoolAttr(isLess));
  auto maskBelow = [&](const Expr &count) -> Value {
    return vector::CreateMaskOp::create(
        builder, VectorType::get(lanes, builder.getI1Type()),
        emit(min(max(count, 0), lanes)));
  };
  if (usesLanes(margin) && !usesLanes(margin + lane))
    return maskBelow(margin + lane);
  if (usesLanes(margin) && !usesLanes(margin - lane)) {
    Value outside = maskBelow(1 + lane - margin);
    return arith::XOrIOp::create(builder, outside, splat(emitLess(0, 1)));
  }
  std::array sides = {emit(lhs), emit(rhs)};
  splatAlike(sides);
  return arith::CmpIOp::create(builder, arith::CmpIPredicate::slt, sides[0],
                               sides[1]);
}

Value IndexEmitter::splat(Value value) {
  if (isa<VectorType>(value.getType()))
    return value;
  return vector::BroadcastOp::create(
      builder, VectorType::get(lanes, value.getType()), value);
}

void IndexEmitter::splatAlike(MutableArrayRef<Value> group) {
  if (llvm::any_of(group, [](Value v) { return isa<VectorType>(v.getType()); }))
    for (Value &value : group)
      value = splat(value);
}

} // namespace mlir::hlo
