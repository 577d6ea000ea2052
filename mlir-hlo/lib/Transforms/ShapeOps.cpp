#include "mlir-hlo/Transforms/ShapeOps.h"

#include "mlir-hlo/Analysis/ExtentSources.h"
#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::hlo {

Value createAlignedShape(ImplicitLocOpBuilder &builder, Value tensor,
                         ArrayRef<int64_t> dims, int64_t rank) {
  if (llvm::equal(dims, getLastDims(dims.size(), rank)))
    return shape::ShapeOfOp::create(builder, tensor);
  SmallVector<Value> extents(rank, arith::ConstantIndexOp::create(builder, 1));
  for (auto [own, dim] : llvm::enumerate(dims))
    extents[dim] = tensor::DimOp::create(builder, tensor, own);
  return tensor::FromElementsOp::create(builder, extents);
}

Value createBroadcastShape(ImplicitLocOpBuilder &builder, ValueRange shapes,
                           int64_t rank) {
  return shape::BroadcastOp::create(
      builder, shape::getExtentTensorType(builder.getContext(), rank), shapes,
      /*error=*/nullptr);
}

Value castToIndices(ImplicitLocOpBuilder &builder, Value shape) {
  auto type = cast<RankedTensorType>(shape.getType());
  if (type.getElementType().isIndex())
    return shape;
  // `arith` knows no unsigned types.
  if (!type.getElementType().isSignlessInteger())
    shape = mhlo::ConvertOp::create(builder, type.clone(builder.getI64Type()),
                                    shape);
  return arith::IndexCastOp::create(builder, type.clone(builder.getIndexType()),
                                    shape);
}

Value createBroadcast(ImplicitLocOpBuilder &builder, Value tensor,
                      RankedTensorType type, Value shape,
                      ArrayRef<int64_t> dims) {
  type = type.clone(getElementTypeOrSelf(tensor));
  if (!shape)
    return mhlo::BroadcastInDimOp::create(builder, type, tensor, dims);
  return mhlo::DynamicBroadcastInDimOp::create(builder, type, tensor, shape,
                                               dims, nullptr, nullptr);
}

} // namespace mlir::hlo
