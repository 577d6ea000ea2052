// The schedule for a loop fusion whose columns follow a short pattern, as the
// parts of complex numbers and interior padding do. A lane takes one period.
//
//   for (row, chunk) in items:
//     for group in chunk, by vectors:
//       store(interleave(emit(row, period * group + phase) for each phase))

#include "Schedules/Schedules.h"
#include "Schedules/Shuffles.h"

#include <set>

namespace mlir::disc::cpu {

constexpr int64_t kMaxPeriod = 4;
/// The most groups in one item.
constexpr int64_t kChunk = 1024;

namespace {
/// The results, seen as rows whose columns come in groups.
struct Pattern {
  Values emitPhases(Value result, const Expr &row, const Expr &group) const;
  bool isRegular() const;
  void store(const Expr &row, const Expr &group) const;
  void launch() const;

  Kernel &kernel;
  Shape shape;
  size_t rowRank;
  int64_t period;
  Expr rows = hlo::product(ArrayRef(shape).take_front(rowRank));
  Expr columns = hlo::product(ArrayRef(shape).drop_front(rowRank));
};
} // namespace

Values Pattern::emitPhases(Value result, const Expr &row,
                           const Expr &group) const {
  return llvm::map_to_vector(llvm::seq(period), [&](int64_t phase) {
    Index index = hlo::splitIndex(row, period * group + phase, shape, rowRank);
    return kernel.elements.emit(
        result, hlo::reshapeIndex(index, shape, hlo::getShape(result)));
  });
}

bool Pattern::isRegular() const {
  return kernel.isRegular([&](const Expr &group) {
    Expr row = kernel.indices.bindNonNegative(kernel.indices.emit(0));
    for (Value result : kernel.code.getResults())
      emitPhases(result, row, group);
  });
}

void Pattern::store(const Expr &row, const Expr &group) const {
  hlo::IndexEmitter &indices = kernel.indices;
  for (auto [number, result] : llvm::enumerate(kernel.code.getResults())) {
    Array matrix = {
        kernel.getOutput(number).buffer,
        hlo::getTensorType({rows, columns}, getElementTypeOrSelf(result))};
    Values phases = emitPhases(result, row, group);
    if (kernel.elements.isMasked() || indices.getLaneCount() == 1) {
      for (int64_t phase : llvm::seq(period))
        kernel.store(phases[phase], matrix, {row, period * group + phase});
      continue;
    }
    for (Value &phase : phases)
      phase = indices.splat(phase);
    Expr first = period * (group - indices.getLane());
    Lanes whole(indices, period * indices.getLaneCount());
    kernel.store(interleave(kernel.builder, phases), matrix,
                 {row, first + indices.getLane()});
  }
}

void Pattern::launch() const {
  Expr groups = floorDiv(columns, period);
  Shape space = {rows, ceilDiv(columns, period * kChunk)};
  kernel.forEachItem(space, [&](ArrayRef<Expr> item) {
    Expr begin = item[1] * kChunk;
    kernel.forEachColumn(begin, min(begin + kChunk, groups),
                         Kernel::MayRepeat::Yes,
                         std::bind_front(&Pattern::store, this, item[0]));
    kernel.ifLess(item[1], 1, [&] {
      kernel.forEach(period * groups, columns, [&](const Expr &column) {
        kernel.emitResults(hlo::splitIndex(item[0], column, shape, rowRank),
                           shape);
      });
    });
  });
  kernel.launch(hlo::product(space),
                ceilDiv(min(columns, period * kChunk), kernel.code.getLanes()) *
                    kernel.code.getCyclesPerVector());
}

static std::set<int64_t> findPeriods(FusionCode &code) {
  std::set<int64_t> periods;
  for (Operation &op : code.getBody().without_terminator()) {
    Shape shape = hlo::getShape(op.getResult(0));
    if (shape.empty())
      continue;
    periods.insert(shape.back().getConstant().value_or(0));
    if (auto pad = dyn_cast<mhlo::PadOp>(op))
      periods.insert(std::min(pad.getInteriorPadding().back(), kMaxPeriod) + 1);
  }
  return {periods.upper_bound(1), periods.upper_bound(kMaxPeriod)};
}

bool launchInterleaved(Kernel &kernel) {
  std::set<int64_t> periods = findPeriods(kernel.code);
  ValueRange results = kernel.code.getResults();
  if (periods.empty() || llvm::any_of(results.getTypes(), [](Type type) {
        return !hlo::getLayout(type).isRowMajor();
      }))
    return false;

  // The longest rows win, and among them the plain loop.
  Shape shape = hlo::getShape(results.front());
  for (size_t rank : llvm::seq(shape.size())) {
    if (Pattern{kernel, shape, rank, 1}.isRegular())
      return false;
    for (int64_t period : periods)
      if (Pattern pattern{kernel, shape, rank, period}; pattern.isRegular()) {
        pattern.launch();
        return true;
      }
  }
  return false;
}

} // namespace mlir::disc::cpu
