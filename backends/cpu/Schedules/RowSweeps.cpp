//   for sweep in the sweeps that reduce, by dependency:
//     for column in row, by vectors:
//       partial = combine(partial, emit(row, column))
//       keep the costly values that later sweeps need
//     reduced = combine(init, the lanes of partial)
//   for column in row, by vectors:
//     sink(emit(row, column))

#include "Schedules/RowSweeps.h"

#include "Schedules/Shuffles.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Emitter/Arithmetic.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::disc::cpu {

/// A value that costs this much is kept in scratch, not computed again.
constexpr int64_t kKeepCost = 4;

/// A long sum adds up blocks of this many vectors, and blocks of such blocks,
/// so that no running total gets far larger than its next term.
constexpr std::array<int64_t, 2> kSumBlocks = {128 * 256, 128};

RowSweeps::RowSweeps(Kernel &kernel, ValueRange results)
    : kernel(kernel), lanes(kernel.code.getLanes()),
      rows(hlo::getElementCount(
          kernel.code.getHero<mhlo::ReduceOp>().getResult(0))) {
  planSweeps(results);
  for (size_t position = 0; position < sweeps.size(); ++position)
    chooseKept(position);
}

Expr RowSweeps::getCycles() const {
  constexpr int64_t kCyclesPerSweep = 20;
  Expr widest;
  for (const Sweep &sweep : sweeps)
    widest = max(widest, sweep.columns);
  return ceilDiv(widest, lanes) * kernel.code.getCyclesPerVector() +
         kCyclesPerSweep * std::ssize(sweeps);
}

size_t RowSweeps::getRowRank(Value tensor) const {
  return hlo::findPrefix(hlo::getShape(tensor), rows).value_or(0);
}

Expr RowSweeps::getColumns(Value tensor) const {
  return hlo::product(
      ArrayRef(hlo::getShape(tensor)).drop_front(getRowRank(tensor)));
}

Index RowSweeps::getIndex(Value tensor, Column column) const {
  Shape shape = hlo::getShape(tensor);
  size_t rank = getRowRank(tensor);
  Index index = hlo::delinearize(row, ArrayRef(shape).take_front(rank));
  index.append(hlo::reshapeIndex(column.index, column.shape,
                                 ArrayRef(shape).drop_front(rank)));
  return index;
}

//===----------------------------------------------------------------------===//
// Planning
//===----------------------------------------------------------------------===//

/// Reductions that wait for equally many others share a sweep.
void RowSweeps::planSweeps(ValueRange results) {
  std::map<std::pair<int64_t, Expr>, Sweep> ordered;
  auto addRoot = [&](int64_t depth, Value root) -> Sweep & {
    Sweep &sweep = ordered[{depth, getColumns(root)}];
    sweep.columns = getColumns(root);
    sweep.roots.push_back(root);
    return sweep;
  };
  DenseMap<Operation *, int64_t> depths;
  for (Operation &op : kernel.code.getBody()) {
    int64_t depth = 0;
    for (Value operand : op.getOperands())
      depth = std::max(depth, depths.lookup(operand.getDefiningOp()));
    if (auto reduce = dyn_cast<mhlo::ReduceOp>(op))
      addRoot(depth++, reduce.getInputs()[0]).reductions.push_back(reduce);
    depths[&op] = depth;
  }
  for (auto [number, result] : llvm::enumerate(results))
    addRoot(INT64_MAX, result).results.push_back(number);
  llvm::append_range(sweeps, llvm::make_second_range(ordered));
}

/// The tensors that are computed at the same index as `roots`. Those in `stops`
/// are among them, but not what they are computed from.
static SetVector<Value> getComputed(ValueRange roots,
                                    const DenseSet<Value> &stops) {
  SetVector<Value> computed(llvm::from_range, roots);
  for (size_t next = 0; next < computed.size(); ++next) {
    Operation *op = computed[next].getDefiningOp();
    if (!op || !mhlo::isElementwise(op) || stops.contains(computed[next]))
      continue;
    for (Value operand : op->getOperands())
      if (hlo::getShape(operand) == hlo::getShape(op->getResult(0)))
        computed.insert(operand);
  }
  return computed;
}

