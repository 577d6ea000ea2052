#include "mlir-hlo/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::hlo {

void buildTensorPipeline(OpPassManager &pm, const LayoutPolicy &policy) {
  OpPassManager &functions = pm.nest<func::FuncOp>();
  functions.addPass(createNormalizeContractionsPass());
  functions.addPass(createSimplifyPass());
  functions.addPass(createCSEPass());
  functions.addPass(createFormFmaPass());
  functions.addPass(
      createAssignLayoutsPass({policy.panelBytes, policy.vectorBytes}));
  functions.addPass(createCSEPass());
  pm.addPass(createHoistWeightsPass());
  pm.addNestedPass<func::FuncOp>(createFusionPass({policy.fusesAttention}));
}

} // namespace mlir::hlo
