// A fusion forms around an op that needs a schedule of its own, in three steps:
//
//  1. Contractions, scans and column reductions take their epilogues.
//  2. Row reductions take the consumers that stay within a row, which stitches
//     reductions over the same rows together.
//  3. From the last op to the first, each remaining op joins the groups of its
//     users, or else becomes the root of a loop fusion.

#include "FusionPlan.h"

#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Symbolic/Indexing.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

#include <set>

namespace mlir::hlo {

using mhlo::FusionKind;

/// Computing a value again is cheaper than storing it, up to this cost.
constexpr int64_t kRecomputeLimit = 4;

/// Reshapes between transposes nest divisions, which doubles the size of an
/// index each time.
constexpr int64_t kMaxReshapes = 5;

/// Bounds the depth of the element emitter's recursion, and a kernel's size.
constexpr size_t kMaxGroupSize = 512;

namespace {

/// How a group reads a value.
struct Reading {
  /// The cost of the ops on the way that compute each element many times, or
  /// nothing if each is computed once.
  std::optional<int64_t> repeatedCost;
  /// Whether it is read from a contraction's innermost loop.
  bool isContracted = false;
  /// A tag for each different index at which it is read.
  std::set<size_t> indices = {0};
  /// The most reshapes on the way.
  int64_t reshapes = 0;
};

struct Group : FusionGroup {
  /// For a row fusion, the number of rows.
  Expr rows;
  /// False where spreading the whole of a tensor over threads is worth more
  /// than stitching.
  bool takesWideConsumers = true;
  DenseMap<Operation *, Reading> readings;
};

class Planner {
public:
  explicit Planner(ArrayRef<Operation *> ops) : ops(ops) {
    for (auto [position, op] : llvm::enumerate(ops))
      positions[op] = position;
  }

  std::deque<FusionGroup> plan();

private:
  Group &createGroup(FusionKind kind, Operation *op);
  void adopt(Group &group, Operation *op);
  Group *getHome(Value value) { return homes.lookup(value.getDefiningOp()); }

  void takeEpilogue(Group &group, Operation *hero);
  void stitchIntoRows(Operation *op);
  bool wouldFormCycle(Operation *op, ArrayRef<Group *> merged, size_t horizon);

  void placeProducer(Operation *op);
  llvm::MapVector<Group *, Reading> getReaders(Operation *op, bool &escapes);
  void recordGenerationCost(Operation *op);
  bool storeFromRowGroup(Operation *op,
                         llvm::MapVector<Group *, Reading> &readers);

