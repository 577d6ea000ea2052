// Runs the passes of mlir-hlo on a file.

#include "mlir-hlo/Registration.h"
#include "mlir-hlo/Tools.h"
#include "mlir/Dialect/Arith/Transforms/BufferDeallocationOpInterfaceImpl.h"
#include "mlir/Dialect/Arith/Transforms/BufferViewFlowOpInterfaceImpl.h"
#include "mlir/Dialect/Bufferization/Pipelines/Passes.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/Transforms/BufferDeallocationOpInterfaceImpl.h"
#include "mlir/Dialect/MemRef/Transforms/AllocationOpInterfaceImpl.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/SCF/Transforms/BufferDeallocationOpInterfaceImpl.h"
#include "mlir/Transforms/Passes.h"

/// Upstream's passes that size, place and free buffers, and their models.
static void registerBufferPasses(mlir::DialectRegistry &registry) {
  using namespace mlir;
  arith::registerBufferDeallocationOpInterfaceExternalModels(registry);
  arith::registerBufferViewFlowOpInterfaceExternalModels(registry);
  cf::registerBufferDeallocationOpInterfaceExternalModels(registry);
  memref::registerAllocationOpInterfaceExternalModels(registry);
  scf::registerBufferDeallocationOpInterfaceExternalModels(registry);
  bufferization::registerBufferDeallocationSimplificationPass();
  bufferization::registerBufferHoistingPass();
  bufferization::registerBufferLoopHoistingPass();
  bufferization::registerBufferResultsToOutParamsPass();
  bufferization::registerBufferizationPipelines();
  bufferization::registerLowerDeallocationsPass();
  bufferization::registerOptimizeAllocationLivenessPass();
  bufferization::registerOwnershipBasedBufferDeallocationPass();
  bufferization::registerPromoteBuffersToStackPass();
  memref::registerResolveRankedShapeTypeResultDimsPass();
}

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::hlo::registerDialects(registry);
  mlir::hlo::registerPasses();
  mlir::registerTransformsPasses();
  registerBufferPasses(registry);
  return mlir::hlo::runOptTool(argc, argv, "mlir-hlo pass driver\n", registry);
}
