#include "Schedules/Packing.h"

#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Emitter/Arithmetic.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::disc::cpu {

Value emitFactor(Kernel &kernel, mhlo::DotGeneralOp dot, Value operand,
                 ArrayRef<Expr> index) {
  return hlo::emitConvert(kernel.builder, kernel.elements.emit(operand, index),
                          getElementTypeOrSelf(operand),
                          hlo::getAccumulatorType(dot));
}

/// Transposes a square of vectors, by swapping ever larger off-diagonal blocks.
static void transpose(ImplicitLocOpBuilder &builder,
                      MutableArrayRef<Value> rows) {
  int64_t size = std::ssize(rows);
  for (int64_t block = 1; block < size; block *= 2) {
    SmallVector<int64_t> upper;
    SmallVector<int64_t> lower;
    for (int64_t lane : llvm::seq(size)) {
      upper.push_back(lane & block ? size + lane - block : lane);
      lower.push_back(upper.back() + block);
    }
    for (int64_t row : llvm::seq(size)) {
      if (row & block)
        continue;
      Value first = rows[row];
      Value second = rows[row + block];
      rows[row] = vector::ShuffleOp::create(builder, first, second, upper);
      rows[row + block] =
          vector::ShuffleOp::create(builder, first, second, lower);
    }
  }
}

/// For an operand whose columns are contiguous, such as attention's keys.
static void packByTransposing(Kernel &kernel, mhlo::DotGeneralOp dot,
                              const PanelSlice &slice, Array target,
                              const Expr &firstRow) {
  int64_t lanes = std::min(kernel.code.getLanes(), slice.width);
  Expr lastColumn = hlo::getShape(dot.getRhs())[2] - 1;
  kernel.forEach(0, slice.width / lanes, [&](const Expr &group) {
    Index columns;
    for (int64_t lane : llvm::seq(lanes))
      columns.push_back(kernel.name(
          min(slice.panel * slice.width + group * lanes + lane, lastColumn)));
    auto packSquare = [&](const Expr &k, ValueRange) {
      Values square = llvm::map_to_vector(columns, [&](const Expr &column) {
        return kernel.indices.splat(
            emitFactor(kernel, dot, dot.getRhs(), {slice.batch, k, column}));
      });
      transpose(kernel.builder, square);
      Expr lane = kernel.indices.getLane();
      Expr row = firstRow + k - lane - slice.begin;
      for (Value vector : square) {
        kernel.storeScratch(vector, target, {row, group * lanes + lane});
        row += 1;
      }
      return Values();
    };
    kernel.forEachVector(lanes, floorDiv(slice.begin, lanes),
                         floorDiv(slice.end, lanes), {}, packSquare);
    kernel.forTail(lanes, slice.end, {}, packSquare);
  });
}

static void packByRows(Kernel &kernel, mhlo::DotGeneralOp dot,
                       const PanelSlice &slice, Array target,
                       const Expr &firstRow) {
  kernel.forPanel(
      slice.panel, slice.width, hlo::getShape(dot.getRhs())[2],
      [&](const Expr &column) {
        kernel.forEach(slice.begin, slice.end, [&](const Expr &k) {
          kernel.storeScratch(
              emitFactor(kernel, dot, dot.getRhs(), {slice.batch, k, column}),
              target, {firstRow + k - slice.begin, kernel.indices.getLane()});
        });
      });
}

void emitPacking(Kernel &kernel, mhlo::DotGeneralOp dot,
                 const PanelSlice &slice, Array target, const Expr &firstRow) {
  auto gathersAlong = [&](size_t dim) {
    return kernel
               .probe(kernel.code.getLanes(),
                      [&](const Expr &position) {
                        Index index = {slice.batch, slice.begin, slice.panel};
                        index[dim] = position;
                        kernel.elements.emit(dot.getRhs(), index);
                      })
               .gathers > 0;
  };
  if (gathersAlong(2) && !gathersAlong(1))
    packByTransposing(kernel, dot, slice, target, firstRow);
  else
    packByRows(kernel, dot, slice, target, firstRow);
}

} // namespace mlir::disc::cpu
