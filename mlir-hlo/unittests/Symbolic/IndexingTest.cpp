#include "mlir-hlo/Symbolic/Indexing.h"

#include <gtest/gtest.h>

namespace mlir::hlo {
namespace {

const Expr m = Expr::symbol(0);
const Expr n = Expr::symbol(1);
const Expr i = Expr::symbol(2);
const Expr j = Expr::symbol(3);
const Expr k = Expr::symbol(4);

TEST(Indexing, PositionsAreRowMajor) {
  EXPECT_EQ(linearize({i, j, k}, {m, n, 4}), 4 * n * i + 4 * j + k);
  EXPECT_EQ(linearize({}, {}), 0);
}

TEST(Indexing, DelinearizeCountsThroughTheElements) {
  int64_t position = 0;
  for (int64_t plane = 0; plane < 2; ++plane)
    for (int64_t row = 0; row < 3; ++row)
      for (int64_t column = 0; column < 5; ++column)
        EXPECT_EQ(delinearize(position++, {2, 3, 1, 5}),
                  (Index{plane, row, 0, column}));
}

TEST(Indexing, LinearizeUndoesDelinearizeWithNoDivision) {
  Shape shape = {m, n, 4};
  EXPECT_EQ(linearize(delinearize(i, shape), shape), i);
}

TEST(Indexing, DimensionsOfOneNeedNoDivision) {
  EXPECT_EQ(delinearize(i, {1, n, 1}), (Index{0, i, 0}));
}

TEST(Indexing, RowsAndColumnsSplitApart) {
  EXPECT_EQ(splitIndex(i, j, {m, n}, 1), (Index{i, j}));
  EXPECT_EQ(splitIndex(7, 5, {4, 3, 2, 4}, 2), (Index{2, 1, 1, 1}));
  EXPECT_EQ(splitIndex(0, j, {n}, 0), Index{j});
}

TEST(Indexing, ReshapeKeepsTheCoordinatesOfSharedDimensions) {
  EXPECT_EQ(reshapeIndex({i, j, k}, {m, 3, 4}, {m, 12}), (Index{i, 4 * j + k}));
  EXPECT_EQ(reshapeIndex({i, j, k}, {m, n, 4}, {m * n, 4}),
            (Index{i * n + j, k}));
  EXPECT_EQ(reshapeIndex({i, j}, {m, 12}, {m, 3, 4}),
            (Index{i, floorDiv(j, 4), mod(j, 4)}));
}

TEST(Indexing, ReshapeKeepsEachElementInPlace) {
  const Shape shapes[] = {{24},    {4, 6},       {6, 4},   {2, 3, 4},
                          {1, 24}, {2, 1, 2, 6}, {8, 3, 1}};
  for (const Shape &from : shapes)
    for (const Shape &to : shapes)
      for (int64_t position = 0; position < 24; ++position)
        EXPECT_EQ(reshapeIndex(delinearize(position, from), from, to),
                  delinearize(position, to));
}

TEST(Indexing, FindsTheShortestPrefix) {
  Shape shape = {m, 1, n, 4};
  EXPECT_EQ(findPrefix(shape, 1), 0U);
  EXPECT_EQ(findPrefix(shape, m), 1U);
  EXPECT_EQ(findPrefix(shape, 4 * n * m), 4U);
  EXPECT_EQ(findPrefix(shape, n), std::nullopt);
}

TEST(Indexing, IsPositiveGivesZeroOrOne) {
  EXPECT_EQ(isPositive(-3), 0);
  EXPECT_EQ(isPositive(0), 0);
  EXPECT_EQ(isPositive(7), 1);
}

TEST(Indexing, PicksDimensions) {
  EXPECT_EQ(select({m, n, 4}, {2, 0}), (Shape{4, m}));
  EXPECT_EQ(getOtherDims(5, {3, 0}, {1}), (SmallVector<int64_t>{2, 4}));
}

} // namespace
} // namespace mlir::hlo
