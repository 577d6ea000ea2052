// The schedule for stitched row reductions. A team of threads takes a row: a
// subgroup or less if it is short, and else the workgroup.
//
//   for row in items, one for each team:
//     for sweep in the sweeps that reduce, by dependency:
//       for column in row, a vector for each member in turn:
//         partial = combine(partial, emit(row, column))
//       reduced = combine(init, the partials of the team)
//     for column in row, likewise:
//       store(emit(row, column))
//
// A member has the same columns in each sweep, so what it keeps for a later one
// is its own.

#include "Schedules/Schedules.h"
#include "Schedules/Team.h"
#include "disc/Kernels/Geometry.h"
#include "disc/Kernels/RowPlan.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::disc_gpu {

/// An input is worth keeping.
constexpr int64_t kLoadCost = 4;
/// The elements of a row that a thread should hold in registers, and may hold.
constexpr int64_t kUsualElements = 16, kMaxElements = 32;
/// A long sum adds up blocks of this many turns, so that no running total gets
/// far larger than its next term.
constexpr int64_t kSumBlock = 128;
/// Fewer rows than this leave most of a GPU idle.
constexpr int64_t kFewRows = 128;

namespace {

/// Where a value waits between sweeps.
enum class Keep : uint8_t {
  /// The sweeps are unrolled, so the emitter finds its earlier elements.
  InRegisters,
  InSharedMemory,
  /// It is computed again.
  Nowhere
};

class RowKernel {
public:
  RowKernel(FusionCode &code, int64_t teamSize, Keep keep);

  /// The longest row, up to `most`, whose kept values fit in shared memory.
  int64_t getCapacity(int64_t most);
  void launch(int64_t capacity = 0);

private:
  using Step = function_ref<Values(const Expr &, ValueRange)>;

  int64_t getLanes(const Sweep &sweep) const;
  Expr getColumn(const Sweep &sweep, const Expr &vector) const;
  Values forEachColumn(const Sweep &sweep, ValueRange carried, Step step);
  Values forEachColumnUnrolled(const Sweep &sweep, Values carried, Step step);
  Values emitRoots(const Sweep &sweep, const Expr &column);
  void emitReductions(const Sweep &sweep);
  void emitResults(const Sweep &sweep);
  Index getIndex(Value tensor, const Sweep &sweep, const Expr &column) const {
    return plan.getIndex(tensor, row, {column, sweep.columns});
  }

  Kernel kernel;
  RowPlan plan;
  Team team;
  Keep keep;
  Lanes vectors;
  DenseMap<Value, Array> shared;
  Expr row;
};

} // namespace

static RowPlan getPlan(FusionCode &code) {
  return {code, code.getResults(), kLoadCost};
}

/// The length of the rows that are reduced.
static Expr getColumns(const RowPlan &plan) {
  return plan.sweeps.front().columns;
}

static int64_t getWidestLanes(FusionCode &code, const RowPlan &plan) {
  return code.getLanes(plan.getRows() * getColumns(plan));
}

RowKernel::RowKernel(FusionCode &code, int64_t teamSize, Keep keep)
    : kernel(code), plan(getPlan(code)), team(kernel, teamSize), keep(keep),
      vectors(kernel.indices,
              fitLanes(getWidestLanes(code, plan), getColumns(plan))) {}

int64_t RowKernel::getCapacity(int64_t most) {
  constexpr int64_t kGranule = 16;
  int64_t bytes = 0;
  for (const Sweep &sweep : plan.sweeps)
    for (Value tensor : sweep.kept)
      bytes += getSharedBytes(getElementTypeOrSelf(tensor)) * team.count;
  if (bytes > 0)
    most = std::min(most, kernel.getFreeSharedBytes() / bytes);
  return most / kGranule * kGranule;
}

int64_t RowKernel::getLanes(const Sweep &sweep) const {
  int64_t lanes = kernel.indices.getLaneCount();
  return isMultiple(sweep.columns, lanes) ? lanes : 1;
}

Expr RowKernel::getColumn(const Sweep &sweep, const Expr &vector) const {
  int64_t lanes = getLanes(sweep);
  return lanes == 1 ? vector : vector * lanes + kernel.indices.getLane();
}

/// A member past the end of the row repeats its last vector, so that loads need
/// no branch and their elements outlive the turn.
Values RowKernel::forEachColumnUnrolled(const Sweep &sweep, Values carried,
                                        Step step) {
  int64_t count = *sweep.columns.getConstant() / getLanes(sweep);
  for (int64_t first = 0; first < count; first += team.size) {
    Expr own = first + team.member;
    Expr column = getColumn(sweep, min(own, count - 1));
    if (!sweep.reductions.empty())
      emitRoots(sweep, column);
    carried = kernel.ifInside({{own, count}}, carried,
                              [&] { return step(column, carried); });
  }
  return carried;
}

Values RowKernel::forEachColumn(const Sweep &sweep, ValueRange carried,
                                Step step) {
  if (keep == Keep::InRegisters)
    return forEachColumnUnrolled(sweep, carried, step);
  Expr count = floorDiv(sweep.columns, getLanes(sweep));
  auto run = [&](const Expr &begin, const Expr &end) {
    auto runVector = [&](const Expr &number, ValueRange now) {
      return step(getColumn(sweep, number), now);
    };
    return kernel.forEach(begin, end, carried, runVector, team.size);
  };
  if (keep == Keep::InSharedMemory || !sweep.hasFloatSum())
    return run(team.member, count);
  int64_t block = kSumBlock * team.size;
  auto runBlock = [&](const Expr &first, ValueRange sums) {
    return sweep.combine(kernel, sums, run(first, min(first + block, count)));
  };
  return kernel.forEach(team.member, count, carried, runBlock, block);
}

