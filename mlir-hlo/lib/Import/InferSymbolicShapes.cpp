#include "ShapeAnalysis.h"

#include "mlir-hlo/Dialect/mhlo/ControlFlow.h"
#include "mlir-hlo/Import/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_INFERSYMBOLICSHAPESPASS
#include "mlir-hlo/Import/ImportPasses.h.inc"

using namespace mhlo;

static LogicalResult checkSignature(func::FuncOp function) {
  for (Type type : llvm::concat<const Type>(function.getArgumentTypes(),
                                            function.getResultTypes()))
    if (!isSupportedTensor(type))
      return emitError(function.getLoc())
             << "the type " << type << " is not supported";
  if (!function.getBody().hasOneBlock())
    return emitError(function.getLoc(), "a function must be a single block");
  return success();
}

/// Moves the assertions, and what they depend on, ahead of all else. The
/// program's own message then wins over an inferred one for the same fact.
static void hoistAssertions(Block &body) {
  DenseSet<Value> needed;
  SmallVector<Operation *> hoisted;
  for (Operation &op : llvm::reverse(body)) {
    if (isControlFlow(&op))
      for (Region &region : op.getRegions())
        for (Block &block : region)
          hoistAssertions(block);
    if (isa<CustomCallOp>(op) ||
        llvm::any_of(op.getResults(),
                     [&](Value result) { return needed.contains(result); })) {
      op.walk(
          [&](Operation *user) { needed.insert_range(user->getOperands()); });
      hoisted.push_back(&op);
    }
  }
  for (Operation *op : hoisted)
    op->moveBefore(&body, body.begin());
}

/// Checks what later passes rely on. The analysis ensures it only for the ops
/// that it saw: not those in bodies, or in a function that came with symbols.
static LogicalResult checkShapes(func::FuncOp function) {
  DenseSet<unsigned> defined;
  auto isKnown = [&](Type type) {
    bool isDefined = hasShape(type);
    for (const Expr &extent : isDefined ? getShape(type) : Shape())
      extent.walkSymbols(
          [&](unsigned id) { isDefined &= defined.contains(id); });
    return isDefined;
  };
  WalkResult walk = function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto symbol = dyn_cast<SymbolOp>(op))
      defined.insert(symbol.getId());
    if (isa<CompositeOp, CustomCallOp, DotOp, DynamicBroadcastInDimOp,
            DynamicConvOp, DynamicGatherOp, DynamicIotaOp, DynamicPadOp,
            DynamicReduceWindowOp, DynamicReshapeOp, GetDimensionSizeOp,
            RealDynamicSliceOp>(op))
      return WalkResult(
          op->emitOpError("is not supported here: in the body of an op, or in "
                          "a function that has symbols already"));
    if (isControlFlow(op) && op->getParentOp() != function &&
        !isControlFlow(op->getParentOp()))
      return WalkResult(op->emitOpError("is not supported in the body of ")
                        << op->getParentOp()->getName());
    if (isa<LibraryCallOp, ShapeRuleOpInterface>(op) &&
        !(llvm::all_of(op->getOperandTypes(), isKnown) &&
          llvm::all_of(op->getResultTypes(), isKnown)))
      return WalkResult(op->emitOpError("has a shape that is not known here"));
    return isa<FusionOp>(op) ? WalkResult::skip() : WalkResult::advance();
  });
  return failure(walk.wasInterrupted());
}

/// The solver numbers the symbols, so the program may not use any yet.
static LogicalResult checkHasNoSymbols(func::FuncOp function) {
  bool found = false;
  substituteSymbols(function, [&](unsigned id) {
    found = true;
    return Expr::symbol(id);
  });
  if (found)
    return emitError(function.getLoc(), "a symbol is used but not defined");
  return success();
}

static LogicalResult analyzeAndMaterialize(func::FuncOp function) {
  while (true) {
    ShapeAnalysis analysis(function.front());
    std::vector<Diagnostic> errors;
    LogicalResult analyzed = failure();
    holdErrors(function.getContext(), errors,
               [&] { analyzed = analysis.run(); });
    if (succeeded(analyzed))
      return materializeShapes(function.front(), analysis);
    Operation *wrong = analysis.getContradiction();
    Block *doomed = wrong ? findSkippableBlock(wrong) : nullptr;
    if (!doomed) {
      for (Diagnostic &error : errors)
        function.getContext()->getDiagEngine().emit(std::move(error));
      return failure();
    }
    std::string message = errors.front().str();
    emitWarning(wrong->getLoc()) << message << "; a call fails if it gets here";
    replaceByFailure(*doomed, wrong->getLoc(), message);
  }
}

static LogicalResult inferShapes(func::FuncOp function) {
  if (failed(checkSignature(function)))
    return failure();
  if (!hasSymbols(function.front())) {
    hoistAssertions(function.front());
    if (failed(checkHasNoSymbols(function)) ||
        failed(analyzeAndMaterialize(function)))
      return failure();
  }
  return checkShapes(function);
}

namespace {
struct InferSymbolicShapes
    : impl::InferSymbolicShapesPassBase<InferSymbolicShapes> {
  void runOnOperation() override {
    if (failed(inferShapes(getOperation())))
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
