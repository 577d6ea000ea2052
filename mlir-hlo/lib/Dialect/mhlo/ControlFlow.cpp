#include "mlir-hlo/Dialect/mhlo/ControlFlow.h"

#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

namespace mlir::hlo {

bool isControlFlow(Operation *op) {
  return isa<mhlo::CaseOp, mhlo::IfOp, mhlo::WhileOp, RegionBranchOpInterface>(
      op);
}

SmallVector<Operation *> getOpsThroughControlFlow(Block &block) {
  SmallVector<Operation *> ops;
  block.walk<WalkOrder::PreOrder>([&](Operation *op) {
    ops.push_back(op);
    return isControlFlow(op) ? WalkResult::advance() : WalkResult::skip();
  });
  return ops;
}

bool hasSymbols(Block &block) {
  return llvm::any_of(getOpsThroughControlFlow(block),
                      llvm::IsaPred<mhlo::SymbolOp, mhlo::RequireOp,
                                    mhlo::ShapeCastOp, mhlo::FusionOp>);
}

void eraseDeadOps(Block &block) {
  SmallVector<Operation *> ops = getOpsThroughControlFlow(block);
  for (Operation *op : llvm::reverse(ops))
    if (isOpTriviallyDead(op))
      op->erase();
}

} // namespace mlir::hlo
