#include "Broadcaster.h"

#include "mlir-hlo/Dialect/chlo/ChloOps.h"
#include "mlir-hlo/Transforms/ShapeOps.h"
#include "mlir/Dialect/Shape/IR/Shape.h"

namespace mlir::hlo {

/// The declared type may say more than the operands do. The op that computes
/// checks that, where a broadcast would repeat an extent of 1 instead.
static RankedTensorType inferType(Operation *op) {
  auto declared = cast<RankedTensorType>(op->getResult(0).getType());
  if (hasShape(declared) && !declared.hasStaticShape())
    return dropLayout(declared);
  SmallVector<int64_t> sizes(declared.getRank(), 1);
  for (Value operand : op->getOperands())
    for (auto [size, dim] :
         llvm::zip_equal(cast<ShapedType>(operand.getType()).getShape(),
                         chlo::getBroadcastDimensions(op, operand)))
      if (sizes[dim] == 1 || (size != 1 && ShapedType::isStatic(size)))
        sizes[dim] = size;
  return RankedTensorType::get(sizes, declared.getElementType());
}

Broadcaster::Broadcaster(Operation *op, ExtentSources &sources)
    : op(op), type(inferType(op)) {
  SourceList result = sources.mergeOperands(op);
  SmallVector<bool> isGiven(result.size());
  for (Value operand : op->getOperands()) {
    SourceList shape = sources.getShape(operand);
    isComplete.push_back(shape == result);
    for (auto [extent, dim] :
         llvm::zip_equal(shape, chlo::getBroadcastDimensions(op, operand))) {
      isProven &= extent.fits(result[dim]);
      isGiven[dim] |= extent == result[dim];
    }
  }
  isProven &= !llvm::is_contained(isGiven, false);
}

SmallVector<Value>
Broadcaster::createShapes(ImplicitLocOpBuilder &builder) const {
  SmallVector<Value> shapes;
  for (Value operand : op->getOperands())
    if (auto dims = chlo::getBroadcastDimensions(op, operand); !dims.empty())
      shapes.push_back(
          createAlignedShape(builder, operand, dims, type.getRank()));
  return shapes;
}

/// The shape of a proven broadcast, if one needs it as a value.
Value Broadcaster::createShape(ImplicitLocOpBuilder &builder) const {
  if (hasShape(type) || !llvm::is_contained(isComplete, false))
    return nullptr;
  for (auto [operand, has] : llvm::zip_equal(op->getOperands(), isComplete))
    if (has)
      return shape::ShapeOfOp::create(builder, operand);
  return createBroadcastShape(builder, createShapes(builder), type.getRank());
}

SmallVector<Value> Broadcaster::broadcastOperands(ImplicitLocOpBuilder &builder,
                                                  Value shape) const {
  SmallVector<Value> operands = op->getOperands();
  for (auto [operand, has] : llvm::zip_equal(operands, isComplete))
    if (!has)
      operand = createBroadcast(builder, operand, type, shape,
                                chlo::getBroadcastDimensions(op, operand));
  return operands;
}

Value Broadcaster::emit(ImplicitLocOpBuilder &builder,
                        function_ref<Value(ValueRange)> compute) const {
  if (isProven)
    return compute(broadcastOperands(builder, createShape(builder)));
  SmallVector<Value> shapes = createShapes(builder);
  auto assuming = shape::AssumingOp::create(
      builder, op->getResultTypes(),
      shape::CstrBroadcastableOp::create(builder, shapes));
  OpBuilder::InsertionGuard guard(builder);
  builder.createBlock(&assuming.getDoRegion());
  Value shape = createBroadcastShape(builder, shapes, type.getRank());
  shape::AssumingYieldOp::create(builder,
                                 compute(broadcastOperands(builder, shape)));
  return assuming.getResult(0);
}

} // namespace mlir::hlo
