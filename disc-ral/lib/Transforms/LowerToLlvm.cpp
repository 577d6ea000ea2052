#include "Context.h"
#include "HostPatterns.h"
#include "disc-ral/Dialect/Sites.h"
#include "disc-ral/Transforms/Passes.h"
#include "disc/abi/ral.h"
#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/ControlFlow/Transforms/StructuralTypeConversions.h"
#include "mlir/Dialect/Func/Transforms/FuncConversions.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::disc_ral {

#define GEN_PASS_DEF_LOWERTOLLVMPASS
#include "disc-ral/Transforms/Passes.h.inc"

namespace {

class HostTypeConverter : public LLVMTypeConverter {
public:
  explicit HostTypeConverter(MLIRContext *context)
      : LLVMTypeConverter(context) {
    addConversion([](ContextType type) -> Type {
      return LLVM::LLVMPointerType::get(type.getContext());
    });
    addConversion([](BaseMemRefType type, SmallVectorImpl<Type> &types) {
      auto ranked = dyn_cast<MemRefType>(type);
      if (!ranked || !ranked.getLayout().isIdentity())
        return failure();
      Buffer::getFlatTypes(ranked, types);
      return success();
    });
  }
};

struct LowerToLlvmPass : impl::LowerToLlvmPassBase<LowerToLlvmPass> {
  void runOnOperation() override;
};

} // namespace

/// The patterns find the context as the function's first argument, and leave a
/// function early from blocks that must be its own.
static LogicalResult verifyHostCode(ModuleOp module) {
  WalkResult result = module.walk([](Operation *op) -> WalkResult {
    if (isa_and_present<lmhlo::LmhloDialect>(op->getDialect()))
      return op->emitOpError("has no kernel; a backend makes one for each "
                             "fusion, so start with --lhlo-legalize-to-hlo, "
                             "and let --mhlo-fusion put each op in one");
    if (!isa_and_present<RalDialect>(op->getDialect()) &&
        !isa<memref::LoadOp>(op))
      return success();
    if (!isa<func::FuncOp>(op->getParentOp()))
      return op->emitOpError("must be directly in a function; run "
                             "--convert-scf-to-cf first");
    return success(getExecutionContextOrError(op) != nullptr);
  });
  return failure(result.wasInterrupted());
}

static LogicalResult convertHostCode(ModuleOp module, HostModuleState &state) {
  MLIRContext *context = module.getContext();
  HostTypeConverter converter(context);
  ConversionTarget target(*context);
  target.addLegalDialect<LLVM::LLVMDialect>();
  target.addLegalOp<ModuleOp, UnrealizedConversionCastOp>();
  target.addDynamicallyLegalOp<func::FuncOp>([&](func::FuncOp op) {
    return converter.isSignatureLegal(op.getFunctionType());
  });
  target.addDynamicallyLegalOp<func::CallOp, func::ReturnOp>(
      [&](Operation *op) { return converter.isLegal(op); });

  RewritePatternSet patterns(context);
  populateHostPatterns(converter, state, patterns);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  populateFunctionOpInterfaceTypeConversionPattern<func::FuncOp>(patterns,
                                                                 converter);
  populateCallOpTypeConversionPattern(patterns, converter);
  populateReturnOpTypeConversionPattern(patterns, converter);
  cf::populateCFStructuralTypeConversionsAndLegality(converter, patterns,
                                                     target);
  return applyFullConversion(module, target, std::move(patterns));
}

static void takeKernelBinary(ModuleOp module) {
  Operation *kernels = module.lookupSymbol(kKernelModuleName);
  if (!kernels || !kernels->hasTrait<OpTrait::SymbolTable>())
    return;
  if (Attribute binary = kernels->getAttr(kBinaryAttrName))
    module->setAttr(kBinaryAttrName, binary);
  kernels->erase();
}

/// Exports the entries under the ABI's names, and nothing else.
static void exportEntries(ModuleOp module) {
  auto internal =
      LLVM::LinkageAttr::get(module.getContext(), LLVM::Linkage::Internal);
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function->removeAttr(kEntryAttrName))
      function.setName(DISC_RAL_MAIN_SYMBOL);
    else if (function->removeAttr(kInitializerAttrName))
      function.setName(DISC_RAL_INIT_SYMBOL);
    else if (!function.isExternal())
      function->setAttr("llvm.linkage", internal);
  }
}

void LowerToLlvmPass::runOnOperation() {
  ModuleOp module = getOperation();
  takeKernelBinary(module);
  HostModuleState state;
  if (failed(verifyHostCode(module)) || failed(convertHostCode(module, state)))
    return signalPassFailure();
  if (!state.kernels.empty() && !module->hasAttr(kBinaryAttrName)) {
    emitError(module.getLoc())
        << "kernels are launched, but @" << kKernelModuleName << " has no "
        << kBinaryAttrName;
    return signalPassFailure();
  }
  module->setAttr(kKernelNamesAttrName,
                  ArrayAttr::get(&getContext(), llvm::to_vector_of<Attribute>(
                                                    state.kernels.keys())));
  if (!state.calls.empty())
    module->setAttr(
        kCallsAttrName,
        ArrayAttr::get(&getContext(), llvm::to_vector(state.calls.keys())));
  if (!state.sites.empty())
    module->setAttr(
        kSitesAttrName,
        ArrayAttr::get(&getContext(), llvm::to_vector(state.sites.keys())));
  exportEntries(module);
}

} // namespace mlir::disc_ral
