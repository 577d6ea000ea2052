#include "Results.h"

#include "mlir-hlo/Analysis/Reify.h"
#include "mlir-hlo/Dialect/lmhlo/RowMajor.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::hlo {

static OpFoldResult emitExtent(OpBuilder &builder, Location loc,
                               const Expr &extent) {
  if (std::optional<int64_t> constant = extent.getConstant())
    return builder.getIndexAttr(*constant);
  return mhlo::ExtentOp::create(builder, loc, extent).getResult();
}

static FailureOr<SmallVector<OpFoldResult>> emitStorageShape(OpBuilder &builder,
                                                             OpResult result) {
  if (!hasShape(result.getType()))
    return reifyShape(builder, result);
  return llvm::map_to_vector(
      getStorageShape(result.getType()), [&](const Expr &extent) {
        return emitExtent(builder, result.getLoc(), extent);
      });
}

FailureOr<SmallVector<Value>> allocateResults(OpBuilder &builder,
                                              Operation *op) {
  SmallVector<Value> buffers;
  for (OpResult result : op->getResults()) {
    auto sizes = emitStorageShape(builder, result);
    if (failed(sizes))
      return op->emitOpError("has a result whose extents cannot be computed "
                             "from its operands: ")
             << result.getType();
    buffers.push_back(memref::AllocOp::create(builder, op->getLoc(), *sizes,
                                              getElementTypeOrSelf(result)));
  }
  return buffers;
}

Value emitReshapeView(OpBuilder &builder, Value buffer, Value tensor) {
  Location loc = tensor.getLoc();
  return lmhlo::emitReshapeView(
      builder, loc, buffer, getShape(tensor),
      [&](const Expr &extent) { return emitExtent(builder, loc, extent); });
}

/// The step of the result of `op` along dimension `dim` of its operand. An
/// extent of 1 that does not expand may have any, and so gets 0 too.
static OpFoldResult emitStride(ImplicitLocOpBuilder &builder,
                               mhlo::DynamicBroadcastInDimOp op,
                               memref::ExtractStridedMetadataOp operand,
                               int64_t dim) {
  auto isAmong = [&](std::optional<ArrayRef<int64_t>> dims) {
    return dims && llvm::is_contained(*dims, dim);
  };
  int64_t size = op.getOperand().getType().getDimSize(dim);
  if (size == 1 || isAmong(op.getKnownExpandingDimensions()))
    return builder.getIndexAttr(0);
  Value stride = operand.getStrides()[dim];
  if (ShapedType::isStatic(size) ||
      isAmong(op.getKnownNonexpandingDimensions()))
    return stride;
  Value isOne = arith::CmpIOp::create(
      builder, arith::CmpIPredicate::eq, operand.getSizes()[dim],
      arith::ConstantIndexOp::create(builder, 1));
  return arith::SelectOp::create(
             builder, isOne, arith::ConstantIndexOp::create(builder, 0), stride)
      .getResult();
}

Value emitBroadcastView(OpBuilder &given, mhlo::DynamicBroadcastInDimOp op,
                        Value operand, Value result) {
  ImplicitLocOpBuilder builder(op.getLoc(), given);
  // These stay right if a view later takes the place of `operand`.
  auto metadata = memref::ExtractStridedMetadataOp::create(builder, operand);
  SmallVector<OpFoldResult> strides(op.getType().getRank(),
                                    builder.getIndexAttr(0));
  for (auto [from, to] : llvm::enumerate(op.getBroadcastDimensions()))
    strides[to] = emitStride(builder, op, metadata, static_cast<int64_t>(from));
  return memref::ReinterpretCastOp::create(
      builder, metadata.getBaseBuffer(), OpFoldResult(metadata.getOffset()),
      result.getDefiningOp<memref::AllocOp>().getMixedSizes(), strides);
}

} // namespace mlir::hlo
