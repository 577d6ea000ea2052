#include "Tensor.h"
#include "mlir-hlo/Decompose/Passes.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_DECOMPOSEMAPPASS
#include "mlir-hlo/Decompose/Passes.h.inc"

static bool isScalar(Type type) {
  return cast<ShapedType>(type).getRank() == 0;
}

/// The slice whose one element `op` gives as a scalar, if there is one.
static mhlo::DynamicSliceOp getLookup(Operation *op) {
  if (!isa<mhlo::ReshapeOp>(op) || !isScalar(op->getResult(0).getType()))
    return nullptr;
  auto slice = op->getOperand(0).getDefiningOp<mhlo::DynamicSliceOp>();
  return slice && slice.getType().hasStaticShape() ? slice : nullptr;
}

/// The elements of `table` at `indices`, which have one shape.
static Tensor lookUp(Tensor table, ArrayRef<Tensor> indices) {
  ImplicitLocOpBuilder &builder = table.getBuilder();
  RankedTensorType type = indices.front().getType();
  SmallVector<int64_t> shape(type.getShape());
  shape.push_back(std::ssize(indices));
  auto columns = llvm::map_to_vector(
      indices, [](Tensor index) { return Value(index.repeatLast(1)); });
  Value starts = mhlo::ConcatenateOp::create(builder, type.clone(shape),
                                             columns, type.getRank());
  auto all = llvm::to_vector(llvm::seq(table.getRank()));
  auto dims = mhlo::GatherDimensionNumbersAttr::get(
      builder.getContext(), {}, all, {}, {}, all, type.getRank());
  // With these sizes, the table may be empty if the result is.
  SmallVector<int64_t> sizes(all.size(), 0);
  return table.create<mhlo::GatherOp>(type.clone(table.getElementType()), table,
                                      starts, dims, ArrayRef(sizes), false);
}

static WalkResult decompose(mhlo::MapOp map) {
  ImplicitLocOpBuilder builder(map.getLoc(), map);
  Block &body = map.getComputation().front();
  Extents extents = Tensor(builder, map.getInputs().front()).getExtents();
  IRMapping wholes;
  wholes.map(body.getArguments(), map.getInputs());
  auto varies = [&](Value scalar) { return wholes.contains(scalar); };
  auto getWhole = [&](Value scalar) {
    return varies(scalar) ? Tensor(builder, wholes.lookup(scalar))
                          : Tensor(builder, scalar).broadcast(extents);
  };

  for (Operation &op : llvm::make_early_inc_range(body.without_terminator())) {
    SetVector<Value> used(op.operand_begin(), op.operand_end());
    getUsedValuesDefinedAbove(op.getRegions(), used);
    if (llvm::none_of(used, varies)) {
      op.moveBefore(map);
      continue;
    }
    if (isa<mhlo::DynamicSliceOp>(op) && !varies(op.getOperand(0)) &&
        llvm::all_of(op.getUsers(), getLookup)) {
      auto indices =
          llvm::map_to_vector(op.getOperands().drop_front(), getWhole);
      wholes.map(op.getResult(0),
                 Value(lookUp({builder, op.getOperand(0)}, indices)));
      continue;
    }
    if (getLookup(&op)) {
      wholes.map(op.getResult(0), wholes.lookup(op.getOperand(0)));
      continue;
    }
    if (!mhlo::isElementwise(&op) ||
        !llvm::all_of(op.getOperandTypes(), isScalar) ||
        !llvm::all_of(op.getResultTypes(), isScalar))
      return op.emitOpError("is not supported in the body of a map");
    SmallVector<Value> operands;
    for (Value operand : op.getOperands())
      operands.push_back(getWhole(operand));
    Operation *whole = builder.clone(op);
    whole->setOperands(operands);
    Value result = whole->getResult(0);
    result.setType(map.getType().clone(getElementTypeOrSelf(result)));
    wholes.map(op.getResult(0), result);
  }
  replaceOp(map, getWhole(body.back().getOperand(0)));
  return WalkResult::advance();
}

namespace {
struct DecomposeMapPass : impl::DecomposeMapPassBase<DecomposeMapPass> {
  void runOnOperation() override {
    if (getOperation().walk(decompose).wasInterrupted())
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
