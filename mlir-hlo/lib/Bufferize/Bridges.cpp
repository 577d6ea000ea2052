#include "Bridges.h"

#include "TensorReads.h"
#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::hlo {

bool isRowMajor(Type type) {
  return !isa<RankedTensorType>(type) || getLayout(type).isRowMajor();
}

bool expandShapeOf(Operation *op) {
  auto shape = dyn_cast<shape::ShapeOfOp>(op);
  if (!shape || !isa<RankedTensorType>(shape.getArg().getType()) ||
      !isa<TensorType>(shape.getType()))
    return false;
  IRRewriter rewriter(op);
  Location loc = op->getLoc();
  SmallVector<Value> extents = getValueOrCreateConstantIndexOp(
      rewriter, loc, tensor::getMixedSizes(rewriter, loc, shape.getArg()));
  Value list = tensor::FromElementsOp::create(
      rewriter, loc,
      shape::getExtentTensorType(op->getContext(), std::ssize(extents)),
      extents);
  if (list.getType() != shape.getType())
    list = tensor::CastOp::create(rewriter, loc, shape.getType(), list);
  rewriter.replaceOp(op, list);
  return true;
}

static Type convertTensorType(TensorType type) {
  if (!MemRefType::isValidElementType(type.getElementType()))
    return nullptr;
  if (auto ranked = dyn_cast<RankedTensorType>(type))
    return lmhlo::getBufferType(ranked);
  return UnrankedMemRefType::get(type.getElementType(), Attribute());
}

/// Whether `tensor` is a scalar or a short list, whose elements are at hand.
static bool isListOfValues(Value tensor) {
  constexpr int64_t kMaxLength = 16;
  auto type = cast<TensorType>(tensor.getType());
  return type.hasStaticShape() && type.getRank() <= 1 &&
         type.getNumElements() <= kMaxLength &&
         (type.getElementType().isIndex() ||
          tensor.getDefiningOp<tensor::FromElementsOp>());
}

static Value emitStores(ImplicitLocOpBuilder builder, MemRefType type,
                        Value tensor) {
  Value buffer = memref::AllocOp::create(builder, type);
  for (int64_t position : llvm::seq(type.getNumElements())) {
    SmallVector<Value> index;
    if (type.getRank() == 1)
      index.push_back(arith::ConstantIndexOp::create(builder, position));
    memref::StoreOp::create(
        builder, builder.createOrFold<tensor::ExtractOp>(tensor, index), buffer,
        index);
  }
  return buffer;
}

static Value emitBuffer(OpBuilder &builder, BaseMemRefType type,
                        ValueRange inputs, Location loc) {
  Value tensor = inputs.front();
  if (!isa<TensorType>(tensor.getType()) || !isRowMajor(tensor.getType()))
    return nullptr;
  if (isListOfValues(tensor))
    return emitStores({loc, builder}, cast<MemRefType>(type), tensor);
  return bufferization::ToBufferOp::create(builder, loc, type, tensor,
                                           /*read_only=*/true);
}

BufferTypeConverter::BufferTypeConverter() {
  addConversion([](Type type) { return type; });
  addConversion(convertTensorType);
  addTargetMaterialization(emitBuffer);
  addSourceMaterialization([this](OpBuilder &builder, TensorType type,
                                  ValueRange inputs, Location loc) -> Value {
    if (!isRowMajor(type))
      return nullptr;
    return tensors.emplace_back(bufferization::ToTensorOp::create(
        builder, loc, type, inputs.front(), /*restrict=*/true));
  });
}

static void moveToFirstUse(Operation *op) {
  Block *block = op->getBlock();
  Operation *first = &block->back();
  for (Operation *user : op->getUsers())
    if (Operation *here = block->findAncestorOpInBlock(*user);
        here && here->isBeforeInBlock(first))
      first = here;
  op->moveBefore(first);
}

void BufferTypeConverter::shortenBridges() {
  for (bufferization::ToTensorOp tensor : std::exchange(tensors, {})) {
    // It was made right after the allocation, before the one write to that.
    moveToFirstUse(tensor);
    readFromBuffer(tensor, [](Operation *) { return true; });
  }
}

} // namespace mlir::hlo
