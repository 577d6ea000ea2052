#include "Raiser.h"

#include "mlir-hlo/Dialect/lmhlo/BufferBodies.h"
#include "mlir-hlo/Dialect/mhlo/ControlFlow.h"
#include "mlir-hlo/Raise/Passes.h"
#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_LHLOLEGALIZETOHLOPASS
#include "mlir-hlo/Raise/Passes.h.inc"

static bool hasBuffers(func::FuncOp function) {
  return function
      ->walk([](Operation *op) {
        return touchesBuffers(op) ? WalkResult::interrupt()
                                  : WalkResult::advance();
      })
      .wasInterrupted();
}

static DenseSet<StringRef> findCallees(ModuleOp module) {
  DenseSet<StringRef> callees;
  module.walk([&](Operation *op) {
    if (isa<func::CallOp, mhlo::CompositeOp, mhlo::CustomCallOp>(op))
      op->getAttrDictionary().walk(
          [&](FlatSymbolRefAttr name) { callees.insert(name.getValue()); });
  });
  return callees;
}

/// Whether `function` has symbols, as `--mhlo-fusion` gives them, and yet needs
/// import: it is inlined, or more than fusions compute its tensors.
static bool isPartlyImported(func::FuncOp function,
                             const DenseSet<StringRef> &callees) {
  if (function.isExternal() || !hasSymbols(function.front()))
    return false;
  auto isUnfused = [](Operation *op) {
    return !isa<mhlo::ConstantOp, mhlo::FusionOp, mhlo::LibraryCallOp,
                mhlo::ShapeCastOp, scf::ForOp, scf::IfOp, scf::WhileOp>(op) &&
           llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>);
  };
  SmallVector<Operation *> ops = getOpsThroughControlFlow(function.front());
  return callees.contains(function.getName()) ||
         llvm::any_of(ops, llvm::IsaPred<func::CallOp, mhlo::CompositeOp,
                                         shape::AssumingOp>) ||
         (llvm::any_of(ops, llvm::IsaPred<mhlo::FusionOp>) &&
          llvm::any_of(ops, isUnfused));
}

static LogicalResult lowerAffine(func::FuncOp function) {
  MLIRContext *context = function.getContext();
  RewritePatternSet patterns(context);
  populateAffineToStdConversionPatterns(patterns);
  ConversionTarget target(*context);
  target.markUnknownOpDynamicallyLegal([](Operation *op) {
    return op->getName().getDialectNamespace() != "affine";
  });
  return applyPartialConversion(function, target, std::move(patterns));
}

/// A choice between buffers is a junction like any other.
static void expandSelect(arith::SelectOp select) {
  if (!touchesBuffers(select))
    return;
  auto yield = [](Value buffer) {
    return [=](OpBuilder &builder, Location loc) {
      scf::YieldOp::create(builder, loc, buffer);
    };
  };
  IRRewriter(select).replaceOpWithNewOp<scf::IfOp>(
      select, select.getCondition(), yield(select.getTrueValue()),
      yield(select.getFalseValue()));
}

/// All that depends on `value`, in the order of the program. It stops at
/// terminators.
static SetVector<Operation *> getDependents(Value value) {
  SetVector<Operation *> users(value.user_begin(), value.user_end());
  for (size_t next = 0; next < users.size(); ++next)
    users.insert_range(users[next]->getUsers());
  return topologicalSort(users);
}

/// Upstream keeps state that serves only to compute its own next value.
static LogicalResult breakDeadCycle(scf::ForOp loop,
                                    PatternRewriter &rewriter) {
  for (BlockArgument state : loop.getRegionIterArgs()) {
    OpOperand *next = loop.getTiedLoopYieldedValue(state);
    if (!loop.getTiedLoopResult(state).use_empty() || state.use_empty())
      continue;
    auto staysInCycle = [&](OpOperand &use) {
      Operation *user = use.getOwner();
      return &use == next ||
             (user->getNumRegions() == 0 && wouldOpBeTriviallyDead(user));
    };
    auto isInCycle = [&](Operation *op) {
      return llvm::all_of(op->getUses(), staysInCycle);
    };
    if (llvm::all_of(state.getUses(), staysInCycle) &&
        llvm::all_of(getDependents(state), isInCycle)) {
      rewriter.replaceAllUsesWith(state, loop.getTiedLoopInit(state)->get());
      return success();
    }
  }
  return rewriter.notifyMatchFailure(loop, "all its state is read");
}

