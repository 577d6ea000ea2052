// Each lmhlo op is restated as a function on tensors, which is lowered in its
// place and then thrown away. A lone op is so a fusion of one.

#include "BodyLowering.h"
#include "Leftovers.h"
#include "mlir-hlo/Decompose/Passes.h"
#include "mlir-hlo/Dialect/lmhlo/BufferBodies.h"
#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"
#include "mlir-hlo/Import/Passes.h"
#include "mlir-hlo/Linalg/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_LEGALIZETOLINALGPASS
#include "mlir-hlo/Linalg/Passes.h.inc"

/// Replaces the ops that are short for others.
static OpPassManager getDecompositions() {
  OpPassManager pm(func::FuncOp::getOperationName());
  pm.addPass(createDecomposeShorthandsPass());
  pm.addPass(createDecomposeBodiesPass());
  pm.addPass(createNormalizePass());
  pm.addPass(createDecomposeBatchNormPass());
  pm.addPass(createDecomposeMapPass());
  pm.addPass(createDecomposeComplexPass());
  pm.addPass(createDecomposeBitcastPass());
  return pm;
}

/// Fills the body of `function` with what a twin or a fusion computes.
static void restate(Operation *op, func::FuncOp function) {
  IRRewriter rewriter(op);
  Region &body = function.getBody();
  if (auto twin = dyn_cast<lmhlo::TwinOpInterface>(op)) {
    rewriter.createBlock(&body);
    for (Type type : lmhlo::getTensorTypes(twin).getInputs()) {
      auto tensor = cast<RankedTensorType>(type);
      bool isShape = tensor.getElementType().isIndex();
      body.addArgument(isShape ? tensor.clone(rewriter.getI64Type()) : tensor,
                       op->getLoc());
    }
    Operation *source =
        lmhlo::createTensorOp(rewriter, twin, body.getArguments());
    func::ReturnOp::create(rewriter, op->getLoc(), source->getResults());
  } else {
    body.takeBody(op->getRegion(0));
    Operation *end = &body.front().back();
    rewriter.setInsertionPoint(end);
    rewriter.replaceOpWithNewOp<func::ReturnOp>(end, end->getOperands());
  }
  function.setType(rewriter.getFunctionType(
      body.getArgumentTypes(), body.front().back().getOperandTypes()));
}

/// Numbers the symbols of `function` from 0, and gives their values. Those of a
/// twin are the symbols of the function that it is in.
static FailureOr<SmallVector<Value>> collectSymbols(Operation *op,
                                                    func::FuncOp function) {
  SetVector<unsigned> used;
  substituteSymbols(function, [&](unsigned symbol) {
    used.insert(symbol);
    return Expr::symbol(llvm::find(used, symbol) - used.begin());
  });
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  auto fusion = dyn_cast<lmhlo::FusionOp>(op);
  SmallVector<Value> values;
  for (unsigned symbol : used) {
    if (fusion && symbol >= fusion.getSymbols().size())
      return op->emitOpError("has no value for the symbol s") << symbol;
    values.push_back(
        fusion ? fusion.getSymbols()[symbol]
               : Value(mhlo::ExtentOp::create(builder, Expr::symbol(symbol))));
  }
  return values;
}

/// Erases what nothing needs of the ops after `start` and before `end`.
static void eraseUnused(Operation *start, Operation *end) {
  auto erase = [](Operation *op) {
    if (isOpTriviallyDead(op))
      op->erase();
  };
  for (Operation *op = end->getPrevNode(); op != start;)
    std::exchange(op, op->getPrevNode())
        ->walk<WalkOrder::PostOrder, ReverseIterator>(erase);
}

static LogicalResult checkOperands(Operation *op) {
  if (llvm::any_of(op->getOperandTypes(), [](Type type) {
        return isa<ComplexType>(getElementTypeOrSelf(type));
      }))
    return op->emitOpError("has no lowering to linalg for complex numbers; "
                           "--mhlo-import decomposes them");
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(op->getRegions(), captured);
  if (!captured.empty())
    return op->emitOpError("has no lowering to linalg, as its body uses a "
                           "value from outside");
  return success();
}

