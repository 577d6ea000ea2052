// The schedule for a loop fusion that reads a tensor across its rows. A block
// is transposed into scratch first, so that memory is read and written in runs.
//
//   for block in items:
//     scratch = the block of the transposed tensor, square by square
//     for row in block:
//       for column in block, by vectors:
//         store(emit(row, column)), reading scratch

#include "Schedules/Schedules.h"
#include "Schedules/Shuffles.h"
#include "mlir-hlo/Analysis/OpKinds.h"

namespace mlir::disc::cpu {

constexpr int64_t kBlock = 64;

/// Finds a transpose that moves the last dimension, and that `tensor` reads at
/// its own index.
static mhlo::TransposeOp findTranspose(Value tensor) {
  SetVector<Value> sources;
  sources.insert(tensor);
  for (size_t next = 0; next < sources.size(); ++next) {
    Operation *op = sources[next].getDefiningOp();
    if (auto transpose = dyn_cast_or_null<mhlo::TransposeOp>(op);
        transpose && hlo::movesLastDimension(transpose))
      return transpose;
    if (op && (mhlo::isElementwise(op) || isa<mhlo::CopyOp>(op)))
      sources.insert_range(op->getOperands());
  }
  return nullptr;
}

bool scheduleTranspose(FusionCode &code) {
  Value result = code.getResults().front();
  mhlo::TransposeOp transpose = findTranspose(result);
  if (!transpose)
    return false;
  Shape shape = hlo::getShape(result);
  size_t last = shape.size() - 1;
  size_t across = llvm::find(transpose.getPermutation(), last) -
                  transpose.getPermutation().begin();
  Shape space = shape;
  for (size_t dim : {across, last})
    space[dim] = ceilDiv(shape[dim], kBlock);

  Kernel kernel(code);
  Array block =
      kernel.allocateScratch({kBlock, kBlock}, getElementTypeOrSelf(transpose));
  kernel.forEachItem(space, [&](ArrayRef<Expr> item) {
    auto getIndex = [&](const Expr &row, const Expr &column) {
      Index index(item);
      index[across] = row;
      index[last] = column;
      return index;
    };
    Expr top = item[across] * kBlock;
    Expr left = item[last] * kBlock;
    Expr bottom = min(top + kBlock, shape[across]);
    copyTransposing(
        kernel, {top, bottom, left, kBlock, shape[last]},
        [&](const Expr &row, const Expr &column) {
          return kernel.elements.emit(transpose, getIndex(row, column));
        },
        block, 0);
    kernel.forEach(top, bottom, [&](const Expr &row) {
      kernel.forEachColumn(
          left, min(left + kBlock, shape[last]), Kernel::MayRepeat::Yes,
          [&](const Expr &column) {
            Index index = getIndex(row, column);
            kernel.elements.remember(
                transpose, index,
                kernel.loadScratch(block, {row - top, column - left}));
            kernel.emitResult(0, index);
          });
    });
  });
  kernel.launch(hlo::product(space),
                min(shape[across], kBlock) *
                    ceilDiv(min(shape[last], kBlock), code.getLanes()) *
                    (code.getCyclesPerVector() + 4));
  return true;
}

} // namespace mlir::disc::cpu
