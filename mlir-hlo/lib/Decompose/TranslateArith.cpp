// The `arith` dialect. Its ops say how they read the bits of an integer, where
// those of `mhlo` go by the type. Fast-math and overflow flags are dropped.
//
// Where there is a choice of formula, it is one that the shape analysis can
// evaluate.

#include "Lists.h"
#include "Translator.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::hlo {

using namespace mhlo;

//===----------------------------------------------------------------------===//
// Signs and widths
//===----------------------------------------------------------------------===//

static unsigned getWidth(Tensor x) {
  return x.getType().getElementTypeBitWidth();
}

/// A boolean is no number to `mhlo`, so it is widened.
static Tensor asSigned(Tensor x) {
  return getWidth(x) == 1 ? -x.convert(x.getBuilder().getI8Type()) : x;
}

static Type getUnsignedType(Type element) {
  unsigned width = element.getIntOrFloatBitWidth();
  return IntegerType::get(element.getContext(), width == 1 ? 8 : width,
                          IntegerType::Unsigned);
}

Tensor asUnsigned(Translator &translator, Tensor x) {
  // The analysis could not prove that an extent fits in a `ui32`.
  if (getWidth(x) == 32 && translator.followsFromShapes(Value(x))) {
    Tensor wide = x.convert(translator.builder.getI64Type());
    Tensor isLarge = wide < 0;
    return select(isLarge, wide + 0x1p32, wide);
  }
  return x.convert(getUnsignedType(x.getElementType()));
}

/// Keeps the low bits, where a conversion to a boolean would test them all.
static Tensor narrow(Tensor x, Type element) {
  if (element.isInteger(1) && getWidth(x) > 1)
    return map<RemOp>(x, 2) != 0;
  return x.convert(element);
}

static Tensor compareUnsigned(ComparisonDirection direction, Tensor x,
                              Tensor y) {
  Tensor result = compare(direction, x, y);
  if (getWidth(x) == 1)
    return result;
  result = result ^ (x < 0);
  return result ^ (y < 0);
}

static Tensor compareIntegers(arith::CmpIPredicate predicate, Tensor x,
                              Tensor y) {
  using enum ComparisonDirection;
  constexpr std::array directions = {EQ, NE, LT, LE, GT, GE, LT, LE, GT, GE};
  ComparisonDirection direction = directions[llvm::to_underlying(predicate)];
  if (predicate >= arith::CmpIPredicate::ult)
    return compareUnsigned(direction, x, y);
  // As a signed number, true is -1.
  return getWidth(x) == 1 ? compare(direction, y, x) : compare(direction, x, y);
}

//===----------------------------------------------------------------------===//
// Division
//===----------------------------------------------------------------------===//

/// A division by 0 is undefined. The analysis evaluates one only if it knows
/// that the divisor is positive.
static void assertDivisor(Translator &translator, Tensor y, Operation *op) {
  if (y.getRank() != 0 || getWidth(y) < 32 || getNumber(y) ||
      !translator.followsFromShapes(Value(y)))
    return;
  assertShape(abs(y) > 0, op->getName().getStringRef() + " divides by zero",
              {});
}

// This is the form that JAX gives it, and that the analysis looks for.
Tensor divideDown(Translator &translator, Tensor x, Tensor y, Operation *op) {
  assertDivisor(translator, y, op);
  Tensor quotient = x / y, sign = map<SignOp>(x);
  Tensor signsDiffer = sign != map<SignOp>(y);
  Tensor isTooHigh = signsDiffer & (map<RemOp>(x, y) != 0);
  return select(isTooHigh, quotient - 1, quotient);
}

Tensor divideUp(Translator &translator, Tensor x, Tensor y, Operation *op) {
  // This is the form of a strided slice's extent. No extent is so large that
  // the sum wraps.
  int64_t divisor = getNumber(y).value_or(0);
  if (divisor > 0 && llvm::isInt<16>(divisor) && getWidth(x) >= 32 &&
      x.getRank() == 0 && translator.followsFromShapes(Value(x)))
    return divideDown(translator, x + static_cast<double>(divisor - 1), y, op);
  Tensor quotient = divideDown(translator, x, y, op);
  return quotient + (map<RemOp>(x, y) != 0).convert(x.getElementType());
}

