#include "Schedules/Shuffles.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::disc::cpu {

static int64_t getLaneCount(ValueRange vectors) {
  return cast<VectorType>(vectors[0].getType()).getNumElements();
}

/// Vectors of `count` lanes. `origin` says where each comes from.
static Values pickLanes(ImplicitLocOpBuilder &builder, ValueRange vectors,
                        int64_t count, function_ref<int64_t(int64_t)> origin) {
  auto origins = llvm::map_to_vector(llvm::seq(count), origin);
  return llvm::map_to_vector(vectors, [&](Value whole) -> Value {
    return vector::ShuffleOp::create(builder, whole, whole, origins);
  });
}

Values narrow(ImplicitLocOpBuilder &builder, Values vectors, int64_t lanes,
              Combiner combine) {
  for (int64_t half = getLaneCount(vectors) / 2; half >= lanes; half /= 2) {
    auto take = [&](int64_t first) {
      return pickLanes(builder, vectors, half,
                       [&](int64_t lane) { return first + lane; });
    };
    Values low = take(0);
    vectors = combine(low, take(half));
  }
  return vectors;
}

Values foldLanes(ImplicitLocOpBuilder &builder, Values vectors,
                 Combiner combine) {
  for (int64_t half = getLaneCount(vectors) / 2; half > 0; half /= 2) {
    auto take = [&](int64_t first) {
      return pickLanes(builder, vectors, half,
                       [&](int64_t lane) { return first + 2 * lane; });
    };
    Values even = take(0);
    vectors = combine(even, take(1));
  }
  return getLastLane(builder, vectors);
}

/// Sklansky's scan: in ever longer runs, the upper half takes in the last lane
/// of the lower half.
Values scanLanes(ImplicitLocOpBuilder &builder, Values vectors,
                 Combiner combine) {
  int64_t lanes = getLaneCount(vectors);
  for (int64_t half = 1; half < lanes; half *= 2) {
    Values before = pickLanes(builder, vectors, lanes, [&](int64_t lane) {
      return lane - lane % (2 * half) + half - 1;
    });
    auto blend = llvm::map_to_vector(llvm::seq(lanes), [&](int64_t lane) {
      return lane & half ? lanes + lane : lane;
    });
    for (auto [own, combined] : llvm::zip(vectors, combine(before, vectors)))
      own = vector::ShuffleOp::create(builder, own, combined, blend);
  }
  return vectors;
}

Values getLastLane(ImplicitLocOpBuilder &builder, ValueRange vectors) {
  return llvm::map_to_vector(vectors, [&](Value whole) -> Value {
    return vector::ExtractOp::create(builder, whole, getLaneCount(whole) - 1);
  });
}

Value interleave(ImplicitLocOpBuilder &builder, Values vectors) {
  int64_t lanes = getLaneCount(vectors), count = std::ssize(vectors);
  vectors.resize(llvm::PowerOf2Ceil(count), vectors.back());
  while (vectors.size() > 1) {
    auto both = llvm::to_vector(llvm::seq(2 * getLaneCount(vectors)));
    for (size_t pair : llvm::seq(vectors.size() / 2))
      vectors[pair] = vector::ShuffleOp::create(builder, vectors[2 * pair],
                                                vectors[2 * pair + 1], both);
    vectors.truncate(vectors.size() / 2);
  }
  return pickLanes(builder, vectors, count * lanes, [&](int64_t lane) {
    return lane % count * lanes + lane / count;
  })[0];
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