/// Removes what nothing reads: masks, old contents, and the flags of ownership.
static LogicalResult removeDeadValues(func::FuncOp function) {
  RewritePatternSet patterns(function.getContext());
  for (StringRef name :
       {scf::ForOp::getOperationName(), scf::IfOp::getOperationName(),
        scf::IndexSwitchOp::getOperationName(),
        scf::WhileOp::getOperationName()})
    populateRegionBranchOpInterfaceCanonicalizationPatterns(patterns, name);
  patterns.add(breakDeadCycle);
  // Merging constants would move those of a reducer out of its body.
  (void)applyPatternsGreedily(function, std::move(patterns),
                              GreedyRewriteConfig().enableConstantCSE(false));
  WalkResult walk = function.walk([](Operation *op) -> WalkResult {
    if (!isUnknownIndex(op))
      return success();
    return emitError(op->getLoc(), "the results may not depend on the address "
                                   "of a buffer, or on strides that its type "
                                   "leaves open");
  });
  return failure(walk.wasInterrupted());
}

/// Lets the function do without `argument`, if only assertions need it, and
/// only for its extents. Those are then the extents of `output`, its last
/// contents.
static bool dropArgument(BlockArgument argument, Value output) {
  if (!llvm::all_of(argument.getUsers(), llvm::IsaPred<tensor::DimOp>))
    return false;
  Block *body = argument.getOwner();
  auto isFit = [&](Operation *op) {
    auto number = op->getAttrOfType<IntegerAttr>(kFitsArgumentAttrName);
    return number && number.getInt() == argument.getArgNumber();
  };
  SetVector<Operation *> users = getDependents(argument);
  for (Operation *op : users) {
    bool isAssertion = isa<mhlo::CustomCallOp>(op) && op->getNumResults() == 0;
    if (op->hasTrait<OpTrait::IsTerminator>() || op->getNumRegions() != 0 ||
        (isAssertion ? !isFit(op) && op->getBlock() != body
                     : !isMemoryEffectFree(op)))
      return false;
  }

  Operation *position = body->getTerminator();
  for (Operation *op : llvm::reverse(users)) {
    if (isFit(op) || isOpTriviallyDead(op)) {
      op->erase();
    } else {
      op->moveBefore(position);
      position = op;
    }
  }
  argument.replaceAllUsesWith(output);
  return true;
}

namespace {
/// The new body of a function.
struct Raising {
  LogicalResult finish();

  func::FuncOp function;
  std::unique_ptr<Block> body = std::make_unique<Block>();
  SmallVector<unsigned> written = {};
};
} // namespace

LogicalResult Raising::finish() {
  function.eraseBody();
  function.getBody().push_back(body.release());
  Operation *end = function.front().getTerminator();
  SmallVector<DictionaryAttr> resultAttrs;
  function.getAllResultAttrs(resultAttrs);
  resultAttrs.resize(end->getNumOperands(),
                     DictionaryAttr::get(function.getContext()));
  function.setFunctionType(FunctionType::get(
      function.getContext(), function.front().getArgumentTypes(),
      end->getOperandTypes()));
  function.setAllResultAttrs(resultAttrs);
  if (failed(removeDeadValues(function)))
    return failure();

  BitVector dropped(function.getNumArguments());
  for (auto [number, output] :
       llvm::zip_equal(written, end->getOperands().take_back(written.size())))
    dropped[number] = output != function.getArgument(number) &&
                      dropArgument(function.getArgument(number), output);
  function.walk([](mhlo::CustomCallOp op) {
    op->removeDiscardableAttr(kFitsArgumentAttrName);
  });
  return failure(failed(function.eraseArguments(dropped)) ||
                 failed(removeDeadValues(function)));
}

static LogicalResult raiseModule(ModuleOp module) {
  DenseSet<StringRef> callees = findCallees(module);
  auto functions = llvm::filter_to_vector(
      llvm::to_vector(module.getOps<func::FuncOp>()), [&](func::FuncOp each) {
        return hasBuffers(each) || isPartlyImported(each, callees);
      });
  if (functions.empty())
    return success();
  lmhlo::moveAllBodiesToTensors(module);
  SymbolTable symbols(module);
  SmallVector<func::FuncOp> inlined;
  SmallVector<Raising> raisings;
  for (func::FuncOp function : functions) {
    if (failed(lowerAffine(function)))
      return failure();
    function.walk(expandSelect);
    if (function.isPrivate() && passesBuffers(function) &&
        !function.symbolKnownUseEmpty(module))
      inlined.push_back(function);
    else
      raisings.push_back({function});
  }

  // A call is inlined from the old body, so none goes before all are raised.
  for (auto &[function, body, written] : raisings)
    if (failed(Raiser(function, symbols).run(*body, written)))
      return failure();
  for (Raising &raising : raisings)
    if (failed(raising.finish()))
      return failure();
  for (func::FuncOp function : inlined)
    function.erase();
  for (auto global :
       llvm::make_early_inc_range(module.getOps<memref::GlobalOp>()))
    if (global.symbolKnownUseEmpty(module))
      global.erase();
  return success();
}

namespace {
struct LhloLegalizeToHloPass
    : impl::LhloLegalizeToHloPassBase<LhloLegalizeToHloPass> {
  void runOnOperation() override {
    auto raise = [](ModuleOp module) {
      return WalkResult(raiseModule(module));
    };
    if (getOperation().walk(raise).wasInterrupted())
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
