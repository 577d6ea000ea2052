#include "Samples.h"

#include <gtest/gtest.h>

namespace mlir::hlo {
namespace {

const Expr a = Expr::symbol(0);
const Expr b = Expr::symbol(1);

TEST(Expr, EqualPolynomialsCompareEqual) {
  EXPECT_EQ((a + b) * (a - b), a * a - b * b);
  EXPECT_EQ(hash_value(a * b + 1), hash_value(1 + b * a));
  EXPECT_EQ((a + 3 - a).getConstant(), 3);
  EXPECT_NE(a, b);
}

TEST(Expr, DivisionTakesOutMultiples) {
  EXPECT_EQ(floorDiv(4 * a + 8, 4), a + 2);
  EXPECT_EQ(floorDiv(a * b + b, b), a + 1);
  EXPECT_EQ(floorDiv(2 * a, 4), floorDiv(a, 2));
  EXPECT_EQ(floorDiv(floorDiv(a, 2), 3), floorDiv(a, 6));
}

TEST(Expr, DivisionRoundsDown) {
  EXPECT_EQ(floorDiv(-7, 2), -4);
  EXPECT_EQ(ceilDiv(7, 2), 4);
  EXPECT_EQ(mod(-7, 2), 1);
}

TEST(Expr, SplittingAndJoiningAnIndexCancels) {
  EXPECT_EQ(floorDiv(a, b) * b + mod(a, b), a);
}

TEST(Expr, ExtremesCommuteAndFold) {
  EXPECT_EQ(min(a, b), min(b, a));
  EXPECT_EQ(min(a + 1, a), a);
  EXPECT_EQ(max(a + 1, a), a + 1);
}

TEST(Expr, SubstitutionReachesIntoAtoms) {
  Expr half = floorDiv(a, 2);
  EXPECT_TRUE(half.uses(0));
  EXPECT_FALSE(half.uses(1));
  EXPECT_EQ(half.substitute([](unsigned) { return 2 * b + 1; }), b);
}

TEST(Expr, PrintsTheConstantLast) {
  EXPECT_EQ((2 * a * b - floorDiv(b, 4) - 1).str(),
            "2*s0*s1 - floordiv(s1, 4) - 1");
}

TEST(Expr, NormalFormKeepsTheValue) {
  Sampler sampler(1);
  for (int round = 0; round < 5000; ++round) {
    for (int64_t &value : sampler.point)
      value = sampler.pick(-9, 9);
    auto [expr, value] = sampler.make(3);
    ASSERT_EQ(sampler.evaluate(expr), value) << expr.str();
  }
}

} // namespace
} // namespace mlir::hlo
