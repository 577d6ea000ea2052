#include "ScatterSliceUpdates.h"

#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Transforms/Passes.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_SCATTERSLICEUPDATESPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

using namespace mhlo;

/// The start along `dim`, as a vector of one element. A scatter would drop what
/// falls outside, where the slice moves inside.
static Value emitClampedStart(ImplicitLocOpBuilder &builder,
                              DynamicUpdateSliceOp op, int64_t dim) {
  Value start = op.getStartIndices()[dim];
  Type element = getElementTypeOrSelf(start);
  if (!element.isUnsignedInteger(64))
    element = builder.getI64Type();
  Type type = getTensorType({}, element);
  Value first = SizesOp::create(builder, type, Expr(0));
  Value last = SizesOp::create(builder, type,
                               getShape(op.getOperand())[dim] -
                                   getShape(op.getUpdate())[dim]);
  start = ConvertOp::create(builder, type, start);
  start = ClampOp::create(builder, type, first, start, last);
  return ReshapeOp::create(builder, getTensorType({1}, element), start);
}

ScatterOp createScatter(ImplicitLocOpBuilder &builder,
                        DynamicUpdateSliceOp op) {
  Shape shape = getShape(op.getOperand());
  Shape sizes = getShape(op.getUpdate());
  auto dims = llvm::to_vector(llvm::seq(op.getType().getRank()));
  auto moved = llvm::filter_to_vector(dims, [&](int64_t dim) {
    return shape[dim] != sizes[dim] &&
           !matchPattern(op.getStartIndices()[dim], m_Zero());
  });
  if (moved.empty())
    moved.push_back(0);
  SmallVector<Value> starts;
  for (int64_t dim : moved)
    starts.push_back(emitClampedStart(builder, op, dim));
  Value indices = starts.front();
  if (starts.size() > 1)
    indices = ConcatenateOp::create(
        builder,
        getTensorType({std::ssize(starts)}, getElementTypeOrSelf(indices)),
        starts, 0);

  auto scatter = ScatterOp::create(
      builder, op.getType(), op.getOperand(), indices, op.getUpdate(),
      ScatterDimensionNumbersAttr::get(op.getContext(), dims, {}, {}, {}, moved,
                                       0),
      /*indices_are_sorted=*/true, /*unique_indices=*/true);
  Type scalar = getTensorType({}, op.getType().getElementType());
  OpBuilder::InsertionGuard guard(builder);
  Block *body =
      builder.createBlock(&scatter.getUpdateComputation(), {}, {scalar, scalar},
                          {op.getLoc(), op.getLoc()});
  ReturnOp::create(builder, body->getArgument(1));
  return scatter;
}

bool isStored(Value tensor) {
  Operation *producer = skipReshapes(tensor).getDefiningOp();
  return !producer || !isEmittable(producer);
}

namespace {
struct ScatterSliceUpdatesPass
    : impl::ScatterSliceUpdatesPassBase<ScatterSliceUpdatesPass> {
  void runOnOperation() override {
    if (failed(checkSymbolicShapes(getOperation())))
      return signalPassFailure();
    getOperation().walk([](DynamicUpdateSliceOp op) {
      if (!op->getParentOfType<LoopLikeOpInterface>() ||
          op.getType().getRank() == 0 || !isStored(op.getOperand()))
        return;
      ImplicitLocOpBuilder builder(op.getLoc(), op);
      IRRewriter(op).replaceOp(op, createScatter(builder, op));
    });
  }
};
} // namespace

} // namespace mlir::hlo