Values RowKernel::emitRoots(const Sweep &sweep, const Expr &column) {
  auto emit = [&](Value tensor) {
    return kernel.elements.emit(tensor, getIndex(tensor, sweep, column));
  };
  if (keep == Keep::InSharedMemory) {
    for (const Sweep &earlier : ArrayRef<Sweep>(plan.sweeps.begin(), &sweep))
      if (earlier.columns == sweep.columns)
        for (Value tensor : earlier.kept)
          kernel.elements.remember(
              tensor, getIndex(tensor, sweep, column),
              kernel.load(shared[tensor], {team.number, column}));
    for (Value tensor : sweep.kept)
      kernel.store(emit(tensor), shared[tensor], {team.number, column});
  }
  return llvm::map_to_vector(sweep.roots, emit);
}

void RowKernel::emitReductions(const Sweep &sweep) {
  int64_t lanes = getLanes(sweep);
  Values partials = sweep.emitIdentities(kernel);
  if (lanes > 1)
    for (Value &partial : partials)
      partial = kernel.indices.splat(partial);
  partials =
      forEachColumn(sweep, partials, [&](const Expr &column, ValueRange now) {
        return sweep.combine(kernel, now, emitRoots(sweep, column));
      });

  auto getLane = [&](int64_t lane) {
    return llvm::map_to_vector(partials, [&](Value partial) -> Value {
      return vector::ExtractOp::create(kernel.builder, partial, lane);
    });
  };
  Values totals = lanes > 1 ? getLane(0) : partials;
  for (int64_t lane = 1; lane < lanes; ++lane)
    totals = sweep.combine(kernel, totals, getLane(lane));
  for (auto [reduce, total] : llvm::zip(sweep.reductions, totals))
    total = team.reduce(reduce, total);
  sweep.defineReductions(kernel, totals);
}

void RowKernel::emitResults(const Sweep &sweep) {
  forEachColumn(sweep, {}, [&](const Expr &column, ValueRange) {
    for (auto [number, root, element] :
         llvm::zip(sweep.results, sweep.roots, emitRoots(sweep, column)))
      kernel.store(element, kernel.getOutput(number),
                   getIndex(root, sweep, column));
    return Values();
  });
}

void RowKernel::launch(int64_t capacity) {
  if (keep == Keep::InSharedMemory)
    for (const Sweep &sweep : plan.sweeps)
      for (Value tensor : sweep.kept)
        shared[tensor] = kernel.allocateShared({team.count, capacity},
                                               getElementTypeOrSelf(tensor));
  const Expr &rows = plan.getRows();
  kernel.launch(ceilDiv(rows, team.count), [&](ArrayRef<Expr> item) {
    // A team past the last row repeats it, since all must reach the barriers.
    Expr own = item[0] * team.count + team.number;
    row = kernel.nameIndex(min(own, rows - 1), rows);
    for (const Sweep &sweep : plan.sweeps)
      if (sweep.reductions.empty())
        kernel.ifLess(own, rows, [&] { emitResults(sweep); });
      else
        emitReductions(sweep);
  });
}

/// The fewest threads that hold a short row in registers, and read it in runs.
static int64_t chooseTeamSize(FusionCode &code, int64_t columns) {
  int64_t lanes = fitLanes(getWidestLanes(code, getPlan(code)), columns);
  int64_t size = std::max(std::min(columns / lanes, code.device.subgroupSize),
                          columns / kUsualElements);
  return std::min<int64_t>(llvm::PowerOf2Ceil(std::max<int64_t>(size, 1)),
                           kThreads);
}

static void launchByLength(FusionCode &code) {
  RowPlan plan = getPlan(code);
  Expr widest = plan.getWidest();
  if (auto columns = widest.getConstant();
      columns && *columns <= kThreads * kMaxElements)
    return RowKernel(code, chooseTeamSize(code, *columns), Keep::InRegisters)
        .launch();

  // The longest row that a variant so far serves.
  int64_t served = -1;
  auto serveUpTo = [&](int64_t most, int64_t teamSize, StringRef suffix) {
    most = RowKernel(code, teamSize, Keep::InSharedMemory).getCapacity(most);
    if (most <= std::max<int64_t>(served, 0))
      return;
    code.when(isLess(served, widest) * isLess(widest, most + 1), suffix, [&] {
      RowKernel(code, teamSize, Keep::InSharedMemory).launch(most);
    });
    served = most;
  };
  int64_t subgroup = code.device.subgroupSize;
  serveUpTo(subgroup * kUsualElements, subgroup, "_short");
  if (llvm::any_of(plan.sweeps, [](auto &each) { return !each.kept.empty(); }))
    serveUpTo(kThreads * kMaxElements, kThreads, "_medium");
  code.when(isLess(served, widest), "_long",
            [&] { RowKernel(code, kThreads, Keep::Nowhere).launch(); });
}

/// A lone reduction of a few long rows does better if they are cut up. Gives 1
/// for the sizes at which they are.
static Expr launchCutRows(FusionCode &code, const Expr &rows) {
  Expr isFew = isLess(rows, kFewRows), isDeep = 0;
  if (isLoneReduction(code))
    code.when(isFew, "", [&] { isDeep = launchDeepReduction(code); });
  return isFew * isDeep;
}

void scheduleRow(FusionCode &code) {
  RowPlan plan = getPlan(code);
  code.when(1 - launchCutRows(code, plan.getRows()), "", [&] {
    code.forEachAlignment(getColumns(plan), getWidestLanes(code, plan),
                          [&] { launchByLength(code); });
  });
}

} // namespace mlir::disc_gpu
