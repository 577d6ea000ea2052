// The regions are inlined, so that every shape is in sight, and then formed
// again. Meanwhile two ops mark where each began and ended.

#include "MergeAssuming.h"

#include "ResolveShapes.h"
#include "mlir-hlo/Dialect/chlo/ChloOps.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::hlo {

/// From the mark at the start of a region, whose operand is the witness, to the
/// mark at its end.
using Marks = llvm::MapVector<Operation *, Operation *>;

static Marks inlineRegions(Operation *root) {
  SmallVector<shape::AssumingOp> regions;
  root->walk<WalkOrder::PreOrder>(
      [&](shape::AssumingOp op) { regions.push_back(op); });
  Marks marks;
  for (shape::AssumingOp op : regions) {
    IRRewriter rewriter(op);
    auto mark = [&] {
      return shape::AssumingAllOp::create(rewriter, op.getLoc(),
                                          op.getWitness());
    };
    Operation *begin = mark();
    marks[begin] = mark();
    Operation *yield = op.getBody()->getTerminator();
    rewriter.inlineBlockBefore(op.getBody(), marks[begin]);
    rewriter.replaceOp(op, yield->getOperands());
    rewriter.eraseOp(yield);
  }
  return marks;
}

static bool isConstraint(Operation *op) {
  return isa<shape::CstrBroadcastableOp, shape::CstrEqOp, shape::CstrRequireOp>(
      op);
}

static bool isDefinedAfter(Value value, Operation *op) {
  Operation *owner = value.getDefiningOp();
  return owner && owner->getBlock() == op->getBlock() &&
         op->isBeforeInBlock(owner);
}

/// Moves ahead of `begin` what `witness` is computed from, if none of that can
/// rely on a constraint.
static LogicalResult hoist(Value witness, Operation *begin) {
  SetVector<Operation *> slice;
  auto add = [&](Value value) {
    if (isDefinedAfter(value, begin))
      slice.insert(value.getDefiningOp());
  };
  add(witness);
  // The slice grows meanwhile.
  for (size_t next = 0; next < slice.size();) {
    Operation *op = slice[next++];
    if (op->getNumRegions() > 0 || !(isPure(op) || isConstraint(op) ||
                                     op->hasTrait<OpTrait::ConstantLike>()))
      return failure();
    llvm::for_each(op->getOperands(), add);
  }
  SmallVector<Operation *> ops = slice.takeVector();
  llvm::sort(ops,
             [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
  for (Operation *op : ops)
    op->moveBefore(begin);
  return success();
}

/// Whether `witness` holds wherever `other` does.
static bool isImplied(Value witness, Value other) {
  auto narrow = witness.getDefiningOp<shape::CstrBroadcastableOp>();
  auto wide = other.getDefiningOp<shape::CstrBroadcastableOp>();
  return witness == other ||
         (narrow && wide && llvm::all_of(narrow.getShapes(), [&](Value shape) {
            return llvm::is_contained(wide.getShapes(), shape);
          }));
}

namespace {
/// The regions that become one.
struct Group {
  void addWitness(Value witness);
  void extendTo(Operation *op) {
    if (last->isBeforeInBlock(op))
      last = op;
  }
  void formRegion();

  Operation *begin, *last;
  SmallVector<Value> witnesses = {};
  SetVector<Operation *> implied = {};
};
} // namespace

void Group::addWitness(Value witness) {
  auto drop = [&](Value weak, Value strong) {
    bool drops = isImplied(weak, strong);
    if (drops && weak != strong)
      implied.insert(weak.getDefiningOp());
    return drops;
  };
  if (llvm::any_of(witnesses, [&](Value old) { return drop(witness, old); }))
    return;
  llvm::erase_if(witnesses, [&](Value old) { return drop(old, witness); });
  witnesses.push_back(witness);
}

void Group::formRegion() {
  ImplicitLocOpBuilder builder(begin->getLoc(), begin);
  Value witness = witnesses.size() == 1
                      ? witnesses.front()
                      : shape::AssumingAllOp::create(builder, witnesses);
  auto body = std::make_unique<Block>();
  body->getOperations().splice(body->end(), begin->getBlock()->getOperations(),
                               std::next(begin->getIterator()),
                               std::next(last->getIterator()));
  Block *block = body.get();
  auto isOutside = [&](OpOperand &use) {
    return !block->findAncestorOpInBlock(*use.getOwner());
  };
  SmallVector<Value> escaping;
  for (Operation &op : *block)
    for (Value result : op.getResults())
      if (llvm::any_of(result.getUses(), isOutside))
        escaping.push_back(result);

  auto assuming = shape::AssumingOp::create(
      builder, ValueRange(escaping).getTypes(), witness);
  assuming.getDoRegion().push_back(body.release());
  for (auto [value, result] : llvm::zip_equal(escaping, assuming.getResults()))
    value.replaceUsesWithIf(result, isOutside);
  builder.setInsertionPointToEnd(block);
  shape::AssumingYieldOp::create(builder, escaping);
}

static bool wouldFuse(Operation *op, Operation *begin) {
  return (chlo::isRankAgnostic(op) || isa<mhlo::DynamicBroadcastInDimOp>(op)) &&
         llvm::any_of(op->getOperands(), [&](Value operand) {
           return isDefinedAfter(operand, begin);
         });
}

/// Takes the regions from `begin` on that can merge, and nulls their `marks`.
static Group gather(Operation *begin, Marks &marks) {
  Group group{begin, marks[begin]};
  for (Operation *op = begin;
       op && !op->mightHaveTrait<OpTrait::IsTerminator>();
       op = op->getNextNode()) {
    if (auto *mark = marks.find(op); mark != marks.end()) {
      if (failed(hoist(op->getOperand(0), begin)))
        break;
      group.addWitness(op->getOperand(0));
      group.extendTo(std::exchange(mark->second, nullptr));
    } else if (wouldFuse(op, begin)) {
      group.extendTo(op);
    } else if (!isMemoryEffectFree(op) && !isConstraint(op)) {
      break;
    }
  }
  return group;
}

void mergeAssumingRegions(Operation *root) {
  Marks marks = inlineRegions(root);
  resolveShapes(root);
  // A constraint has side effects, so it goes only where another does its job.
  SetVector<Operation *> implied;
  SmallVector<Operation *> placeholders;
  for (auto [begin, end] : marks)
    placeholders.append({begin, end});
  for (auto &[begin, end] : marks) {
    if (!end)
      continue;
    Group group = gather(begin, marks);
    group.formRegion();
    for (Operation *constraint : group.implied)
      if (constraint->getBlock() == begin->getBlock())
        implied.insert(constraint);
  }
  for (Operation *op : llvm::concat<Operation *const>(placeholders, implied))
    if (op->use_empty())
      op->erase();
}

} // namespace mlir::hlo
