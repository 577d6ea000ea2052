// Branches and loops pass on, as tensors, the buffers that they write.

#include "Raiser.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mlir::hlo {

/// Raises `from` into `to`, and leaves the builder at the end of that.
FailureOr<Path> Raiser::follow(Region &from, Block &to,
                               ArrayRef<Raised> arguments) {
  builder.setInsertionPointToEnd(&to);
  if (from.empty())
    return Path{memory.state, {}};
  FailureOr<SmallVector<Raised>> passed = raiseRegion(from, arguments);
  if (failed(passed))
    return failure();
  return Path{memory.state, *passed};
}

static Block &addBlock(Region &region, TypeRange types, Location loc) {
  Block &block = region.emplaceBlock();
  block.addArguments(types, SmallVector<Location>(types.size(), loc));
  return block;
}

LogicalResult Raiser::raiseBranches(Operation *op) {
  Junction end(memory, views, op->getResultTypes());
  Memory::State before = memory.state;
  Block *outer = builder.getInsertionBlock();
  // The types of the results are known only once all the branches are.
  OperationState state(op->getLoc(), op->getName());
  SmallVector<Path, 2> paths;
  for (Region &branch : op->getRegions()) {
    memory.state = before;
    FailureOr<Path> path =
        follow(branch, state.addRegion()->emplaceBlock(), {});
    if (failed(path))
      return failure();
    end.admit(paths.emplace_back(*path));
  }
  builder.setLoc(op->getLoc());
  for (auto [path, branch] : llvm::zip_equal(paths, state.regions)) {
    builder.setInsertionPointToEnd(&branch->front());
    scf::YieldOp::create(builder, end.leave(path));
  }

  state.addOperands(values.lookup(op->getOperand(0)));
  state.addTypes(end.getTypes());
  state.attributes = op->getAttrDictionary();
  builder.setInsertionPointToEnd(outer);
  bind(op->getResults(), end.arrive(builder.create(state)->getResults()));
  return success();
}

/// Gives null if the body brings something back that `head` had no room for.
FailureOr<Operation *> Raiser::tryFor(scf::ForOp op, Junction &head,
                                      ValueRange inits) {
  auto loop = scf::ForOp::create(
      builder, values.lookup(op.getLowerBound()),
      values.lookup(op.getUpperBound()), values.lookup(op.getStep()), inits,
      [](OpBuilder &, Location, Value, ValueRange) {}, op.getUnsignedCmp());
  SmallVector<Raised> arguments = {{loop.getInductionVar()}};
  arguments.append(head.arrive(loop.getRegionIterArgs()));
  Expr iteration = indices.get(loop.getInductionVar());
  memory.assumeFilled(iteration);
  FailureOr<Path> path = follow(op.getRegion(), *loop.getBody(), arguments);
  if (failed(path))
    return failure();
  if (head.admit(*path))
    return nullptr;
  scf::YieldOp::create(builder, head.leave(*path));
  bind(op.getResults(), head.arrive(loop.getResults()));
  if (getIndex(op.getLowerBound()) == 0 && getIndex(op.getStep()) == 1)
    memory.concludeFilled(path->state, iteration, getIndex(op.getUpperBound()));
  return loop.getOperation();
}

FailureOr<Operation *> Raiser::tryWhile(scf::WhileOp op, Junction &head,
                                        ValueRange inits) {
  // What the condition passes on is known only once it is raised.
  Junction tested(memory, views, op.getResultTypes());
  Block *outer = builder.getInsertionBlock();
  Region test;
  Block &before = addBlock(test, inits.getTypes(), op.getLoc());
  FailureOr<Path> path =
      follow(op.getBefore(), before, head.arrive(before.getArguments()));
  if (failed(path))
    return failure();
  Value condition = path->passed.front().value;
  path->passed.erase(path->passed.begin());
  tested.admit(*path);
  scf::ConditionOp::create(builder, condition, tested.leave(*path));

  builder.setInsertionPointToEnd(outer);
  auto loop =
      scf::WhileOp::create(builder, op.getLoc(), tested.getTypes(), inits);
  loop.getBefore().takeBody(test);
  Block &after = addBlock(loop.getAfter(), tested.getTypes(), op.getLoc());
  path = follow(op.getAfter(), after, tested.arrive(after.getArguments()));
  if (failed(path))
    return failure();
  if (head.admit(*path))
    return nullptr;
  scf::YieldOp::create(builder, head.leave(*path));
  bind(op.getResults(), tested.arrive(loop.getResults()));
  return loop.getOperation();
}

/// Guesses that the loop changes nothing, and tries again with all that the
/// body did change, until that is all.
LogicalResult Raiser::raiseLoop(LoopLikeOpInterface op) {
  llvm::SaveAndRestore outerLoop(memory.viewsBeforeLoop, views.getCount());
  Block *outer = builder.getInsertionBlock();
  SmallVector<Value> oldInits = op.getInits();
  Junction head(memory, views, ValueRange(oldInits).getTypes());
  Path entry{memory.state, lookup(oldInits)};
  head.admit(entry);
  while (true) {
    builder.setLoc(op.getLoc());
    Operation *last = outer->empty() ? nullptr : &outer->back();
    SmallVector<Value> inits = head.leave(entry);
    FailureOr<Operation *> loop =
        isa<scf::ForOp>(*op) ? tryFor(cast<scf::ForOp>(*op), head, inits)
                             : tryWhile(cast<scf::WhileOp>(*op), head, inits);
    builder.setInsertionPointToEnd(outer);
    if (failed(loop))
      return failure();
    if (*loop) {
      (*loop)->setDiscardableAttrs(op->getDiscardableAttrDictionary());
      return success();
    }
    discarded.getOperations().splice(
        discarded.end(), outer->getOperations(),
        last ? std::next(last->getIterator()) : outer->begin(), outer->end());
  }
}

} // namespace mlir::hlo
