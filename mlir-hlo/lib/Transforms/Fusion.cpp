#include "FusionPlan.h"
#include "Stretches.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Dialect/mhlo/ControlFlow.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Import/Passes.h"
#include "mlir-hlo/Transforms/Passes.h"
#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_FUSIONPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

/// Clones `op` after the ops of `members` that it reads. This order depends
/// only on the graph, so the same computation always gives the same body.
static void cloneWithOperands(OpBuilder &builder, Operation *op,
                              const DenseSet<Operation *> &members,
                              IRMapping &mapping,
                              SmallVectorImpl<Value> &inputs) {
  if (mapping.contains(op))
    return;
  for (Value operand : op->getOperands()) {
    if (members.contains(operand.getDefiningOp())) {
      cloneWithOperands(builder, operand.getDefiningOp(), members, mapping,
                        inputs);
    } else if (!mapping.contains(operand)) {
      inputs.push_back(operand);
      mapping.map(operand, builder.getBlock()->addArgument(operand.getType(),
                                                           operand.getLoc()));
    }
  }
  builder.clone(*op, mapping);
}

/// Numbers the symbols in the body in order of appearance, and passes them in.
static void isolateSymbols(mhlo::FusionOp fusion) {
  SmallVector<Type> outerTypes(fusion.getResultTypes());
  llvm::MapVector<unsigned, unsigned> numbers;
  substituteSymbols(fusion, [&](unsigned symbol) {
    return Expr::symbol(
        numbers.try_emplace(symbol, numbers.size()).first->second);
  });
  for (auto [result, type] : llvm::zip(fusion.getResults(), outerTypes))
    result.setType(type);
  ImplicitLocOpBuilder builder(fusion.getLoc(), fusion);
  for (unsigned symbol : llvm::make_first_range(numbers))
    fusion.getSymbolsMutable().append(
        mhlo::ExtentOp::create(builder, Expr::symbol(symbol)).getResult());
}

/// Builds the fusion for `group` before `anchor`. The old ops stay.
static mhlo::FusionOp outline(const FusionGroup &group, Operation *anchor) {
  ImplicitLocOpBuilder builder(group.ops.back()->getLoc(), anchor);
  auto fusion =
      mhlo::FusionOp::create(builder, ValueRange(group.results).getTypes(),
                             ValueRange(), ValueRange(), group.kind);
  builder.createBlock(&fusion.getBody());
  DenseSet<Operation *> members(llvm::from_range, group.ops);
  IRMapping mapping;
  SmallVector<Value> inputs;
  SmallVector<Value> results;
  for (Value result : group.results) {
    cloneWithOperands(builder, result.getDefiningOp(), members, mapping,
                      inputs);
    results.push_back(mapping.lookup(result));
  }
  mhlo::ReturnOp::create(builder, results);
  fusion.getInputsMutable().assign(inputs);
  return fusion;
}

/// Moves `op` and what it needs ahead of `other`, unless it needs `other`.
static void moveAhead(Operation *op, Operation *other) {
  SetVector<Operation *> moved;
  moved.insert(op);
  for (size_t next = 0; next < moved.size(); ++next)
    for (Value operand : moved[next]->getOperands())
      if (Operation *source = operand.getDefiningOp();
          source && source->getBlock() == other->getBlock() &&
          !source->isBeforeInBlock(other))
        moved.insert(source);
  if (!moved.contains(other))
    for (Operation *member : topologicalSort(moved))
      member->moveBefore(other);
}

/// Lets a scatter be the last of `fusions` to read the tensors that it updates,
/// so that it can work in place.
static void readBeforeUpdating(mhlo::FusionOp fusion,
                               const SetVector<Operation *> &fusions) {
  auto scatter = fusion.getBody()
                     .front()
                     .back()
                     .getOperand(0)
                     .getDefiningOp<mhlo::ScatterOp>();
  if (!scatter)
    return;
  for (Value input : scatter.getInputs())
    if (auto tensor = dyn_cast<BlockArgument>(input))
      for (Operation *reader :
           fusion.getInputs()[tensor.getArgNumber()].getUsers())
        if (fusions.contains(reader) && fusion->isBeforeInBlock(reader))
          moveAhead(reader, fusion);
}

/// Fuses `ops`, all of which come before `anchor`.
static void fuse(ArrayRef<Operation *> ops, Operation *anchor, bool attention) {
  std::deque<FusionGroup> groups = planFusions(ops);
  if (attention)
    mergeAttention(groups);
  llvm::sort(groups, [](const FusionGroup &lhs, const FusionGroup &rhs) {
    return lhs.ops.back()->isBeforeInBlock(rhs.ops.back());
  });
  SetVector<Operation *> fusions;
  for (const FusionGroup &group : groups)
    fusions.insert(outline(group, anchor));
  for (auto [group, fusion] : llvm::zip(groups, fusions))
    for (auto [old, result] : llvm::zip(group.results, fusion->getResults()))
      old.replaceAllUsesWith(result);
  for (Operation *op : llvm::reverse(ops))
    op->erase();

  if (!fusions.empty())
    sortTopologically(anchor->getBlock(),
                      {fusions.front()->getIterator(), anchor->getIterator()});
  if (anchor->getParentOfType<LoopLikeOpInterface>())
    for (Operation *fusion : fusions)
      readBeforeUpdating(cast<mhlo::FusionOp>(fusion), fusions);
  for (Operation *fusion : fusions)
    isolateSymbols(cast<mhlo::FusionOp>(fusion));
}

