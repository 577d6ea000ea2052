#include "Stretches.h"
#include "mlir-hlo/Analysis/JoinTypes.h"
#include "mlir-hlo/Dialect/mhlo/ControlFlow.h"
#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Import/Passes.h"
#include "mlir-hlo/Import/Tuples.h"
#include "mlir-hlo/Transforms/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_CONTROLFLOWTOSCFPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

static Value read(OpBuilder &builder, Value scalar) {
  return tensor::ExtractOp::create(builder, scalar.getLoc(), scalar,
                                   ValueRange());
}

/// Moves the ops of `region` to the end of `block`, and yields what it returns.
static scf::YieldOp moveBody(RewriterBase &rewriter, Region &region,
                             Block *block, ValueRange arguments = {}) {
  rewriter.mergeBlocks(&region.front(), block, arguments);
  Operation *end = block->getTerminator();
  rewriter.setInsertionPoint(end);
  return rewriter.replaceOpWithNewOp<scf::YieldOp>(end, end->getOperands());
}

//===----------------------------------------------------------------------===//
// Branches
//===----------------------------------------------------------------------===//

/// Runs the first of `branches` whose condition holds, and else the last.
static SmallVector<Value> emitChain(RewriterBase &rewriter, Operation *op,
                                    MutableArrayRef<Region> branches,
                                    ValueRange conditions) {
  if (conditions.empty()) {
    Block &last = branches.front().front();
    SmallVector<Value> results = last.getTerminator()->getOperands();
    rewriter.eraseOp(last.getTerminator());
    rewriter.inlineBlockBefore(&last, rewriter.getInsertionBlock(),
                               rewriter.getInsertionPoint());
    return results;
  }
  auto choice = scf::IfOp::create(rewriter, op->getLoc(), op->getResultTypes(),
                                  conditions.front(), /*addThenBlock=*/true,
                                  /*addElseBlock=*/true);
  choice->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  moveBody(rewriter, branches.front(), choice.thenBlock());
  rewriter.setInsertionPointToEnd(choice.elseBlock());
  SmallVector<Value> others =
      emitChain(rewriter, op, branches.drop_front(), conditions.drop_front());
  rewriter.setInsertionPointToEnd(choice.elseBlock());
  scf::YieldOp::create(rewriter, op->getLoc(), others);
  return choice.getResults();
}

