#include "Tensor.h"
#include "mlir-hlo/Decompose/Passes.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_DECOMPOSEBITCASTPASS
#include "mlir-hlo/Decompose/Passes.h.inc"

using namespace mhlo;

/// The type that holds the bits of `element`, and extends them with zeros.
static Type getUnsignedType(Type element) {
  unsigned width = getBitWidth(element);
  return width == 1 ? element
                    : IntegerType::get(element.getContext(), width,
                                       IntegerType::Unsigned);
}

/// Cuts each of `bits` into `count` pieces.
static Tensor cut(Tensor bits, Type piece, int64_t count) {
  auto type = RankedTensorType::get(count, bits.getElementType());
  Tensor shifts = bits.create<IotaOp>(type, uint64_t{0}) * getBitWidth(piece);
  Tensor repeated = bits.repeatLast(count);
  Tensor low =
      repeated >> shifts.broadcast(repeated.getExtents(), bits.getRank());
  // A conversion keeps the low bits, except one to a boolean.
  return (piece.isInteger(1) ? low & 1 : low).convert(piece);
}

static Tensor assemble(Tensor pieces, Type whole, int64_t count) {
  // This checks a last extent that is dynamic.
  SmallVector<int64_t> sizes(pieces.getType().getShape());
  sizes.back() = count;
  pieces =
      pieces.withType(RankedTensorType::get(sizes, pieces.getElementType()));
  double width = getBitWidth(pieces.getElementType());
  Tensor bits = pieces.takeLast(0).convert(whole);
  for (int64_t position = 1; position < count; ++position)
    bits = bits | pieces.takeLast(position).convert(whole)
                      << width * static_cast<double>(position);
  return bits;
}

static WalkResult decompose(BitcastConvertOp op) {
  Type from = getElementTypeOrSelf(op.getOperand());
  Type to = op.getType().getElementType();
  unsigned fromWidth = getBitWidth(from), toWidth = getBitWidth(to);
  if (fromWidth == toWidth)
    return WalkResult::advance();
  if (isa<ComplexType>(from))
    return op.emitOpError("needs --mhlo-decompose-complex first");
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Tensor bits = Tensor(builder, op.getOperand()).bitcast(getUnsignedType(from));
  bits = fromWidth > toWidth
             ? cut(bits, getUnsignedType(to), fromWidth / toWidth)
             : assemble(bits, getUnsignedType(to), toWidth / fromWidth);
  replaceOp(
      op, bits.withType(op.getType().clone(bits.getElementType())).bitcast(to));
  return WalkResult::advance();
}

namespace {
struct DecomposeBitcastPass
    : impl::DecomposeBitcastPassBase<DecomposeBitcastPass> {
  void runOnOperation() override {
    if (getOperation().walk(decompose).wasInterrupted())
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