void RowSweeps::chooseKept(size_t position) {
  Sweep &sweep = sweeps[position];
  DenseSet<Value> earlier(llvm::from_range, llvm::make_first_range(scratch));
  SetVector<Value> available = getComputed(sweep.roots, earlier);
  DenseSet<Value> stops(llvm::from_range, available);
  for (const Sweep &later : llvm::drop_begin(sweeps, position + 1)) {
    for (Value tensor : getComputed(later.roots, stops)) {
      if (!available.contains(tensor) || scratch.contains(tensor))
        continue;
      int64_t cost = 0;
      for (Value part : getComputed(tensor, earlier))
        if (part.getDefiningOp() && !earlier.contains(part))
          cost += hlo::getElementCost(part.getDefiningOp());
      if (cost < kKeepCost)
        continue;
      sweep.kept.push_back(tensor);
      scratch[tensor] =
          kernel.allocateScratch(sweep.columns, getElementTypeOrSelf(tensor));
    }
  }
}

//===----------------------------------------------------------------------===//
// Emitting
//===----------------------------------------------------------------------===//

void RowSweeps::restoreKept(const Sweep &sweep, Column column) {
  for (const Sweep &earlier : ArrayRef<Sweep>(sweeps.begin(), &sweep))
    if (earlier.columns == sweep.columns)
      for (Value tensor : earlier.kept)
        kernel.elements.remember(
            tensor, getIndex(tensor, column),
            kernel.loadScratch(scratch[tensor], column.getNumber()));
}

Values RowSweeps::emitRoots(const Sweep &sweep, Column column) {
  restoreKept(sweep, column);
  auto emit = [&](Value tensor) {
    return kernel.elements.emit(tensor, getIndex(tensor, column));
  };
  for (Value tensor : sweep.kept)
    kernel.storeScratch(emit(tensor), scratch[tensor], column.getNumber());
  return llvm::map_to_vector(sweep.roots, emit);
}

Values RowSweeps::combine(const Sweep &sweep, ValueRange lhs, ValueRange rhs) {
  Values combined;
  for (auto [reduce, left, right] : llvm::zip(sweep.reductions, lhs, rhs))
    combined.append(
        kernel.elements.combine(mhlo::ReduceOp(reduce).getBody(), left, right));
  return combined;
}

/// Only the first sweep reads memory and only the last writes it. The sweeps
/// between keep it busy with this row's results and the next row's inputs.
void RowSweeps::prefetchStreams(const Sweep &sweep, const Expr &column) {
  Expr offset = row * sweep.columns + column - kernel.indices.getLane();
  auto fetch = [&](Array array, const Expr &first) {
    if (hlo::product(hlo::getShape(array.type)) == rows * sweep.columns &&
        hlo::getLayout(array.type).isRowMajor())
      kernel.prefetch(array, first, kernel.indices.getLaneCount());
  };
  for (BlockArgument input : kernel.code.getBody().getArguments())
    fetch(kernel.getInput(input), offset + sweep.columns);
  for (size_t number : llvm::seq(kernel.code.getResults().size()))
    fetch(kernel.getOutput(number), offset);
}

Values RowSweeps::accumulate(const Sweep &sweep, const Expr &column,
                             ValueRange sums) {
  if (&sweep != sweeps.begin())
    prefetchStreams(sweep, column);
  Values updated =
      combine(sweep, sums, emitRoots(sweep, {column, sweep.columns}));
  for (auto [next, sum] : llvm::zip(updated, sums))
    next = kernel.elements.selectActive(next, sum);
  return updated;
}

Values RowSweeps::getIdentities(const Sweep &sweep, int64_t count) {
  hlo::IndexEmitter::Lanes vectors(kernel.indices, count);
  return llvm::map_to_vector(sweep.reductions, [&](mhlo::ReduceOp reduce) {
    return kernel.indices.splat(
        hlo::emitConstant(kernel.builder, hlo::getReducerIdentity(reduce)));
  });
}

