#include "mlir-hlo/Decompose/Passes.h"
#include "mlir-hlo/Import/Passes.h"
#include "mlir-hlo/Unranked/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::hlo {

static void addUnrankedPasses(OpPassManager &function) {
  function.addPass(createRefineRanksPass());
  function.addPass(createRankSpecializationClusterPass());
  function.addPass(createRankSpecializationToScfPass({.maxCommonRank = 3}));
  function.addPass(createDecomposeUnrankedPass());
}

void buildImportPipeline(OpPassManager &pm) {
  pm.addPass(createLegalizeStablehloPass());
  pm.addPass(createDecomposeTopKPass());
  pm.addPass(createDecomposeBoundsPass());
  pm.addPass(createInlinePass());
  addUnrankedPasses(pm.nest<func::FuncOp>());
  pm.addPass(createLegalizeChloPass());
  pm.addPass(createLegalizeShapePass());
  OpPassManager &function = pm.nest<func::FuncOp>();
  function.addPass(createDecomposeShorthandsPass());
  function.addPass(createFlattenTuplesPass());
  function.addPass(createForwardInvariantsPass());
  // Data that is computed twice would otherwise become two symbols.
  function.addPass(createCSEPass());
  function.addPass(createImportLapackCallsPass());
  function.addPass(createDecomposeRandomPass());
  function.addPass(createDecomposeBodiesPass());
  function.addPass(createNormalizePass());
  function.addPass(createCallLibrariesPass());
  function.addPass(createDecomposeBatchNormPass());
  function.addPass(createDecomposeMapPass());
  function.addPass(createDecomposeComplexPass());
  function.addPass(createDecomposeBitcastPass());
  function.addPass(createInferSymbolicShapesPass());
}

} // namespace mlir::hlo
