#include "Indices.h"

#include "mlir-hlo/Symbolic/ExtentEmitter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace mlir::hlo {

using mhlo::ComparisonDirection;

constexpr StringLiteral kUnknownAttrName = "lmhlo.depends_on_address";

Expr Indices::addSymbol(std::function<Value()> emitter) {
  emitters.push_back(std::move(emitter));
  return Expr::symbol(emitters.size() - 1);
}

Expr Indices::get(Value index) {
  if (std::optional<int64_t> constant = getConstantIntValue(index))
    return *constant;
  if (auto found = known.find(index); found != known.end())
    return found->second;
  Operation *op = index.getDefiningOp();
  Expr expr;
  if (isa_and_nonnull<arith::AddIOp, arith::MulIOp, arith::SubIOp>(op)) {
    Expr lhs = get(op->getOperand(0));
    Expr rhs = get(op->getOperand(1));
    expr = isa<arith::MulIOp>(op)   ? lhs * rhs
           : isa<arith::AddIOp>(op) ? lhs + rhs
                                    : lhs - rhs;
  }
  // A long chain of products of sums would grow without bound.
  constexpr size_t maxTerms = 16;
  if (expr == 0 || expr.getTerms().size() > maxTerms ||
      expr.getTerms().back().factors.size() > maxTerms) {
    opaque[emitters.size()] = index;
    expr = addSymbol([index] { return index; });
  }
  return known[index] = expr;
}

Shape Indices::getShape(ShapedType type,
                        const std::function<Value()> &getTensor) {
  Shape shape(type.getShape());
  for (int64_t dim : llvm::seq(type.getRank()))
    if (type.isDynamicDim(dim))
      shape[dim] = addSymbol([this, getTensor, dim] {
        return tensor::DimOp::create(builder, getTensor(), dim).getResult();
      });
  return shape;
}

Shape Indices::getShape(Value tensor) {
  return getShape(cast<ShapedType>(tensor.getType()), [=] { return tensor; });
}

Expr Indices::makeUnknown() {
  return addSymbol([this] {
    auto op = UnrealizedConversionCastOp::create(
        builder, builder.getIndexType(), ValueRange());
    op->setAttr(kUnknownAttrName, builder.getUnitAttr());
    return op.getResult(0);
  });
}

bool isUnknownIndex(Operation *op) {
  return isa<UnrealizedConversionCastOp>(op) && op->hasAttr(kUnknownAttrName);
}

Operation *Indices::getDefiningOp(const Expr &expr) const {
  std::optional<unsigned> symbol = expr.getSymbol();
  Value value = symbol ? opaque.lookup(*symbol) : nullptr;
  return value ? value.getDefiningOp() : nullptr;
}

namespace {
struct IndexArithmetic : ExtentEmitter {
  IndexArithmetic(ImplicitLocOpBuilder &builder, const Facts &facts,
                  ArrayRef<std::function<Value()>> symbols)
      : ExtentEmitter(builder, facts), symbols(symbols) {}

  Value emitSymbol(unsigned symbol) override { return symbols[symbol](); }

  Value emitAtom(const Atom &atom) override {
    isPolynomial &= atom.isSymbol();
    return ExtentEmitter::emitAtom(atom);
  }

  ArrayRef<std::function<Value()>> symbols;
  bool isPolynomial = true;
};
} // namespace

Value Indices::emit(const Expr &expr) {
  Facts none;
  IndexArithmetic arithmetic(builder, none, emitters);
  Value value = arithmetic.emit(expr);
  // A choice is better known by name, since a chain of them doubles each time.
  if (arithmetic.isPolynomial)
    known.try_emplace(value, expr);
  return value;
}

Tensor Indices::emitScalar(const Expr &expr) {
  if (std::optional<int64_t> constant = expr.getConstant())
    return {builder, Extent(*constant)};
  Type i64 = builder.getI64Type();
  Value number = builder.createOrFold<arith::IndexCastOp>(i64, emit(expr));
  return {builder, tensor::FromElementsOp::create(
                       builder, RankedTensorType::get({}, i64), number)
                       .getResult()};
}

Extents Indices::emitExtents(ArrayRef<Expr> shape) {
  Extents extents;
  for (const Expr &extent : shape)
    extents.push_back(extent.getConstant() ? Extent(*extent.getConstant())
                                           : Value(emitScalar(extent)));
  return extents;
}

Value Indices::emitVector(ArrayRef<Expr> values) {
  return createShapeTensor(builder, emitExtents(values));
}

Operation *Indices::require(const Expr &lhs, ComparisonDirection direction,
                            const Expr &rhs, const Twine &message,
                            ArrayRef<Expr> values) {
  int64_t slack = (rhs - lhs).getConstant().value_or(-1);
  if (slack == 0 || (slack > 0 && direction == ComparisonDirection::LE))
    return nullptr;
  std::map<Expr, Value> scalars;
  auto getScalar = [&](const Expr &expr) {
    Value &scalar = scalars[expr];
    return scalar ? scalar : scalar = emitScalar(expr);
  };
  Tensor left(builder, getScalar(lhs));
  Tensor holds = compare(direction, left, Tensor(builder, getScalar(rhs)));
  assertShape(holds, message, llvm::map_to_vector(values, getScalar));
  return *Value(holds).user_begin();
}

SmallVector<Operation *> Indices::requireEqual(ArrayRef<Expr> shape,
                                               ArrayRef<Expr> expected,
                                               const Twine &what,
                                               StringRef other) {
  SmallVector<Operation *> checks;
  for (auto [dim, extent, same] : llvm::enumerate(shape, expected))
    if (Operation *check =
            require(extent, ComparisonDirection::EQ, same,
                    "dimension " + Twine(dim) + " of " + what +
                        " is {0}, but that of " + other + " is {1}",
                    {extent, same}))
      checks.push_back(check);
  return checks;
}

} // namespace mlir::hlo
