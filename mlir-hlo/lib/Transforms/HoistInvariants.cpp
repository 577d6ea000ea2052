// Upstream's code motion moves single ops that are safe anywhere. Here ops also
// depend on symbols and checks, which are no operands, and views are copied
// instead of moved, so that they still fuse into their users in the loop.

#include "FusionPlan.h"
#include "WeightAnalysis.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Dialect/mhlo/ControlFlow.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Transforms/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_HOISTINVARIANTSPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

/// There is taken to be memory for a tensor of this many elements.
constexpr int64_t kSmallTensor = 1 << 20;

static bool givesFacts(Operation *op) {
  return isa<mhlo::RequireOp, mhlo::SymbolOp>(op);
}

/// Whether running `op` again, on the same values, would change nothing.
static bool isRepeatable(Operation *op) {
  auto check = [](Operation *nested) {
    return WalkResult(success(givesFacts(nested) || isControlFlow(nested) ||
                              isMemoryEffectFree(nested)));
  };
  return !op->walk(check).wasInterrupted();
}

/// Whether it could do harm to run `op` for a loop of no iterations.
static bool mayFail(Operation *op, const Facts &facts) {
  if (!isFusible(op))
    return givesFacts(op) || isControlFlow(op) || isa<mhlo::LibraryCallOp>(op);
  Expr count = getElementCount(op->getResult(0));
  return !facts.isAtMost(count, kSmallTensor) &&
         llvm::none_of(op->getOperands(), [&](Value operand) {
           return facts.isAtMost(count, getElementCount(operand));
         });
}

//===----------------------------------------------------------------------===//
// What to hoist
//===----------------------------------------------------------------------===//

static bool usesAny(Operation *op, const DenseSet<unsigned> &symbols) {
  bool found = false;
  substituteSymbols(op, [&](unsigned symbol) {
    found |= symbols.contains(symbol);
    return Expr::symbol(symbol);
  });
  return found;
}

/// The ops of `body` that do the same in each iteration, and that are allowed.
static SetVector<Operation *>
findInvariants(Block &body, function_ref<bool(Operation *)> isAllowed) {
  SetVector<Operation *> invariants;
  DenseSet<unsigned> varyingSymbols;
  auto isInvariant = [&](Value value) {
    return value.getParentBlock() != &body ||
           invariants.contains(value.getDefiningOp());
  };
  for (Operation &op : body.without_terminator()) {
    SetVector<Value> inputs(llvm::from_range, op.getOperands());
    getUsedValuesDefinedAbove(op.getRegions(), inputs);
    if (llvm::all_of(inputs, isInvariant) && isRepeatable(&op) &&
        !usesAny(&op, varyingSymbols) && isAllowed(&op))
      invariants.insert(&op);
    else if (auto symbol = dyn_cast<mhlo::SymbolOp>(op))
      varyingSymbols.insert(symbol.getId());
    else if (isa<mhlo::RequireOp>(op))
      break; // Any later op may rely on it.
  }
  return invariants;
}

static bool doesWork(Operation *op) {
  if (isEmittable(op))
    return !isView(op) && getElementCount(op->getResult(0)) != 1;
  return isFusible(op) || isControlFlow(op) || isa<mhlo::LibraryCallOp>(op);
}

/// Those of `invariants` whose results the loop should read from memory.
static SetVector<Operation *>
findWork(const SetVector<Operation *> &invariants) {
  DenseSet<Operation *> expansions;
  auto isWorthStoring = [&](Value value) {
    Operation *op = value.getDefiningOp();
    return !op || !(expansions.contains(op) ||
                    isExpansion(op, [](Value) { return true; }));
  };
  SetVector<Operation *> work;
  for (Operation *op : invariants) {
    if (isExpansion(op, isWorthStoring))
      expansions.insert(op);
    else if (doesWork(op))
      work.insert(op);
  }
  return work;
}

//===----------------------------------------------------------------------===//
// Hoisting
//===----------------------------------------------------------------------===//