Values RowSweeps::narrow(const Sweep &sweep, Values partials, int64_t count) {
  return cpu::narrow(
      kernel.builder, std::move(partials), count,
      std::bind_front(&RowSweeps::combine, this, std::ref(sweep)));
}

/// Reduces the wide vectors from `begin` up to `end` to one register.
Values RowSweeps::reduceVectors(const Sweep &sweep, int64_t wide,
                                const Expr &begin, const Expr &end,
                                ArrayRef<int64_t> blocks) {
  if (blocks.empty())
    return narrow(sweep,
                  kernel.forEachVector(wide, begin, end,
                                       getIdentities(sweep, wide),
                                       std::bind_front(&RowSweeps::accumulate,
                                                       this, std::ref(sweep))),
                  lanes);
  int64_t size = blocks.consume_front();
  return kernel.forEach(
      0, ceilDiv(end - begin, size), getIdentities(sweep, lanes),
      [&](const Expr &block, ValueRange sums) {
        Expr first = kernel.name(begin + block * size);
        Expr last = kernel.name(min(first + size, end));
        return combine(sweep, sums,
                       reduceVectors(sweep, wide, first, last, blocks));
      });
}

static bool isFloatSum(mhlo::ReduceOp reduce) {
  auto identity = dyn_cast<FloatAttr>(hlo::getReducerIdentity(reduce));
  return identity && identity.getValue().isZero();
}

void RowSweeps::emitReductions(const Sweep &sweep) {
  int64_t wide = kernel.chooseWideLanes(
      [&](const Expr &column) { emitRoots(sweep, {column, sweep.columns}); });
  Expr wideVectors = floorDiv(sweep.columns, wide);
  ArrayRef<int64_t> blocks;
  if (llvm::any_of(sweep.reductions, isFloatSum))
    blocks = ArrayRef(kSumBlocks).drop_while([&](int64_t size) {
      return kernel.indices.getFacts().isAtMost(wideVectors, size);
    });

  auto step = std::bind_front(&RowSweeps::accumulate, this, std::ref(sweep));
  Values partials = reduceVectors(sweep, wide, 0, wideVectors, blocks);
  partials =
      kernel.forEachVector(lanes, wideVectors * (wide / lanes),
                           floorDiv(sweep.columns, lanes), partials, step);
  partials = kernel.forTail(lanes, sweep.columns, partials, step);

  for (auto [reduce, partial] :
       llvm::zip(SmallVector<mhlo::ReduceOp>(sweep.reductions),
                 narrow(sweep, partials, 1))) {
    Value total = vector::ExtractOp::create(kernel.builder, partial, 0);
    Value init = kernel.elements.emit(reduce.getInitValues()[0], {});
    Value reduced = kernel.elements.combine(reduce.getBody(), init, total)[0];
    // Fusion has made sure that a row reads no other row's reduction.
    kernel.elements.define(reduce.getResult(0),
                           [reduced](ArrayRef<Expr>) { return reduced; });
  }
}

void RowSweeps::emitResults(const Sweep &sweep, Sink sink) {
  Shape whole = hlo::getShape(sweep.roots[0]);
  ArrayRef<Expr> shape = ArrayRef(whole).drop_front(getRowRank(sweep.roots[0]));
  auto emitAt = [&](ArrayRef<Expr> position) {
    for (auto [number, root, element] : llvm::zip(
             sweep.results, sweep.roots, emitRoots(sweep, {position, shape})))
      sink(number, hlo::linearize(position, shape),
           getIndex(root, {position, shape}), element);
  };
  size_t rank = kernel.chooseOuterRank(shape, emitAt);
  kernel.forEach(0, hlo::product(shape.take_front(rank)), [&](const Expr &run) {
    kernel.forEachColumn(0, hlo::product(shape.drop_front(rank)),
                         Kernel::MayRepeat::Yes, [&](const Expr &column) {
                           emitAt(hlo::splitIndex(run, column, shape, rank));
                         });
  });
}

void RowSweeps::emit(const Expr &number, Sink sink) {
  row = number;
  for (const Sweep &sweep : sweeps)
    sweep.reductions.empty() ? emitResults(sweep, sink) : emitReductions(sweep);
}

} // namespace mlir::disc::cpu
