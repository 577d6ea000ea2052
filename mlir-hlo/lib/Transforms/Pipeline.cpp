#include "mlir-hlo/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::hlo {

void buildTensorPipeline(OpPassManager &pm, const TargetDescription &target) {
  OpPassManager &functions = pm.nest<func::FuncOp>();
  functions.addPass(createControlFlowToScfPass({/*imported=*/true}));
  functions.addPass(createUnrollShortLoopsPass());
  functions.addPass(createComputeOnHostPass());
  functions.addPass(createAccumulateUpdatesPass());
  functions.addPass(createScatterSliceUpdatesPass());
  functions.addPass(createRecognizeScansPass());
  functions.addPass(createNormalizeContractionsPass());
  functions.addPass(createLowerWindowsPass());
  functions.addPass(createSplitTransposedConvolutionsPass());
  functions.addPass(createLowerConvolutionsPass());
  functions.addPass(createSimplifyPass());
  functions.addPass(createSortToArgsortPass());
  functions.addPass(createCSEPass());
  functions.addPass(createFormFmaPass());
  functions.addPass(
      createAssignLayoutsPass({target.panelBytes, target.vectorBytes}));
  functions.addPass(createCSEPass());
  pm.addPass(createHoistWeightsPass());
  pm.addNestedPass<func::FuncOp>(createHoistInvariantsPass());
  pm.addNestedPass<func::FuncOp>(createFusionPass({target.fusesAttention}));
}

} // namespace mlir::hlo
