#include "mlir-hlo/Symbolic/Indexing.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace mlir::hlo {

Expr linearize(ArrayRef<Expr> index, ArrayRef<Expr> shape) {
  Expr position;
  for (auto [coordinate, extent] : llvm::zip_equal(index, shape))
    position = position * extent + coordinate;
  return position;
}

Index delinearize(const Expr &position, ArrayRef<Expr> shape) {
  Index index;
  Expr major;
  for (auto [dim, extent] : llvm::enumerate(shape)) {
    Expr upToHere =
        extent == 1 ? major
                    : floorDiv(position, product(shape.drop_front(dim + 1)));
    index.push_back(upToHere - major * extent);
    major = std::move(upToHere);
  }
  return index;
}

Index splitIndex(const Expr &row, const Expr &column, ArrayRef<Expr> shape,
                 size_t rowRank) {
  Index index = delinearize(row, shape.take_front(rowRank));
  index.append(delinearize(column, shape.drop_front(rowRank)));
  return index;
}

std::optional<size_t> findPrefix(ArrayRef<Expr> shape, const Expr &count) {
  for (size_t rank = 0; rank <= shape.size(); ++rank)
    if (product(shape.take_front(rank)) == count)
      return rank;
  return std::nullopt;
}

Index reshapeIndex(ArrayRef<Expr> index, ArrayRef<Expr> from,
                   ArrayRef<Expr> to) {
  for (size_t rank = 1; rank < from.size(); ++rank) {
    ArrayRef<Expr> head = from.take_front(rank);
    std::optional<size_t> match = findPrefix(to, product(head));
    if (!match)
      continue;
    Index result = delinearize(linearize(index.take_front(rank), head),
                               to.take_front(*match));
    result.append(reshapeIndex(index.drop_front(rank), from.drop_front(rank),
                               to.drop_front(*match)));
    return result;
  }
  return delinearize(linearize(index, from), to);
}

Shape select(ArrayRef<Expr> values, ArrayRef<int64_t> positions) {
  return llvm::map_to_vector<4>(positions,
                                [&](int64_t at) { return values[at]; });
}

SmallVector<int64_t> getOtherDims(size_t rank, ArrayRef<int64_t> some,
                                  ArrayRef<int64_t> others) {
  return llvm::filter_to_vector(llvm::seq(static_cast<int64_t>(rank)),
                                [&](int64_t dim) {
                                  return !llvm::is_contained(some, dim) &&
                                         !llvm::is_contained(others, dim);
                                });
}

} // namespace mlir::hlo
