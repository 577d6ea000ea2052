// TensorFlow and torch-mlir compute the length of a range as
// `i64(ceil(f64(limit - start) / f64(step)))`. The shape analysis evaluates
// only integers, and below 2^53 their quotient is the same.

#include "Lists.h"
#include "Translator.h"
#include "mlir/IR/Matchers.h"

namespace mlir::hlo {

using namespace mhlo;

/// The integer that `value` was converted from, or null.
static Value getInteger(Value value) {
  auto conversion = value.getDefiningOp<ConvertOp>();
  return conversion && getElementTypeOrSelf(conversion.getOperand()).isInteger()
             ? Value(conversion.getOperand())
             : nullptr;
}

static std::optional<int64_t> getWholeNumber(Value value) {
  if (Value integer = getInteger(value))
    return getNumber(integer);
  APFloat number(0.0);
  APSInt whole(32, /*isUnsigned=*/false);
  bool isExact = false;
  if (matchPattern(value, m_ConstantFloat(&number)))
    number.convertToInteger(whole, APFloat::rmTowardZero, &isExact);
  return isExact ? std::optional(whole.getExtValue()) : std::nullopt;
}

std::optional<Tensor> matchRangeLength(Translator &translator, Operation *op) {
  Type i64 = translator.builder.getI64Type();
  if (!isa<ConvertOp>(op) || getElementTypeOrSelf(op->getResult(0)) != i64)
    return std::nullopt;
  auto ceiling =
      Value(translator.get(op->getOperand(0))).getDefiningOp<CeilOp>();
  auto division =
      ceiling ? ceiling.getOperand().getDefiningOp<DivOp>() : DivOp();
  if (!division || !getElementTypeOrSelf(division.getType()).isF64())
    return std::nullopt;
  Value span = getInteger(division.getLhs());
  int64_t step = getWholeNumber(division.getRhs()).value_or(0);
  if (!span || !translator.followsFromShapes(span) || step == 0 ||
      !llvm::isInt<32>(step) || getElementTypeOrSelf(span).isUnsignedInteger())
    return std::nullopt;
  Tensor x = Tensor(translator.builder, span).convert(i64);
  Tensor y = x.constant(static_cast<double>(std::abs(step)));
  return divideUp(translator, step < 0 ? -x : x, y, op);
}

} // namespace mlir::hlo
