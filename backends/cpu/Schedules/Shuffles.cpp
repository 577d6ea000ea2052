#include "Schedules/Shuffles.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::disc::cpu {

Values narrow(ImplicitLocOpBuilder &builder, Values vectors, int64_t lanes,
              function_ref<Values(ValueRange, ValueRange)> combine) {
  int64_t half = cast<VectorType>(vectors[0].getType()).getNumElements() / 2;
  for (; half >= lanes; half /= 2) {
    auto take = [&](int64_t first) {
      return llvm::map_to_vector(vectors, [&](Value whole) -> Value {
        return vector::ShuffleOp::create(
            builder, whole, whole,
            llvm::to_vector(llvm::seq(first, first + half)));
      });
    };
    Values low = take(0);
    vectors = combine(low, take(half));
  }
  return vectors;
}

Index getClampedRun(Kernel &kernel, const Expr &first, int64_t count,
                    const Expr &end) {
  return llvm::map_to_vector<4>(llvm::seq(count), [&](int64_t offset) {
    return kernel.name(min(first + offset, end - 1));
  });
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

void copyTransposing(Kernel &kernel, const Rectangle &part,
                     function_ref<Value(const Expr &, const Expr &)> read,
                     Array target, const Expr &targetRow) {
  int64_t lanes = std::min(kernel.code.getLanes(), part.width);
  Expr groups =
      min(ceilDiv(part.columns - part.firstColumn, lanes), part.width / lanes);
  kernel.forEach(0, groups, [&](const Expr &group) {
    Index columns = getClampedRun(kernel, part.firstColumn + group * lanes,
                                  lanes, part.columns);
    auto copySquare = [&](const Expr &rows, ValueRange) {
      Values square = llvm::map_to_vector(columns, [&](const Expr &column) {
        return kernel.indices.splat(read(rows, column));
      });
      transpose(kernel.builder, square);
      Expr lane = kernel.indices.getLane();
      Expr row = targetRow + rows - lane - part.firstRow;
      for (Value vector : square) {
        kernel.storeScratch(vector, target, {row, group * lanes + lane});
        row += 1;
      }
      return Values();
    };
    kernel.forEachVector(lanes, floorDiv(part.firstRow, lanes),
                         floorDiv(part.endRow, lanes), {}, copySquare);
    kernel.forTail(lanes, part.endRow, {}, copySquare);
  });
}

} // namespace mlir::disc::cpu