namespace {
class LegalizeToLinalgPass
    : public impl::LegalizeToLinalgPassBase<LegalizeToLinalgPass> {
public:
  void getDependentDialects(DialectRegistry &registry) const override {
    LegalizeToLinalgPassBase::getDependentDialects(registry);
    decompositions.getDependentDialects(registry);
  }
  void runOnOperation() override;

private:
  LogicalResult decompose(Operation *op, func::FuncOp function);
  template <typename Op>
  LogicalResult lower(Op op, SymbolTableCollection &tables);

  OpPassManager decompositions = getDecompositions();
};
} // namespace

/// Leaves only supported ops in `function`, or says what keeps `op` from it.
LogicalResult LegalizeToLinalgPass::decompose(Operation *op,
                                              func::FuncOp function) {
  if (findUnsupportedOp(function.front()) &&
      failed(runPipeline(decompositions, function)))
    return failure();
  Operation *cause = findUnsupportedOp(function.front());
  if (!cause)
    return success();
  InFlightDiagnostic error = op->emitOpError("has no lowering to linalg");
  if (cause->getName().stripDialect() != op->getName().stripDialect())
    error << ", as '" << cause->getName() << "' has none";
  return error;
}

template <typename Op>
LogicalResult LegalizeToLinalgPass::lower(Op op,
                                          SymbolTableCollection &tables) {
  if (failed(checkOperands(op)))
    return failure();
  ImplicitLocOpBuilder builder(op.getLoc(), getOperation().getBodyRegion());
  OwningOpRef function(func::FuncOp::create(builder, "restated",
                                            builder.getFunctionType({}, {})));
  restate(op, *function);
  Operation *start = op->getPrevNode();
  FailureOr<SmallVector<Value>> symbols = collectSymbols(op, *function);
  if (failed(symbols) || failed(decompose(op, *function)))
    return failure();

  builder.setInsertionPoint(op);
  SymbolTable &globals =
      tables.getSymbolTable(op->template getParentOfType<ModuleOp>());
  if (failed(BodyLowering(builder, function->front(), *symbols, globals)
                 .lower(op.getInputs(), op.getOutputs())))
    return failure();
  eraseUnused(start, op);
  op->erase();
  return success();
}

/// Linalg has no op that groups others.
static void inlineOpenFusion(lmhlo::FusionOp fusion) {
  IRRewriter rewriter(fusion);
  Block &body = fusion.getBody().front();
  rewriter.eraseOp(&body.back());
  rewriter.inlineBlockBefore(&body, fusion);
  rewriter.eraseOp(fusion);
}

/// No tensor of HLO could stand for the buffers of such a copy.
static bool copiesIndices(Operation *op) {
  return op->getName().getStringRef() == "lmhlo.copy" &&
         getElementTypeOrSelf(op->getOperand(0)).isIndex();
}

void LegalizeToLinalgPass::runOnOperation() {
  ModuleOp module = getOperation();
  lmhlo::moveAllBodiesToTensors(module);
  // The tables are made first, so that none has a restated function.
  SymbolTableCollection tables;
  module.walk([&](ModuleOp nested) { tables.getSymbolTable(nested); });
  WalkResult walk = module.walk([&](Operation *op) -> WalkResult {
    if (copiesIndices(op)) {
      IRRewriter(op).replaceOpWithNewOp<memref::CopyOp>(op, op->getOperand(0),
                                                        op->getOperand(1));
      return success();
    }
    if (auto twin = dyn_cast<lmhlo::TwinOpInterface>(op))
      return lower(twin, tables);
    auto fusion = dyn_cast<lmhlo::FusionOp>(op);
    if (fusion && !fusion.isOpen())
      return lower(fusion, tables);
    if (fusion)
      inlineOpenFusion(fusion);
    return success();
  });
  if (walk.wasInterrupted() || failed(removeLeftovers(module)))
    signalPassFailure();
}

} // namespace mlir::hlo