/// The power of 2 that a shift of an extent multiplies or divides by.
static std::optional<Tensor> getFactor(Translator &translator, Tensor x,
                                       Tensor amount) {
  int64_t bits = getNumber(amount).value_or(-1);
  if (bits < 0 || bits + 1 >= getWidth(x) ||
      !translator.followsFromShapes(Value(x)))
    return std::nullopt;
  return x.constant(std::ldexp(1.0, static_cast<int>(bits)));
}

static std::optional<Tensor>
computeUnsigned(Translator &translator, Operation *op, Tensor x, Tensor y) {
  if (!isa<arith::CeilDivUIOp, arith::DivUIOp, arith::RemUIOp, arith::ShRUIOp>(
          op))
    return std::nullopt;
  if (isa<arith::ShRUIOp>(op)) {
    std::optional<Tensor> factor = getFactor(translator, x, y);
    if (!factor)
      return getWidth(x) == 1 ? x : x >> y;
    y = *factor;
  } else {
    assertDivisor(translator, y, op);
  }

  Tensor dividend = asUnsigned(translator, x);
  Tensor divisor = asUnsigned(translator, y);
  if (getWidth(dividend) != getWidth(divisor)) {
    dividend = dividend.convert(translator.builder.getI64Type());
    divisor = divisor.convert(translator.builder.getI64Type());
  }
  if (isa<arith::RemUIOp>(op))
    return map<RemOp>(dividend, divisor);
  if (!isa<arith::CeilDivUIOp>(op))
    return dividend / divisor;
  Type sum = translator.builder.getIntegerType(getWidth(dividend));
  Tensor quotient = (dividend / divisor).convert(sum);
  return quotient + (map<RemOp>(dividend, divisor) != 0).convert(sum);
}

static std::optional<Tensor> computeSigned(Translator &translator,
                                           Operation *op, Tensor x, Tensor y) {
  if (isa<arith::DivSIOp, arith::RemSIOp>(op))
    assertDivisor(translator, y, op);
  return TypeSwitch<Operation *, std::optional<Tensor>>(op)
      .Case([&](arith::AddIOp) { return x + y; })
      .Case([&](arith::SubIOp) { return x - y; })
      .Case([&](arith::MulIOp) { return x * y; })
      .Case([&](arith::DivSIOp) { return x / y; })
      .Case([&](arith::RemSIOp) { return map<RemOp>(x, y); })
      .Case([&](arith::MaxSIOp) { return map<MaxOp>(x, y); })
      .Case([&](arith::MinSIOp) { return map<MinOp>(x, y); })
      .Case([&](arith::CeilDivSIOp) { return divideUp(translator, x, y, op); })
      .Case(
          [&](arith::FloorDivSIOp) { return divideDown(translator, x, y, op); })
      .Case([&](arith::ShLIOp) {
        std::optional<Tensor> factor = getFactor(translator, x, y);
        return factor ? x * *factor : x << y;
      })
      .Case([&](arith::ShRSIOp) {
        std::optional<Tensor> factor = getFactor(translator, x, y);
        return factor ? divideDown(translator, x, *factor, op)
                      : map<ShiftRightArithmeticOp>(x, y);
      })
      .Default(std::nullopt);
}

//===----------------------------------------------------------------------===//
// Floats
//===----------------------------------------------------------------------===//

static Tensor compareFloats(arith::CmpFPredicate predicate, Tensor x,
                            Tensor y) {
  using enum arith::CmpFPredicate;
  switch (predicate) {
  case AlwaysFalse:
    return x.convert(x.getBuilder().getI1Type()).constant(0);
  case OEQ:
    return x == y;
  case OGT:
    return x > y;
  case OGE:
    return compare(ComparisonDirection::GE, x, y);
  case OLT:
    return x < y;
  case OLE:
    return compare(ComparisonDirection::LE, x, y);
  case ONE: {
    Tensor isLess = x < y;
    return isLess | (x > y);
  }
  case ORD: {
    Tensor isNumber = compare(ComparisonDirection::EQ, x, x);
    return isNumber & compare(ComparisonDirection::EQ, y, y);
  }
  default:
    break;
  }
  // Each of the rest, from UEQ on, is the opposite of one of those.
  constexpr std::array opposites = {ONE, OLE, OLT, OGE,
                                    OGT, OEQ, ORD, AlwaysFalse};
  return ~compareFloats(
      opposites[llvm::to_underlying(predicate) - llvm::to_underlying(UEQ)], x,
      y);
}

