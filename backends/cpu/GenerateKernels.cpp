#include "Passes.h"
#include "Schedules/Schedules.h"
#include "disc-ral/Dialect/RalOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::disc::cpu {

#define GEN_PASS_DEF_GENERATEKERNELSPASS
#include "Passes.h.inc"

static void schedule(FusionCode &code) {
  switch (code.fusion.getKind()) {
  case mhlo::FusionKind::Loop:
    return scheduleLoop(code);
  case mhlo::FusionKind::Row:
    return scheduleRow(code);
  case mhlo::FusionKind::Column:
    return scheduleColumn(code);
  case mhlo::FusionKind::Scan:
    return scheduleScan(code);
  case mhlo::FusionKind::Contraction:
    return scheduleContraction(code);
  case mhlo::FusionKind::Attention:
    return scheduleAttention(code);
  case mhlo::FusionKind::Scatter:
    return scheduleScatter(code);
  case mhlo::FusionKind::Sort:
    return scheduleSort(code);
  }
}

namespace {
struct GenerateKernelsPass
    : impl::GenerateKernelsPassBase<GenerateKernelsPass> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    FailureOr<Architecture> target =
        Architecture::find(architecture, module.getLoc());
    if (failed(target))
      return signalPassFailure();

    auto kernels =
        ModuleOp::create(module.getLoc(), disc_ral::kKernelModuleName);
    module.push_back(kernels);
    auto run = [&](ScheduledFusion fusion) -> ScheduledFusion {
      FusionCode code{std::move(fusion), *target};
      schedule(code);
      return code;
    };
    if (failed(replaceFusions(module, *kernels.getBody(), run)))
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::disc::cpu
