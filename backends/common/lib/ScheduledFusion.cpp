#include "disc/Kernels/ScheduledFusion.h"

#include "disc-ral/Dialect/RalOps.h"
#include "disc-ral/Dialect/Sites.h"
#include "disc/Kernels/Work.h"
#include "mlir-hlo/Emitter/Arithmetic.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::disc {

MemRefType getFlatBufferType(Type tensor) {
  return MemRefType::get({ShapedType::kDynamic},
                         hlo::getStorageType(getElementTypeOrSelf(tensor)));
}

RankedTensorType getExactType(ArrayRef<Expr> shape, Type element) {
  return hlo::getTensorType(
      shape, isa<FloatType>(element) ? hlo::getComputeType(element) : element);
}

SmallVector<Expr> ScheduledFusion::getSymbols() {
  return llvm::map_to_vector(llvm::seq<unsigned>(fusion.getSymbols().size()),
                             Expr::symbol);
}

SmallVector<Type> ScheduledFusion::getBufferTypes() {
  SmallVector<Type> types(getBody().getArgumentTypes());
  llvm::append_range(types, getResults().getTypes());
  llvm::append_range(types, temporaries);
  llvm::transform(types, types.begin(), getFlatBufferType);
  return types;
}

/// The work is in terms of the fusion's symbols, so it goes on a launch whose
/// scalars those are, and if possible on one that is always made.
static const Launch *findCarrierOfWork(ScheduledFusion &code) {
  SmallVector<Expr> symbols = code.getSymbols();
  const Launch *carrier = nullptr;
  for (const Launch &launch : code.launches)
    if (launch.scalars == symbols && (!carrier || carrier->rounds))
      carrier = &launch;
  return carrier;
}

static DictionaryAttr describeSite(lmhlo::FusionOp fusion,
                                   ScheduledFusion &code,
                                   const Launch &launch) {
  bool hasWork = &launch == findCarrierOfWork(code);
  return disc_ral::Site{.source = findSource(fusion),
                        .flops = hasWork ? countFlops(fusion) : 0,
                        .bytes = hasWork ? countBytes(fusion) : 0,
                        .continues = &launch != code.launches.begin(),
                        .repeats = launch.rounds.has_value()}
      .getAttribute();
}

static void emitLaunches(lmhlo::FusionOp fusion, ScheduledFusion &code) {
  ImplicitLocOpBuilder builder(fusion.getLoc(), fusion);
  auto emit = [&](const Expr &expr) -> Value {
    if (std::optional<unsigned> symbol = expr.getSymbol())
      return fusion.getSymbols()[*symbol];
    return mhlo::ExtentOp::create(builder, expr.substitute([&](unsigned local) {
      return fusion.getSymbols()[local]
          .getDefiningOp<mhlo::ExtentOp>()
          .getValue();
    }));
  };
  SmallVector<Value> buffers = fusion.getInputs();
  IntegerAttr inputCount = builder.getI64IntegerAttr(buffers.size());
  llvm::append_range(buffers, fusion.getOutputs());
  for (RankedTensorType type : code.temporaries)
    buffers.push_back(memref::AllocOp::create(
        builder, getFlatBufferType(type),
        emit(hlo::product(hlo::getStorageShape(type)))));

  for (const Launch &launch : code.launches) {
    auto kernel =
        SymbolRefAttr::get(builder.getStringAttr(disc_ral::kKernelModuleName),
                           FlatSymbolRefAttr::get(launch.kernel));
    Value grid = emit(launch.grid);
    Value block = emit(launch.block);
    Value scratchBytes = emit(launch.scratchBytes);
    SmallVector<Value> scalars = llvm::map_to_vector(launch.scalars, emit);
    OpBuilder::InsertionGuard guard(builder);
    if (launch.rounds) {
      Value first = emit(0), last = emit(*launch.rounds), step = emit(1);
      auto loop = scf::ForOp::create(builder, first, last, step);
      scalars.push_back(loop.getInductionVar());
      builder.setInsertionPointToStart(loop.getBody());
    }
    disc_ral::LaunchOp::create(builder, disc_ral::getExecutionContext(fusion),
                               kernel, grid, block, scratchBytes, buffers,
                               scalars, inputCount)
        ->setAttr(disc_ral::kSiteAttrName, describeSite(fusion, code, launch));
  }
}

static LogicalResult checkFusion(lmhlo::FusionOp fusion) {
  if (!disc_ral::getExecutionContext(fusion))
    return fusion.emitOpError("needs --disc-ral-inject-execution-context");
  for (Value symbol : fusion.getSymbols())
    if (!symbol.getDefiningOp<mhlo::ExtentOp>())
      return fusion.emitOpError("needs its symbols from mhlo.extent");
  return success();
}

LogicalResult
replaceFusions(ModuleOp module, Block &kernels,
               function_ref<ScheduledFusion(ScheduledFusion)> schedule) {
  auto check = [](lmhlo::FusionOp fusion) {
    return WalkResult(checkFusion(fusion));
  };
  if (module.walk(check).wasInterrupted())
    return failure();
  module.walk([](lmhlo::FusionOp fusion) {
    auto isEmpty = [](Type type) {
      return llvm::is_contained(cast<ShapedType>(type).getShape(), 0);
    };
    if (llvm::all_of(fusion.getOutputs().getTypes(), isEmpty))
      fusion.erase();
  });
  for (auto [number, fusions] :
       llvm::enumerate(hlo::groupEquivalentFusions(module))) {
    std::string name = llvm::formatv(
        "{0}_{1}", stringifyFusionKind(fusions[0].getKind()), number);
    ScheduledFusion code = schedule({fusions[0], &kernels, name, {}, {}});
    for (lmhlo::FusionOp fusion : fusions)
      emitLaunches(fusion, code);
    // Until here, `code` refers to the first.
    for (lmhlo::FusionOp fusion : fusions)
      fusion.erase();
  }
  return success();
}

} // namespace mlir::disc