  ArrayRef<Operation *> ops;
  DenseMap<Operation *, size_t> positions;
  std::deque<Group> groups;
  /// The group that stores an op's results, if anything does.
  DenseMap<Operation *, Group *> homes;
  /// All groups that compute an op.
  DenseMap<Operation *, SmallVector<Group *, 1>> computers;
  /// For an op that depends on no stored tensor, the cost of computing it.
  DenseMap<Operation *, int64_t> generationCosts;
};

} // namespace

bool isFusible(Operation *op) {
  return isEmittable(op) ||
         isa<mhlo::ArgsortOp, mhlo::CumulativeReduceOp, mhlo::DotGeneralOp,
             mhlo::ReduceOp, mhlo::ScatterOp>(op);
}

Group &Planner::createGroup(FusionKind kind, Operation *op) {
  Group &group = groups.emplace_back();
  group.kind = kind;
  adopt(group, op);
  return group;
}

void Planner::adopt(Group &group, Operation *op) {
  group.ops.push_back(op);
  homes[op] = &group;
}

//===----------------------------------------------------------------------===//
// Epilogues
//===----------------------------------------------------------------------===//

/// Takes the longest run of elementwise consumers from which one value leaves.
/// A group with one way out cannot be part of a cycle.
void Planner::takeEpilogue(Group &group, Operation *hero) {
  std::set<size_t> pending;
  auto addUsers = [&](Operation *op) {
    for (Operation *user : op->getUsers())
      pending.insert(positions.lookup_or(user, ops.size()));
  };
  addUsers(hero);
  SmallVector<Operation *> run;
  while (!pending.empty() && *pending.begin() < ops.size() &&
         group.ops.size() + run.size() < kMaxGroupSize) {
    Operation *op = ops[pending.extract(pending.begin()).value()];
    bool isCopy = isa<mhlo::CopyOp>(op);
    if (homes.contains(op) ||
        !(mhlo::isElementwise(op) || isReshape(op) || isCopy))
      return;
    run.push_back(op);
    if (pending.empty()) {
      for (Operation *member : std::exchange(run, {}))
        adopt(group, member);
    }
    if (isCopy)
      return;
    addUsers(op);
  }
}

//===----------------------------------------------------------------------===//
// Rows
//===----------------------------------------------------------------------===//

bool staysInRow(OpOperand &operand, const Expr &rows) {
  Operation *op = operand.getOwner();
  Shape from = getShape(operand.get());
  Shape to = getShape(op->getResult(0));
  std::optional<size_t> fromRank = findPrefix(from, rows);
  std::optional<size_t> toRank = findPrefix(to, rows);
  if (!fromRank || !toRank)
    return false;
  if (auto reduce = dyn_cast<mhlo::ReduceOp>(op))
    return isRowReduction(reduce) && product(to) == rows;
  if (auto broadcast = dyn_cast<mhlo::BroadcastInDimOp>(op)) {
    ArrayRef<int64_t> dims =
        broadcast.getBroadcastDimensions().take_front(*fromRank);
    return llvm::is_sorted(dims) &&
           (dims.empty() || std::cmp_less(dims.back(), *toRank)) &&
           select(to, dims) == ArrayRef(from).take_front(*fromRank);
  }
  return mhlo::isElementwise(op) || isa<mhlo::ReshapeOp>(op);
}

/// Whether a path leaves the union of `op` and `merged`, and comes back. No op
/// after the position `horizon` can be on such a path.
bool Planner::wouldFormCycle(Operation *op, ArrayRef<Group *> merged,
                             size_t horizon) {
  auto isInside = [&](Operation *other) {
    auto placed = computers.lookup(other);
    return other == op ||
           llvm::is_contained(merged, placed.size() == 1 ? placed.front()
                                                         : homes.lookup(other));
  };
  SetVector<Operation *> outside;
  auto follow = [&](Operation *from) {
    for (Operation *user : from->getUsers())
      if (!isInside(user) && positions.lookup_or(user, ops.size()) <= horizon)
        outside.insert(user);
  };
  follow(op);
  for (Group *group : merged)
    llvm::for_each(group->ops, follow);

  DenseSet<Group *> entered;
  for (size_t next = 0; next < outside.size(); ++next) {
    Operation *current = outside[next];
    if (llvm::any_of(current->getUsers(), isInside))
      return true;
    follow(current);
    if (Group *home = homes.lookup(current);
        home && entered.insert(home).second)
      outside.insert_range(home->ops);
  }
  return false;
}

void Planner::stitchIntoRows(Operation *op) {
  auto canJoin = [&](Group *group) {
    return group->ops.size() < kMaxGroupSize &&
           (group->takesWideConsumers ||
            getElementCount(op->getResult(0)) == 1) &&
           llvm::all_of(
               op->getOpOperands(),
               [&](OpOperand &operand) {
                 return getHome(operand.get()) != group ||
                        staysInRow(operand, group->rows);
               });
  };
  SmallVector<Group *> merged;
  for (Value operand : op->getOperands())
    if (Group *group = getHome(operand);
        group && group->kind == FusionKind::Row &&
        !llvm::is_contained(merged, group) && canJoin(group) &&
        (merged.empty() || merged.front()->rows == group->rows))
      merged.push_back(group);

  // Of two groups that cannot merge, the later one may still take the op.
  llvm::sort(merged, [&](Group *lhs, Group *rhs) {
    return positions[lhs->ops.back()] > positions[rhs->ops.back()];
  });
  auto readsAcrossRows = [&](Group *reader) {
    return llvm::any_of(reader->ops, [&](Operation *member) {
      return llvm::any_of(member->getOpOperands(), [&](OpOperand &operand) {
        return llvm::is_contained(merged, getHome(operand.get())) &&
               !staysInRow(operand, reader->rows);
      });
    });
  };
  while (!merged.empty() &&
         ((merged.size() > 1 && llvm::any_of(merged, readsAcrossRows)) ||
          wouldFormCycle(op, merged, positions[op])))
    merged.pop_back();

  if (!merged.empty()) {
    for (Group *other : llvm::drop_begin(merged))
      for (Operation *member : std::exchange(other->ops, {}))
        adopt(*merged.front(), member);
    adopt(*merged.front(), op);
  } else if (auto reduce = dyn_cast<mhlo::ReduceOp>(op)) {
    Group &group = createGroup(FusionKind::Row, op);
    group.rows = getElementCount(op->getResult(0));
    group.takesWideConsumers =
        group.rows != 1 || reduce.getDimensions().size() == 1;
  }
}

//===----------------------------------------------------------------------===//
// Producers
//===----------------------------------------------------------------------===//

/// How `operand` is read, given how its owner's result is.
static Reading getOperandReading(OpOperand &operand, Reading reading) {
  Operation *user = operand.getOwner();
  if (reading.repeatedCost)
    *reading.repeatedCost += getElementCost(user);
  bool repeats = isa<mhlo::GatherOp, mhlo::ScatterOp, mhlo::UnfoldOp>(user) ||
                 (isa<mhlo::BroadcastInDimOp>(user) && !isReshape(user));
  if (repeats && !reading.repeatedCost)
    reading.repeatedCost = 0;
  reading.isContracted |= isa<mhlo::DotGeneralOp>(user);
  reading.reshapes += isa<mhlo::ReshapeOp>(user);
  if (!mhlo::isElementwise(user) && !isa<mhlo::ReduceOp>(user))
    for (size_t tag : std::exchange(reading.indices, {}))
      reading.indices.insert(llvm::hash_combine(tag, &operand));
  return reading;
}

/// The groups that read the results of `op`. Sets `escapes` if anything else
/// does.
llvm::MapVector<Group *, Reading> Planner::getReaders(Operation *op,
                                                      bool &escapes) {
  llvm::MapVector<Group *, Reading> readers;
  for (OpOperand &use : op->getUses()) {
    Operation *user = use.getOwner();
    escapes |= !positions.contains(user);
    for (Group *group : computers.lookup(user)) {
      Reading reading = getOperandReading(use, group->readings.lookup(user));
      auto [entry, isFirst] = readers.insert({group, reading});
      if (isFirst)
        continue;
      Reading &all = entry->second;
      all.repeatedCost = std::max(all.repeatedCost, reading.repeatedCost);
      all.isContracted |= reading.isContracted;
      all.indices.merge(reading.indices);
      all.reshapes = std::max(all.reshapes, reading.reshapes);
    }
  }
  return readers;
}

/// Whether a scatter starts from `tensor`, or from a reshape of it.
static bool isScatteredInto(Value tensor) {
  return llvm::any_of(tensor.getUses(), [](OpOperand &use) {
    Operation *user = use.getOwner();
    if (isa<mhlo::ScatterOp>(user))
      return use.getOperandNumber() < user->getNumResults();
    return isReshape(user) && isScatteredInto(user->getResult(0));
  });
}

/// Whether `op` takes part of a tensor that a loop goes on to scatter into. If
/// a later kernel did that reading, the scatter could not work in place.
static bool readsBeforeUpdate(Operation *op) {
  return isa<mhlo::DynamicSliceOp, mhlo::GatherOp, mhlo::SliceOp>(op) &&
         op->getParentOfType<LoopLikeOpInterface>() &&
         isScatteredInto(skipReshapes(op->getOperand(0)));
}

/// Whether `op` reshapes a tensor for a scatter in a loop. On its own it takes
/// no kernel, and the scatter can work in place.
static bool reshapesForUpdate(Operation *op) {
  return isReshape(op) && op->getParentOfType<LoopLikeOpInterface>() &&
         isScatteredInto(op->getResult(0));
}

static bool canInline(Operation *op, const Group &group,
                      const Reading &reading) {
  if (isGenerator(op))
    return true;
  if (isa<mhlo::CopyOp>(op) || readsBeforeUpdate(op) || reshapesForUpdate(op) ||
      group.ops.size() >= 2 * kMaxGroupSize ||
      std::ssize(reading.indices) > kRecomputeLimit ||
      reading.reshapes > kMaxReshapes)
    return false;
  if (isView(op) || getElementCount(op->getResult(0)) == 1)
    return true;
  if (reading.isContracted)
    return false;
  return !reading.repeatedCost ||
         *reading.repeatedCost + getElementCost(op) <= kRecomputeLimit;
}

void Planner::recordGenerationCost(Operation *op) {
  if (!isEmittable(op))
    return;
  int64_t cost = getElementCost(op);
  for (Value operand : op->getOperands()) {
    auto found = generationCosts.find(operand.getDefiningOp());
    if (found == generationCosts.end())
      return;
    cost += found->second;
  }
  // Arithmetic on extents is done once for a kernel, not for each element.
  if (getShape(op->getResult(0)).empty())
    cost = 0;
  if (cost <= kRecomputeLimit)
    generationCosts[op] = cost;
}

/// Lets a row fusion that reads `op` also store it for the other readers, as
/// for a residual sum that is both normalized and kept.
bool Planner::storeFromRowGroup(Operation *op,
                                llvm::MapVector<Group *, Reading> &readers) {
  for (auto &[group, reading] : readers) {
    if (group->kind != FusionKind::Row || reading.repeatedCost ||
        !mhlo::isElementwise(op) || !canInline(op, *group, reading) ||
        group->rows == 1 ||
        !findPrefix(getShape(op->getResult(0)), group->rows) ||
        wouldFormCycle(op, group, ops.size() - 1))
      continue;
    adopt(*group, op);
    group->readings[op] = reading;
    return true;
  }
  return false;
}

void Planner::placeProducer(Operation *op) {
  bool escapes = false;
  llvm::MapVector<Group *, Reading> readers = getReaders(op, escapes);
  Group *home = homes.lookup(op);
  bool isReadAtHome = readers.erase(home);
  auto fits = [&](auto &reader) {
    return canInline(op, *reader.first, reader.second);
  };
  bool isWorthCopying = isView(op) || generationCosts.contains(op);
  bool isInlined =
      (isWorthCopying || (!home && !escapes && readers.size() == 1)) &&
      llvm::all_of(readers, fits);

  if (isInlined) {
    for (auto &[group, reading] : readers) {
      group->ops.push_back(op);
      group->readings[op] = reading;
      computers[op].push_back(group);
    }
  }
  bool isStored = escapes || (!isInlined && !readers.empty());
  if (isStored && !home && !storeFromRowGroup(op, readers))
    createGroup(FusionKind::Loop, op);
  home = homes.lookup(op);
  if (!home)
    return;
  if (!isStored && !isReadAtHome) {
    llvm::erase(home->ops, op);
    homes.erase(op);
    return;
  }
  computers[op].push_back(home);
  if (isStored)
    llvm::append_range(home->results, op->getResults());
}

std::deque<FusionGroup> Planner::plan() {
  for (Operation *op : ops) {
    auto reduce = dyn_cast<mhlo::ReduceOp>(op);
    if (isa<mhlo::DotGeneralOp>(op))
      takeEpilogue(createGroup(FusionKind::Contraction, op), op);
    else if (reduce && !isRowReduction(reduce))
      takeEpilogue(createGroup(FusionKind::Column, op), op);
    else if (isa<mhlo::CumulativeReduceOp>(op))
      takeEpilogue(createGroup(FusionKind::Scan, op), op);
    else if (isa<mhlo::ScatterOp>(op))
      createGroup(FusionKind::Scatter, op);
    else if (isa<mhlo::ArgsortOp>(op))
      createGroup(FusionKind::Sort, op);
  }

  for (Operation *op : ops) {
    if (!homes.contains(op))
      stitchIntoRows(op);
    recordGenerationCost(op);
  }

  for (Operation *op : llvm::reverse(ops))
    placeProducer(op);

  std::deque<FusionGroup> plan;
  for (Group &group : groups) {
    if (group.results.empty())
      continue;
    llvm::sort(group.ops, [&](Operation *lhs, Operation *rhs) {
      return positions[lhs] < positions[rhs];
    });
    plan.push_back(std::move(static_cast<FusionGroup &>(group)));
  }
  return plan;
}

std::deque<FusionGroup> planFusions(ArrayRef<Operation *> ops) {
  return Planner(ops).plan();
}

} // namespace mlir::hlo
