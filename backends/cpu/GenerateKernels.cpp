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
  case mhlo::FusionKind::Contraction:
    return scheduleContraction(code);
  case mhlo::FusionKind::Attention:
    return scheduleAttention(code);
  case mhlo::FusionKind::Scatter:
    return scheduleScatter(code);
  }
}

static void replaceByLaunches(lmhlo::FusionOp fusion, FusionCode &code) {
  ImplicitLocOpBuilder builder(fusion.getLoc(), fusion);
  auto emit = [&](const Expr &expr) -> Value {
    return mhlo::ExtentOp::create(builder, expr.substitute([&](unsigned local) {
      return fusion.getSymbols()[local]
          .getDefiningOp<mhlo::ExtentOp>()
          .getValue();
    }));
  };
  SmallVector<Value> buffers = fusion.getInputs();
  llvm::append_range(buffers, fusion.getOutputs());
  for (RankedTensorType type : code.temporaries)
    buffers.push_back(memref::AllocOp::create(
        builder, getFlatBufferType(type),
        emit(hlo::product(hlo::getStorageShape(type)))));

  for (const Launch &launch : code.launches) {
    auto kernel = SymbolRefAttr::get(code.kernels.getSymNameAttr(),
                                     FlatSymbolRefAttr::get(launch.kernel));
    Value items = emit(launch.items);
    Value grain = emit(launch.grain);
    disc_ral::LaunchOp::create(builder, disc_ral::getExecutionContext(fusion),
                               kernel, items, grain, emit(launch.scratchBytes),
                               buffers, fusion.getSymbols());
  }
  fusion.erase();
}

static LogicalResult checkFusion(lmhlo::FusionOp fusion) {
  if (!disc_ral::getExecutionContext(fusion))
    return fusion.emitOpError("needs --disc-ral-inject-execution-context");
  for (Value symbol : fusion.getSymbols())
    if (!symbol.getDefiningOp<mhlo::ExtentOp>())
      return fusion.emitOpError("needs its symbols from mhlo.extent");
  return success();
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
    if (module
            .walk([](lmhlo::FusionOp fusion) {
              return WalkResult(checkFusion(fusion));
            })
            .wasInterrupted())
      return signalPassFailure();

    auto kernels =
        ModuleOp::create(module.getLoc(), disc_ral::kKernelModuleName);
    module.push_back(kernels);
    for (auto [number, fusions] :
         llvm::enumerate(hlo::groupEquivalentFusions(module))) {
      std::string name = llvm::formatv(
          "{0}_{1}", stringifyFusionKind(fusions[0].getKind()), number);
      FusionCode code{fusions[0], *target, kernels, name, {}, {}};
      schedule(code);
      for (lmhlo::FusionOp fusion : fusions)
        replaceByLaunches(fusion, code);
    }
  }
};
} // namespace

} // namespace mlir::disc::cpu