/// Takes the other operand where one is NaN.
template <typename Op>
static Tensor ignoreNan(Argument lhs, Argument rhs) {
  auto [x, y] = Argument::resolve(lhs, rhs);
  Tensor first = select(compare(ComparisonDirection::NE, x, x), y, x);
  return map<Op>(first, select(compare(ComparisonDirection::NE, y, y), x, y));
}

//===----------------------------------------------------------------------===//
// Kinds of ops
//===----------------------------------------------------------------------===//

static std::optional<Tensor> computeBinary(Translator &translator,
                                           Operation *op, Tensor x, Tensor y) {
  if (auto *apply = StringSwitch<Tensor (*)(Argument, Argument)>(
                        op->getName().stripDialect())
                        .Case("addf", map<AddOp>)
                        .Case("subf", map<SubtractOp>)
                        .Case("mulf", map<MulOp>)
                        .Case("divf", map<DivOp>)
                        .Case("remf", map<RemOp>)
                        .Case("maximumf", map<MaxOp>)
                        .Case("minimumf", map<MinOp>)
                        .Case("maxnumf", ignoreNan<MaxOp>)
                        .Case("minnumf", ignoreNan<MinOp>)
                        .Case("andi", map<AndOp>)
                        .Case("ori", map<OrOp>)
                        .Case("xori", map<XorOp>)
                        .Default(nullptr))
    return apply(x, y);
  if (auto comparison = dyn_cast<arith::CmpFOp>(op))
    return compareFloats(comparison.getPredicate(), x, y);
  if (auto comparison = dyn_cast<arith::CmpIOp>(op))
    return compareIntegers(comparison.getPredicate(), x, y);
  if (isa<arith::MaxUIOp, arith::MinUIOp>(op))
    return select(compareUnsigned(isa<arith::MaxUIOp>(op)
                                      ? ComparisonDirection::GT
                                      : ComparisonDirection::LT,
                                  x, y),
                  x, y);
  if (!x.getElementType().isInteger())
    return std::nullopt;
  std::optional<Tensor> result = computeUnsigned(translator, op, x, y);
  if (!result) {
    Tensor lhs = asSigned(x);
    result = computeSigned(translator, op, lhs, asSigned(y));
  }
  return result ? std::optional(narrow(*result, x.getElementType())) : result;
}

static std::optional<Tensor> computeUnary(Translator &translator, Operation *op,
                                          Tensor x) {
  Type to = getElementTypeOrSelf(translateType(op->getResult(0).getType()));
  auto extend = [&](Tensor number) {
    return to.isInteger() ? narrow(number, to) : number.convert(to);
  };
  return TypeSwitch<Operation *, std::optional<Tensor>>(op)
      .Case([&](arith::NegFOp) { return -x; })
      .Case([&](arith::BitcastOp) { return x.bitcast(to); })
      .Case<arith::ExtFOp, arith::TruncFOp>(
          [&](Operation *) { return x.convert(to); })
      .Case<arith::ExtSIOp, arith::IndexCastOp, arith::SIToFPOp,
            arith::TruncIOp>([&](Operation *) { return extend(asSigned(x)); })
      .Case<arith::ExtUIOp, arith::IndexCastUIOp, arith::UIToFPOp>(
          [&](Operation *) {
            bool isExtended =
                to.isFloat() || to.getIntOrFloatBitWidth() > getWidth(x);
            return extend(
                isExtended && getWidth(x) > 1 ? asUnsigned(translator, x) : x);
          })
      .Case([&](arith::FPToSIOp) {
        return narrow(
            x.convert(to.isInteger(1) ? translator.builder.getI8Type() : to),
            to);
      })
      .Case([&](arith::FPToUIOp) {
        return narrow(x.convert(getUnsignedType(to)), to);
      })
      .Default(std::nullopt);
}