/// Gives the ops that now come before the loop.
static SmallVector<Operation *>
hoist(Block &body, function_ref<bool(Operation *)> isAllowed) {
  SetVector<Operation *> invariants = findInvariants(body, isAllowed);
  SetVector<Operation *> work = findWork(invariants);
  if (work.empty())
    return {};
  while (invariants.back() != work.back())
    invariants.pop_back();

  IRRewriter rewriter(body.getParentOp());
  IRMapping copies;
  for (Operation *op : invariants)
    rewriter.clone(*op, copies);
  SmallVector<Operation *> hoisted;
  for (Operation *op : llvm::reverse(invariants)) {
    Operation *copy = copies.lookup(op);
    if (work.contains(op) || givesFacts(op) || op->use_empty())
      rewriter.replaceOp(op, copy);
    if (isOpTriviallyDead(copy))
      copy->erase();
    else
      hoisted.push_back(copy);
  }
  return llvm::to_vector(llvm::reverse(hoisted));
}

/// Whether the first test of `loop` can also be made ahead of it.
static bool canTestAhead(Operation *loop) {
  auto tested = dyn_cast<scf::WhileOp>(loop);
  return !tested || (llvm::equal(tested.getConditionOp().getArgs(),
                                 tested.getBeforeArguments()) &&
                     llvm::all_of(tested.getBeforeBody()->without_terminator(),
                                  [](Operation &op) {
                                    return isa<mhlo::RequireOp>(op) ||
                                           isMemoryEffectFree(&op);
                                  }));
}

static Value emitFirstTest(ImplicitLocOpBuilder &builder, Operation *loop) {
  if (auto counted = dyn_cast<scf::ForOp>(loop))
    return builder.createOrFold<arith::CmpIOp>(arith::CmpIPredicate::slt,
                                               counted.getLowerBound(),
                                               counted.getUpperBound());
  auto tested = cast<scf::WhileOp>(loop);
  IRMapping copies;
  copies.map(tested.getBeforeArguments(), tested.getInits());
  for (Operation &op : tested.getBeforeBody()->without_terminator())
    builder.clone(op, copies);
  return copies.lookupOrDefault(tested.getConditionOp().getCondition());
}

/// Skips both `hoisted` and `loop` if that has no iteration.
static void guard(LoopLikeOpInterface loop, ArrayRef<Operation *> hoisted) {
  ImplicitLocOpBuilder builder(loop.getLoc(), hoisted.front());
  Value runs = emitFirstTest(builder, loop);
  if (matchPattern(runs, m_One()))
    return;
  auto branch = scf::IfOp::create(builder, loop->getResultTypes(), runs,
                                  /*addThenBlock=*/true, /*addElseBlock=*/true);
  loop->replaceAllUsesWith(branch);
  builder.setInsertionPointToEnd(branch.elseBlock());
  scf::YieldOp::create(builder, loop.getInits());
  builder.setInsertionPointToEnd(branch.thenBlock());
  loop->moveBefore(scf::YieldOp::create(builder, loop->getResults()));
  for (Operation *op : hoisted)
    op->moveBefore(loop);
}

static void hoistInvariants(LoopLikeOpInterface loop) {
  // A condition runs at least once.
  if (auto tested = dyn_cast<scf::WhileOp>(*loop))
    hoist(*tested.getBeforeBody(), [](Operation *) { return true; });

  Facts facts = getFacts(loop);
  bool canGuard = canTestAhead(loop);
  auto needsGuard = [&](Operation *op) { return mayFail(op, facts); };
  SmallVector<Operation *> hoisted =
      hoist(loop->getRegions().back().front(),
            [&](Operation *op) { return canGuard || !needsGuard(op); });
  if (llvm::any_of(hoisted, needsGuard))
    guard(loop, hoisted);
}

namespace {
struct HoistInvariantsPass
    : impl::HoistInvariantsPassBase<HoistInvariantsPass> {
  void runOnOperation() override {
    if (failed(checkSymbolicShapes(getOperation())))
      return signalPassFailure();
    getOperation().walk([](LoopLikeOpInterface loop) {
      if (isa<scf::ForOp, scf::WhileOp>(loop))
        hoistInvariants(loop);
    });
  }
};
} // namespace

} // namespace mlir::hlo
