// The `math` dialect.

#include "Translator.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/TypeSwitch.h"

#include <numbers>

namespace mlir::hlo {

using namespace mhlo;

static Tensor isFinite(Tensor x) {
  return x.create<IsFiniteOp>(x.getType().clone(x.getBuilder().getI1Type()), x);
}

static Tensor isNan(Tensor x) { return compare(ComparisonDirection::NE, x, x); }

static Tensor isInfinite(Tensor x) {
  Tensor finite = isFinite(x);
  return ~(finite | isNan(x));
}

static Tensor isNormal(Tensor x) {
  APFloat least = APFloat::getSmallestNormalized(
      cast<FloatType>(x.getElementType()).getFloatSemantics());
  Tensor finite = isFinite(x);
  return finite &
         compare(ComparisonDirection::GE, abs(x), least.convertToDouble());
}

static Tensor copySign(Tensor magnitude, Tensor sign) {
  Type bits =
      sign.getBuilder().getIntegerType(sign.getType().getElementTypeBitWidth());
  Tensor positive = abs(magnitude);
  Tensor isNegative = sign.bitcast(bits) < 0;
  return select(isNegative, -positive, positive);
}

static Tensor truncate(Tensor x) { return copySign(map<FloorOp>(abs(x)), x); }

static Tensor countTrailingZeros(Tensor x) {
  Tensor inverse = ~x;
  return map<PopulationCountOp>(inverse & (x - 1));
}

/// A float may not hold the exponent exactly, and so not its parity.
static Tensor raiseToInteger(Tensor x, Tensor n) {
  Type wide = x.getElementType().isF64() ? x.getElementType()
                                         : x.getBuilder().getF32Type();
  Tensor size = abs(x.convert(wide));
  Tensor power = map<PowOp>(size, n.convert(wide)).convert(x.getElementType());
  Tensor isOdd = (n & 1) != 0;
  return select(isOdd, copySign(power, x), power);
}

static auto findUnary(Operation *op) {
  return StringSwitch<Tensor (*)(Tensor)>(op->getName().stripDialect())
      .Cases({"absf", "absi"}, map<AbsOp>)
      .Case("acos", map<AcosOp>)
      .Case("acosh", map<AcoshOp>)
      .Case("asin", map<AsinOp>)
      .Case("asinh", map<AsinhOp>)
      .Case("atan", map<AtanOp>)
      .Case("atanh", map<AtanhOp>)
      .Case("cbrt", map<CbrtOp>)
      .Case("ceil", map<CeilOp>)
      .Case("cos", map<CosineOp>)
      .Case("cosh", map<CoshOp>)
      .Case("ctlz", map<ClzOp>)
      .Case("ctpop", map<PopulationCountOp>)
      .Case("cttz", countTrailingZeros)
      .Case("erf", map<ErfOp>)
      .Case("erfc", map<ErfcOp>)
      .Case("exp", map<ExpOp>)
      .Case("exp2", [](Tensor x) { return map<PowOp>(2, x); })
      .Case("expm1", map<Expm1Op>)
      .Case("floor", map<FloorOp>)
      .Case("isfinite", isFinite)
      .Case("isinf", isInfinite)
      .Case("isnan", isNan)
      .Case("isnormal", isNormal)
      .Case("log", map<LogOp>)
      .Case("log10",
            [](Tensor x) { return map<LogOp>(x) / std::numbers::ln10; })
      .Case("log1p", map<Log1pOp>)
      .Case("log2", [](Tensor x) { return map<LogOp>(x) / std::numbers::ln2; })
      .Case("round", map<RoundOp>)
      .Case("roundeven", map<RoundNearestEvenOp>)
      .Case("rsqrt", map<RsqrtOp>)
      .Case("sin", map<SineOp>)
      .Case("sinh", map<SinhOp>)
      .Case("sqrt", map<SqrtOp>)
      .Case("tan", map<TanOp>)
      .Case("tanh", map<TanhOp>)
      .Case("trunc", truncate)
      .Default(nullptr);
}

LogicalResult translateMath(Translator &translator, Operation *op) {
  auto give = [&](Tensor result) { return translator.replace(op, result); };
  auto tensor = [&](unsigned k) { return translator.get(op->getOperand(k)); };
  for (Value operand : op->getOperands())
    if (getElementTypeOrSelf(operand).isInteger(1))
      return op->emitOpError("is not supported on booleans");
  Tensor x = tensor(0);
  if (auto *apply = findUnary(op))
    return give(apply(x));
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case([&](math::Atan2Op) { return give(map<Atan2Op>(x, tensor(1))); })
      .Case([&](math::ClampFOp) {
        return give(x.create<ClampOp>(x.getType(), tensor(1), x, tensor(2)));
      })
      .Case([&](math::CopySignOp) { return give(copySign(x, tensor(1))); })
      .Case([&](math::FmaOp) {
        return give(x.create<FmaOp>(x.getType(), x, tensor(1), tensor(2)));
      })
      .Case([&](math::FPowIOp) { return give(raiseToInteger(x, tensor(1))); })
      .Case<math::IPowIOp, math::PowFOp>(
          [&](Operation *) { return give(map<PowOp>(x, tensor(1))); })
      .Case([&](math::SincosOp) {
        return translator.replace(op, {map<SineOp>(x), map<CosineOp>(x)});
      })
      .Default(refuse);
}

} // namespace mlir::hlo