static LogicalResult translateExtended(Translator &translator, Operation *op) {
  Tensor x = translator.get(op->getOperand(0));
  Tensor y = translator.get(op->getOperand(1));
  Type element = x.getElementType();
  if (isa<arith::AddUIExtendedOp>(op)) {
    Tensor sum = getWidth(x) == 1 ? x ^ y : x + y;
    Value carry = compareUnsigned(ComparisonDirection::LT, sum, x);
    return translator.replace(op, {sum, carry});
  }
  Value low = x * y;
  Type type = isa<arith::MulSIExtendedOp>(op) && getWidth(x) > 1
                  ? element
                  : getUnsignedType(element);
  x = x.convert(type);
  Value high = multiplyHigh(x, y.convert(type)).convert(element);
  return translator.replace(op, {low, high});
}

static LogicalResult translateSelect(Translator &translator,
                                     arith::SelectOp op) {
  Tensor condition = translator.get(op.getCondition());
  Tensor x = translator.get(op.getTrueValue());
  Tensor y = translator.get(op.getFalseValue());
  if (std::optional<int64_t> number = getNumber(condition))
    return translator.replace(op, *number == 0 ? y : x);
  if (condition.getRank() > 0)
    return translator.replace(op, select(condition, x, y));
  if (x.getRank() != y.getRank())
    return op.emitOpError("needs tensors of one rank");
  return translator.replace(op, chooseTensor(condition, x, y));
}

static LogicalResult translateConstant(Translator &translator, Operation *op,
                                       Attribute value) {
  auto type = cast<ShapedType>(translateType(op->getResult(0).getType()));
  if (auto integer = dyn_cast<IntegerAttr>(value))
    value = DenseElementsAttr::get(type, integer.getValue());
  else if (isa<FloatAttr>(value))
    value = DenseElementsAttr::get(type, value);
  else if (auto dense = dyn_cast<DenseElementsAttr>(value))
    value = dense.bitcast(type.getElementType());
  auto elements = dyn_cast<ElementsAttr>(value);
  if (!elements || elements.getType() != type)
    return op->emitOpError("needs a value that is a number, or dense");
  return translator.replace(
      op, ConstantOp::create(translator.builder, elements)->getResults());
}

/// A rank may go through arithmetic before it is a position or a length.
static IntegerAttr foldIntegers(Translator &translator, Operation *op) {
  SmallVector<Attribute> operands;
  for (Value operand : op->getOperands()) {
    APInt number;
    if (!operand.getType().isIntOrIndex() ||
        !matchPattern(translator.get(operand), m_ConstantInt(&number)))
      return nullptr;
    operands.push_back(IntegerAttr::get(operand.getType(), number));
  }
  SmallVector<OpFoldResult> results;
  if (failed(op->fold(operands, results)) || results.size() != 1)
    return nullptr;
  if (auto same = dyn_cast<Value>(results.front())) {
    auto found = llvm::find(op->getOperands(), same);
    return found == op->operand_end()
               ? nullptr
               : cast<IntegerAttr>(operands[found - op->operand_begin()]);
  }
  return dyn_cast<IntegerAttr>(cast<Attribute>(results.front()));
}

LogicalResult translateArith(Translator &translator, Operation *op) {
  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    return translateConstant(translator, op, constant.getValue());
  if (IntegerAttr folded = foldIntegers(translator, op))
    return translateConstant(translator, op, folded);
  if (auto choice = dyn_cast<arith::SelectOp>(op))
    return translateSelect(translator, choice);
  if (op->getNumResults() == 2)
    return translateExtended(translator, op);
  if (auto rounding = dyn_cast<arith::TruncFOp>(op);
      rounding && rounding.getRoundingmode().value_or(
                      arith::RoundingMode::to_nearest_even) !=
                      arith::RoundingMode::to_nearest_even)
    return op->emitOpError("supports only rounding to the nearest even");
  Tensor x = translator.get(op->getOperand(0));
  std::optional<Tensor> result =
      op->getNumOperands() == 1
          ? computeUnary(translator, op, x)
          : computeBinary(translator, op, x, translator.get(op->getOperand(1)));
  return result ? translator.replace(op, *result) : refuse(op);
}

} // namespace mlir::hlo