static void convertBranches(Operation *op) {
  IRRewriter rewriter(op);
  Value selector = read(rewriter, op->getOperand(0));
  SmallVector<Value> conditions;
  if (isa<mhlo::IfOp>(op))
    conditions.push_back(selector);
  while (conditions.size() + 1 < op->getNumRegions())
    conditions.push_back(arith::CmpIOp::create(
        rewriter, op->getLoc(), arith::CmpIPredicate::eq, selector,
        arith::ConstantIntOp::create(rewriter, op->getLoc(),
                                     std::ssize(conditions), 32)));
  rewriter.replaceOp(op, emitChain(rewriter, op, op->getRegions(), conditions));
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

static void convertToWhile(mhlo::WhileOp loop) {
  IRRewriter rewriter(loop);
  auto result = scf::WhileOp::create(rewriter, loop.getLoc(),
                                     loop.getResultTypes(), loop.getInits());
  result->setDiscardableAttrs(loop->getDiscardableAttrDictionary());
  result.getBefore().takeBody(loop.getCond());
  result.getAfter().takeBody(loop.getBody());
  Operation *test = result.getBeforeBody()->getTerminator();
  rewriter.setInsertionPoint(test);
  rewriter.replaceOpWithNewOp<scf::ConditionOp>(
      test, read(rewriter, test->getOperand(0)), result.getBeforeArguments());
  Operation *next = result.getAfterBody()->getTerminator();
  rewriter.setInsertionPoint(next);
  rewriter.replaceOpWithNewOp<scf::YieldOp>(next, next->getOperands());
  rewriter.replaceOp(loop, result);
}

namespace {
/// A value of the state that goes up by 1 while it is below a limit. So it
/// cannot wrap.
struct Counter {
  unsigned position;
  Value limit;
  mhlo::CompareOp test;
};
} // namespace

static bool isIncrement(Value next, Value current) {
  auto add = next.getDefiningOp<mhlo::AddOp>();
  return add &&
         ((add.getLhs() == current && matchPattern(add.getRhs(), m_One())) ||
          (add.getRhs() == current && matchPattern(add.getLhs(), m_One())));
}

/// A check that has passed once passes again, so it does not count.
static WalkResult checkHasNoEffect(Operation *op) {
  return success(isa<mhlo::RequireOp, mhlo::SymbolOp>(op) ||
                 op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
                 isMemoryEffectFree(op));
}

static std::optional<Counter> findCounter(mhlo::WhileOp loop) {
  Block &cond = loop.getCond().front();
  auto test =
      cond.getTerminator()->getOperand(0).getDefiningOp<mhlo::CompareOp>();
  if (!test || test->getBlock() != &cond || !test->hasOneUse())
    return std::nullopt;
  Value value = test.getLhs();
  Value limit = test.getRhs();
  if (test.getComparisonDirection() == mhlo::ComparisonDirection::GT)
    std::swap(value, limit);
  else if (test.getComparisonDirection() != mhlo::ComparisonDirection::LT)
    return std::nullopt;

  auto counter = dyn_cast<BlockArgument>(value);
  Type element = getElementTypeOrSelf(value);
  auto isOnlyTested = [&](Value state) {
    return state == counter ? state.hasOneUse() : state.use_empty();
  };
  if (!counter || counter.getOwner() != &cond || !element.isSignlessInteger() ||
      element.isInteger(1) || !llvm::all_of(cond.getArguments(), isOnlyTested))
    return std::nullopt;
  // The rest of the condition will run only once.
  if (cond.walk(checkHasNoEffect).wasInterrupted())
    return std::nullopt;
  unsigned position = counter.getArgNumber();
  Block &body = loop.getBody().front();
  if (!isIncrement(body.getTerminator()->getOperand(position),
                   body.getArgument(position)))
    return std::nullopt;
  return Counter{position, limit, test};
}

/// The counter as data, from the number of the iteration. That becomes
/// `symbol`, if there is one.
static Value emitCounter(RewriterBase &rewriter, scf::ForOp loop, Value first,
                         std::optional<unsigned> symbol) {
  ImplicitLocOpBuilder builder(loop.getLoc(), rewriter);
  builder.setInsertionPointToEnd(loop.getBody());
  if (!symbol) {
    Value counter = arith::IndexCastOp::create(
        builder, getElementTypeOrSelf(first), loop.getInductionVar());
    return tensor::FromElementsOp::create(builder, first.getType(), counter);
  }
  mhlo::SymbolOp::create(builder,
                         builder.createOrFold<arith::SubIOp>(
                             loop.getInductionVar(), loop.getLowerBound()),
                         *symbol, /*is_signed=*/false);
  Value number =
      mhlo::SizesOp::create(builder, first.getType(), Expr::symbol(*symbol));
  if (matchPattern(first, m_Zero()))
    return number;
  return mhlo::AddOp::create(builder, first.getType(), first, number);
}

static void convertToFor(mhlo::WhileOp loop, Counter counter,
                         std::optional<unsigned> symbol) {
  // The rest of the condition reads no state, and runs at least once.
  IRRewriter rewriter(loop);
  Block &cond = loop.getCond().front();
  for (Operation &op : llvm::make_early_inc_range(cond.without_terminator()))
    if (&op != counter.test)
      op.moveBefore(loop);

  Location loc = loop.getLoc();
  auto readIndex = [&](Value scalar) {
    return rewriter.createOrFold<arith::IndexCastOp>(
        loc, rewriter.getIndexType(),
        rewriter.createOrFold<tensor::ExtractOp>(loc, scalar, ValueRange()));
  };
  SmallVector<Value> inits = loop.getInits();
  Value first = inits[counter.position];
  inits.erase(inits.begin() + counter.position);
  Value begin = readIndex(first);
  Value end = readIndex(counter.limit);
  auto result = scf::ForOp::create(
      rewriter, loc, begin, end,
      arith::ConstantIndexOp::create(rewriter, loc, 1), inits,
      [](OpBuilder &, Location, Value, ValueRange) {});
  result->setDiscardableAttrs(loop->getDiscardableAttrDictionary());

  auto withCounter = [&](ValueRange others, Value value) {
    SmallVector<Value> state = others;
    state.insert(state.begin() + counter.position, value);
    return state;
  };
  Value last =
      mhlo::MaxOp::create(rewriter, loc, first.getType(), first, counter.limit);
  moveBody(rewriter, loop.getBody(), result.getBody(),
           withCounter(result.getRegionIterArgs(),
                       emitCounter(rewriter, result, first, symbol)))
      ->eraseOperand(counter.position);
  rewriter.replaceOp(loop, withCounter(result.getResults(), last));
}

//===----------------------------------------------------------------------===//
// The pass
//===----------------------------------------------------------------------===//

/// Gives one type to `sent` and `received`, which are one value on either side
/// of the borders of regions, as `scf` needs.
static void unifyTypes(ArrayRef<OpOperand *> sent, ArrayRef<Value> received) {
  SmallVector<Value> values(received);
  for (OpOperand *use : sent)
    values.push_back(use->get());
  Type type = joinTypes(ValueRange(values).getTypes());
  OpBuilder builder(type.getContext());
  for (OpOperand *use : sent)
    if (Value value = use->get(); value.getType() != type) {
      builder.setInsertionPoint(use->getOwner());
      use->set(tensor::CastOp::create(builder, value.getLoc(), type, value));
    }
  for (Value value : received)
    if (Type declared = value.getType(); declared != type) {
      value.setType(type);
      if (value.use_empty())
        continue;
      builder.setInsertionPointAfterValue(value);
      auto cast =
          tensor::CastOp::create(builder, value.getLoc(), declared, value);
      value.replaceAllUsesExcept(cast, cast);
    }
}

static void unifyTypes(Operation *op) {
  auto loop = dyn_cast<mhlo::WhileOp>(op);
  for (OpResult result : op->getResults()) {
    unsigned position = result.getResultNumber();
    SmallVector<OpOperand *> sent;
    SmallVector<Value> received = {result};
    for (Region &region : op->getRegions()) {
      if (loop)
        received.push_back(region.getArgument(position));
      bool isCondition = loop && &region == &loop.getCond();
      sent.push_back(&(isCondition ? op : region.front().getTerminator())
                          ->getOpOperand(position));
    }
    unifyTypes(sent, received);
  }
}

/// Inner ones come first. Those in the body of a reducer, say, are arithmetic.
static void findControlFlow(Operation *parent,
                            SmallVectorImpl<Operation *> &found) {
  for (Region &region : parent->getRegions())
    for (Operation &op : region.getOps()) {
      if (holdsProgram(&op))
        findControlFlow(&op, found);
      if (isa<mhlo::CaseOp, mhlo::IfOp, mhlo::WhileOp>(op))
        found.push_back(&op);
    }
}

namespace {
struct ControlFlowToScfPass
    : impl::ControlFlowToScfPassBase<ControlFlowToScfPass> {
  using Base::Base;

  void runOnOperation() override {
    func::FuncOp function = getOperation();
    bool usesSymbols =
        imported || (!function.isExternal() && hasSymbols(function.front()));
    flattenControlFlowTuples(function);
    if (!usesSymbols && failed(forwardInvariants(function)))
      return signalPassFailure();
    unsigned nextSymbol = getFreeSymbol(function);
    SmallVector<Operation *> ops;
    findControlFlow(function, ops);
    for (Operation *op : ops) {
      unifyTypes(op);
      auto loop = dyn_cast<mhlo::WhileOp>(op);
      if (!loop)
        convertBranches(op);
      else if (std::optional<Counter> counter = findCounter(loop))
        convertToFor(loop, *counter,
                     usesSymbols ? std::optional(nextSymbol++) : std::nullopt);
      else
        convertToWhile(loop);
    }
  }

  /// The limit of a counted loop is often passed as state.
  LogicalResult forwardInvariants(func::FuncOp function) {
    OpPassManager pm(func::FuncOp::getOperationName());
    pm.addPass(createForwardInvariantsPass());
    return runPipeline(pm, function);
  }
};
} // namespace

} // namespace mlir::hlo
