// Shape rules, which do not check anything yet.

#include "mlir-hlo/Dialect/mhlo/HloOps.h"

namespace mlir::mhlo {

LogicalResult verifyShapeRule(Operation *) { return success(); }
LogicalResult applyElementwiseRule(Operation *, ShapeContext &) {
  return success();
}
LogicalResult BitcastConvertOp::applyShapeRule(ShapeContext &) {
  return success();
}
LogicalResult CompareOp::applyShapeRule(ShapeContext &) { return success(); }
LogicalResult SelectOp::applyShapeRule(ShapeContext &) { return success(); }
LogicalResult ClampOp::applyShapeRule(ShapeContext &) { return success(); }
LogicalResult ConstantOp::applyShapeRule(ShapeContext &) { return success(); }
LogicalResult IotaOp::applyShapeRule(ShapeContext &) { return success(); }
LogicalResult CopyOp::applyShapeRule(ShapeContext &) { return success(); }
LogicalResult BroadcastInDimOp::applyShapeRule(ShapeContext &) {
  return success();
}
LogicalResult ReshapeOp::applyShapeRule(ShapeContext &) { return success(); }
LogicalResult TransposeOp::applyShapeRule(ShapeContext &) { return success(); }
LogicalResult ReverseOp::applyShapeRule(ShapeContext &) { return success(); }
LogicalResult SliceOp::applyShapeRule(ShapeContext &) { return success(); }
LogicalResult DynamicSliceOp::applyShapeRule(ShapeContext &) {
  return success();
}
LogicalResult DynamicUpdateSliceOp::applyShapeRule(ShapeContext &) {
  return success();
}
LogicalResult ConcatenateOp::applyShapeRule(ShapeContext &) {
  return success();
}
LogicalResult PadOp::applyShapeRule(ShapeContext &) { return success(); }
LogicalResult GatherOp::applyShapeRule(ShapeContext &) { return success(); }
LogicalResult ReduceOp::applyShapeRule(ShapeContext &) { return success(); }
LogicalResult ScatterOp::applyShapeRule(ShapeContext &) { return success(); }
LogicalResult DotGeneralOp::applyShapeRule(ShapeContext &) { return success(); }
LogicalResult GetDimensionSizeOp::applyShapeRule(ShapeContext &) {
  return success();
}
LogicalResult DynamicIotaOp::applyShapeRule(ShapeContext &) {
  return success();
}
LogicalResult DynamicBroadcastInDimOp::applyShapeRule(ShapeContext &) {
  return success();
}
LogicalResult DynamicReshapeOp::applyShapeRule(ShapeContext &) {
  return success();
}
LogicalResult RealDynamicSliceOp::applyShapeRule(ShapeContext &) {
  return success();
}
LogicalResult DynamicGatherOp::applyShapeRule(ShapeContext &) {
  return success();
}
LogicalResult DotOp::applyShapeRule(ShapeContext &) { return success(); }
LogicalResult SizesOp::applyShapeRule(ShapeContext &) { return success(); }

} // namespace mlir::mhlo