/// Gives each user its own generator, right before it. Then none is stored just
/// because host code runs between it and a user, and equal layers stay equal.
static void sinkGenerators(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block))) {
    if (!isGenerator(&op) || !isImported(&op))
      continue;
    for (OpOperand &use : llvm::make_early_inc_range(op.getUses()))
      use.set(OpBuilder(use.getOwner()).clone(op)->getResult(0));
    op.erase();
  }
}

/// Gives control flow its own copy of a broadcast, which would else be stored
/// for it. Initial state such as zeros is then written, and not copied.
static void sinkBroadcasts(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block))) {
    if (!isa<mhlo::BroadcastInDimOp>(op) || !isImported(&op) || isReshape(&op))
      continue;
    for (OpOperand &use : llvm::make_early_inc_range(op.getUses()))
      if (Operation *user = block.findAncestorOpInBlock(*use.getOwner());
          user && isControlFlow(user))
        use.set(OpBuilder(use.getOwner()).clone(op)->getResult(0));
    if (op.use_empty())
      op.erase();
  }
}

/// Copies a view to each of its users after a library call, since it would else
/// be stored for them.
static void sinkViewsPastCalls(Block &block) {
  Operation *nextCall = nullptr;
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block))) {
    if (isa<mhlo::LibraryCallOp>(op))
      nextCall = &op;
    if (!nextCall || !isView(&op))
      continue;
    for (OpOperand &use : llvm::make_early_inc_range(op.getUses()))
      if (Operation *user = use.getOwner(); user->getBlock() == &block &&
                                            isFusible(user) &&
                                            nextCall->isBeforeInBlock(user))
        use.set(OpBuilder(user).clone(op)->getResult(0));
    if (op.use_empty())
      op.erase();
  }
}

static bool hasOtherContractions(func::FuncOp function) {
  WalkResult walk = function.walk([](mhlo::DotGeneralOp dot) {
    return WalkResult(failure(!isNormalized(dot) && isImported(dot)));
  });
  return walk.wasInterrupted();
}

/// The emitter computes a reducer on scalars, with no index.
static WalkResult checkIsScalarArithmetic(Operation *op) {
  Operation *parent = op->getParentOp();
  if (!isa<mhlo::ArgsortOp, mhlo::CumulativeReduceOp, mhlo::FoldOp,
           mhlo::ReduceOp, mhlo::ScatterOp>(parent) ||
      isa<mhlo::ConstantOp, mhlo::ReturnOp>(op) || mhlo::isElementwise(op))
    return WalkResult::advance();
  return op->emitOpError("is not supported in the body of ")
         << parent->getName();
}

namespace {
struct FusionPass : impl::FusionPassBase<FusionPass> {
  using Base::Base;

  void runOnOperation() override {
    func::FuncOp function = getOperation();
    if (failed(importStretches(
            function, [&](func::FuncOp stretch) { return import(stretch); })) ||
        (hasOtherContractions(function) && failed(normalize(function))) ||
        function.getBody().walk(checkIsScalarArithmetic).wasInterrupted())
      return signalPassFailure();
    for (Block &block : function.getBody())
      fuseBlock(block);
  }

  LogicalResult import(func::FuncOp stretch) {
    OpPassManager pm(func::FuncOp::getOperationName());
    pm.addPass(createNormalizePass());
    pm.addPass(createInferSymbolicShapesPass());
    return failure(failed(runPipeline(pm, stretch)) ||
                   failed(normalize(stretch)));
  }

  LogicalResult normalize(func::FuncOp function) {
    OpPassManager pm(func::FuncOp::getOperationName());
    pm.addPass(createNormalizeContractionsPass());
    return runPipeline(pm, function);
  }

  /// Control flow, or host code that reads a result, ends a run of ops that may
  /// fuse.
  void fuseBlock(Block &block) {
    sinkBroadcasts(block);
    sinkViewsPastCalls(block);
    sinkGenerators(block);
    SetVector<Operation *> run;
    for (Operation *op : llvm::to_vector(llvm::make_pointer_range(block))) {
      if (isFusible(op) && isImported(op)) {
        run.insert(op);
      } else if (op == &block.back() || op->getNumRegions() > 0 ||
                 llvm::any_of(op->getOperands(), [&](Value operand) {
                   return run.contains(operand.getDefiningOp());
                 })) {
        fuse(run.takeVector(), op, attention);
        if (holdsProgram(op))
          for (Region &region : op->getRegions())
            for (Block &nested : region)
              fuseBlock(nested);
      }
    }
  }
};
} // namespace

} // namespace mlir::hlo
