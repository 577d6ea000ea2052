// An op that is wrong at every size may be in a branch or a loop that never
// runs. Such a region becomes an error of the calls that enter it.

#include "ShapeAnalysis.h"

namespace mlir::hlo {

using namespace mhlo;

Block *findSkippableBlock(Operation *op) {
  for (; isa<CaseOp, IfOp, WhileOp>(op->getParentOp());
       op = op->getParentOp()) {
    auto loop = dyn_cast<WhileOp>(op->getParentOp());
    if (!loop || op->getParentRegion() != &loop.getCond())
      return op->getBlock();
  }
  return nullptr;
}

static Value createPlaceholder(ImplicitLocOpBuilder &builder, Type type) {
  auto tensor = cast<RankedTensorType>(type);
  SmallVector<int64_t> sizes(tensor.getShape());
  llvm::replace(sizes, ShapedType::kDynamic, int64_t{0});
  return ConstantOp::create(
      builder, cast<ElementsAttr>(builder.getZeroAttr(tensor.clone(sizes))));
}

void replaceByFailure(Block &block, Location loc, StringRef message) {
  block.clear();
  auto builder = ImplicitLocOpBuilder::atBlockEnd(loc, &block);
  Value no = createPlaceholder(builder,
                               RankedTensorType::get({}, builder.getI1Type()));
  CustomCallOp::create(builder, TypeRange(), no, "shape_assertion")
      ->setAttr("error_message", builder.getStringAttr(message));
  SmallVector<Value> results(block.getArguments());
  if (!isa<WhileOp>(block.getParentOp()))
    for (Type type : block.getParentOp()->getResultTypes())
      results.push_back(createPlaceholder(builder, type));
  ReturnOp::create(builder, results);
}

} // namespace mlir::hlo
