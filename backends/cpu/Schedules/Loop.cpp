// The schedule for independent elements. The shape is seen as rows and columns.
//
//   for (row, chunk) in items:
//     for column in chunk, by vectors:
//       store(emit(row, column))

#include "Schedules/Schedules.h"
#include "mlir-hlo/Analysis/OpKinds.h"

namespace mlir::disc::cpu {

/// The most columns in one item.
constexpr int64_t kChunk = 4096;

void launchOverElements(Kernel &kernel, ArrayRef<Expr> shape,
                        function_ref<void(ArrayRef<Expr>)> body) {
  size_t rowRank = kernel.chooseOuterRank(shape, body);
  Expr columns = hlo::product(shape.drop_front(rowRank));
  Shape space = {hlo::product(shape.take_front(rowRank)),
                 ceilDiv(columns, kChunk)};
  kernel.forEachItem(space, [&](ArrayRef<Expr> item) {
    Expr begin = item[1] * kChunk;
    kernel.forEachColumn(
        begin, min(begin + kChunk, columns), Kernel::MayRepeat::Yes,
        [&](const Expr &column) {
          body(hlo::splitIndex(item[0], column, shape, rowRank));
        });
  });
  kernel.launch(hlo::product(space),
                ceilDiv(min(columns, kChunk), kernel.code.getLanes()) *
                    kernel.code.getCyclesPerVector());
}

/// A result that joins dimensions is computed in those, if finding them again
/// would take a division by a dynamic extent for each element.
static Shape chooseShape(Value result) {
  Shape shape = hlo::getShape(result);
  Shape finer = hlo::getShape(hlo::skipReshapes(result));
  return finer.size() > shape.size() && !finer.back().getConstant() ? finer
                                                                    : shape;
}

void scheduleLoop(FusionCode &code) {
  if (scheduleTranspose(code))
    return;
  Kernel kernel(code);
  if (launchInterleaved(kernel))
    return;
  Shape shape = chooseShape(code.getResults().front());
  launchOverElements(kernel, shape, [&](ArrayRef<Expr> index) {
    kernel.emitResults(index, shape);
  });
}

} // namespace mlir::disc::cpu
