#include "Schedules/Schedules.h"
#include "disc-ral/Dialect/RalOps.h"
#include "disc/Gpu/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::disc_gpu {

#define GEN_PASS_DEF_GENERATEKERNELSPASS
#include "disc/Gpu/Passes.h.inc"

static LogicalResult schedule(FusionCode &code) {
  switch (code.fusion.getKind()) {
  case mhlo::FusionKind::Loop:
    scheduleLoop(code);
    break;
  case mhlo::FusionKind::Row:
    scheduleRow(code);
    break;
  case mhlo::FusionKind::Column:
    scheduleColumn(code);
    break;
  case mhlo::FusionKind::Scan:
    scheduleScan(code);
    break;
  case mhlo::FusionKind::Contraction:
    scheduleContraction(code);
    break;
  case mhlo::FusionKind::Scatter:
    scheduleScatter(code);
    break;
  case mhlo::FusionKind::Sort:
    scheduleSort(code);
    break;
  case mhlo::FusionKind::Attention:
    return code.fusion.emitOpError("of the kind attention has no GPU schedule");
  }
  return success();
}

namespace {
struct GenerateKernelsPass
    : impl::GenerateKernelsPassBase<GenerateKernelsPass> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto builder = OpBuilder::atBlockEnd(module.getBody());
    module->setAttr(gpu::GPUDialect::getContainerModuleAttrName(),
                    builder.getUnitAttr());
    auto kernels = gpu::GPUModuleOp::create(builder, module.getLoc(),
                                            disc_ral::kKernelModuleName);
    Capabilities device{.subgroupSize = subgroupSize,
                        .maxWorkgroups = maxWorkgroups,
                        .sharedBytes = sharedBytes,
                        .hasFloatAtomicAdd = hasFloatAtomicAdd};
    auto run = [&](ScheduledFusion fusion) -> ScheduledFusion {
      FusionCode code(std::move(fusion), device);
      if (failed(schedule(code)))
        signalPassFailure();
      return code;
    };
    if (failed(replaceFusions(module, *kernels.getBody(), run)))
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::disc_gpu
