// The schedule for independent elements. The shape is seen as rows and columns.
//
//   for (row, chunk) in items:
//     for column in chunk, by vectors:
//       store(emit(row, column))

#include "Schedules/Schedules.h"

namespace mlir::disc::cpu {

/// The most columns in one item.
constexpr int64_t kChunk = 4096;

/// Makes rows as long as they can be while all accesses stay contiguous.
static size_t chooseRowRank(Kernel &kernel, ArrayRef<Expr> shape,
                            function_ref<void(ArrayRef<Expr>)> body) {
  size_t last = shape.empty() ? 0 : shape.size() - 1;
  while (last > 0 && shape[last] == 1)
    --last;
  for (size_t rowRank = 0; rowRank < last; ++rowRank) {
    Kernel::Irregularity found =
        kernel.probe(kernel.code.getLanes(), [&](const Expr &column) {
          Expr row = kernel.indices.bindNonNegative(kernel.indices.emit(0));
          body(hlo::splitIndex(row, column, shape, rowRank));
        });
    if (found.gathers == 0 && found.divisions == 0)
      return rowRank;
  }
  return last;
}

void launchOverElements(Kernel &kernel, ArrayRef<Expr> shape,
                        function_ref<void(ArrayRef<Expr>)> body) {
  size_t rowRank = chooseRowRank(kernel, shape, body);
  Expr columns = hlo::product(shape.drop_front(rowRank));
  Shape space = {hlo::product(shape.take_front(rowRank)),
                 ceilDiv(columns, kChunk)};
  kernel.forEachItem(space, [&](ArrayRef<Expr> item) {
    Expr begin = item[1] * kChunk;
    kernel.forEachColumn(
        begin, min(begin + kChunk, columns), [&](const Expr &column) {
          body(hlo::splitIndex(item[0], column, shape, rowRank));
        });
  });
  kernel.launch(hlo::product(space),
                ceilDiv(min(columns, kChunk), kernel.code.getLanes()) *
                    kernel.code.getCyclesPerVector());
}

void scheduleLoop(FusionCode &code) {
  Kernel kernel(code);
  Shape shape = hlo::getShape(code.getResults().front());
  launchOverElements(kernel, shape, [&](ArrayRef<Expr> index) {
    kernel.emitResults(index, shape);
  });
}

} // namespace mlir::disc::cpu
