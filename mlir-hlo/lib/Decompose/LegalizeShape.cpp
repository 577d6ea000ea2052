#include "Translator.h"
#include "mlir-hlo/Decompose/Passes.h"
#include "mlir-hlo/Dialect/mhlo/ControlFlow.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_LEGALIZESHAPEPASS
#include "mlir-hlo/Decompose/Passes.h.inc"

static FunctionType translateSignature(FunctionType type) {
  return type.clone(llvm::map_to_vector(type.getInputs(), translateType),
                    llvm::map_to_vector(type.getResults(), translateType));
}

static bool isMixed(func::FuncOp function) {
  auto changes = [](FunctionType type) {
    return translateSignature(type) != type;
  };
  WalkResult walk = function.walk([&](Operation *op) {
    auto call = dyn_cast<func::CallOp>(op);
    return needsTranslation(op) || (call && changes(call.getCalleeType()))
               ? WalkResult::interrupt()
               : WalkResult::advance();
  });
  return walk.wasInterrupted() || changes(function.getFunctionType());
}

static LogicalResult translateBody(func::FuncOp function) {
  Region &body = function.getBody();
  if (!body.hasOneBlock())
    return emitError(function.getLoc(), "a function must be a single block");
  LogicalResult translated =
      Translator(function.getLoc()).copyBlock(body.front(), body);
  Block &unwanted = succeeded(translated) ? body.front() : body.back();
  unwanted.erase();
  if (succeeded(translated))
    eraseDeadOps(body.front());
  return translated;
}

static LogicalResult legalize(func::FuncOp function) {
  if (!function.isExternal() && failed(translateBody(function)))
    return failure();
  function.setType(translateSignature(function.getFunctionType()));
  return success();
}

namespace {
struct LegalizeShapePass : impl::LegalizeShapePassBase<LegalizeShapePass> {
  void runOnOperation() override {
    SmallVector<func::FuncOp> mixed;
    getOperation().walk<WalkOrder::PreOrder>([&](func::FuncOp function) {
      if (isMixed(function) &&
          (function.isExternal() || !hasSymbols(function.front())))
        mixed.push_back(function);
      return WalkResult::skip();
    });
    // That also saves a run of the verifier.
    if (mixed.empty())
      markAllAnalysesPreserved();
    for (func::FuncOp function : mixed)
      if (failed(legalize(function)))
        signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
