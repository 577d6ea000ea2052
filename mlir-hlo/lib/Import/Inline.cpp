#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Import/Passes.h"
#include "mlir/Analysis/CallGraph.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Transforms/Inliner.h"
#include "mlir/Transforms/InliningUtils.h"
#include "llvm/ADT/SCCIterator.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_INLINEPASS
#include "mlir-hlo/Import/ImportPasses.h.inc"

static void lowerComposite(mhlo::CompositeOp op) {
  IRRewriter rewriter(op);
  bool isUnary = op.getNumOperands() == 1 &&
                 llvm::equal(op.getOperandTypes(), op.getResultTypes());
  if (op.getName() == "chlo.erf" && isUnary)
    rewriter.replaceOpWithNewOp<mhlo::ErfOp>(op, op.getOperand(0));
  else
    rewriter.replaceOpWithNewOp<func::CallOp>(
        op, op.getDecomposition(), op.getResultTypes(), op.getInputs());
}

/// JAX writes a window with dynamic sizes as a custom call that names its
/// reducer.
static WalkResult lowerWindowCall(mhlo::CustomCallOp call) {
  if (call.getCallTargetName() != "stablehlo.dynamic_reduce_window")
    return WalkResult::advance();
  auto names = call->getAttrOfType<ArrayAttr>("called_computations");
  auto name = names && names.size() == 1 ? dyn_cast<FlatSymbolRefAttr>(names[0])
                                         : nullptr;
  auto reducer =
      name ? SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(call, name)
           : nullptr;
  if (!reducer || call.getNumOperands() != 2 * call.getNumResults() + 5)
    return emitError(call.getLoc(),
                     "a dynamic_reduce_window needs one function in "
                     "called_computations, an input and an initial value for "
                     "each result, and five operands that give the window");

  IRRewriter rewriter(call);
  auto op = rewriter.replaceOpWithNewOp<mhlo::DynamicReduceWindowOp>(
      call, call.getResultTypes(), call.getInputs());
  Block *body = rewriter.createBlock(&op.getBody());
  for (Type type : reducer.getArgumentTypes())
    body->addArgument(type, op.getLoc());
  mhlo::ReturnOp::create(
      rewriter, op.getLoc(),
      func::CallOp::create(rewriter, op.getLoc(), reducer, body->getArguments())
          .getResults());
  return verify(op);
}

/// JAX ends some functions, such as reducers, with `stablehlo.return`.
static WalkResult lowerReturn(mhlo::ReturnOp op) {
  auto function = dyn_cast<func::FuncOp>(op->getParentOp());
  if (!function)
    return WalkResult::advance();
  if (!llvm::equal(op.getOperandTypes(), function.getResultTypes()))
    return op.emitOpError("needs the result types of its function");
  IRRewriter(op).replaceOpWithNewOp<func::ReturnOp>(op, op.getOperands());
  return WalkResult::advance();
}

static LogicalResult inlineCalls(Region &body, SymbolTable &symbols) {
  InlinerInterface inliner(body.getContext());
  InlinerConfig config;
  SmallVector<func::CallOp> calls;
  body.walk([&](func::CallOp call) { calls.push_back(call); });
  // Inlining moves the ops after a call, and from the back those were just
  // made.
  for (func::CallOp call : llvm::reverse(calls)) {
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    if (callee.isExternal())
      return call.emitError()
             << "the function '" << callee.getName() << "' has no body";
    if (!callee.getBody().hasOneBlock() ||
        failed(inlineCall(inliner, config.getCloneCallback(), call, callee,
                          &callee.getBody())))
      return call.emitError() << "the function '" << callee.getName()
                              << "' holds ops that are not supported";
    call.erase();
  }
  return success();
}

/// Visits callees before their callers, so that each call is inlined once.
static LogicalResult inlineAll(ModuleOp module) {
  SymbolTable symbols(module);
  const CallGraph graph(module);
  for (auto scc = llvm::scc_begin(&graph); !scc.isAtEnd(); ++scc) {
    if (scc->front()->isExternal())
      continue;
    Region *body = scc->front()->getCallableRegion();
    auto function = dyn_cast<func::FuncOp>(body->getParentOp());
    if (!function || function->getParentOp() != module)
      continue;
    if (scc.hasCycle())
      return emitError(function.getLoc())
             << "the function '" << function.getName()
             << "' is recursive, which is not supported";
    if (failed(inlineCalls(*body, symbols)))
      return failure();
  }
  return success();
}

namespace {
struct Inline : impl::InlinePassBase<Inline> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    module.walk(lowerComposite);
    if (module.walk(lowerWindowCall).wasInterrupted() ||
        module.walk(lowerReturn).wasInterrupted() || failed(inlineAll(module)))
      return signalPassFailure();
    for (auto function :
         llvm::make_early_inc_range(module.getOps<func::FuncOp>()))
      if (!function.isPublic())
        function.erase();
  }
};
} // namespace

} // namespace mlir::hlo
