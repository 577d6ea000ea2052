#include "Samples.h"

#include "mlir-hlo/Symbolic/Facts.h"

#include <gtest/gtest.h>

namespace mlir::hlo {
namespace {

const Expr a = Expr::symbol(0);
const Expr b = Expr::symbol(1);
const Expr i = Expr::symbol(2);
const Expr j = Expr::symbol(3);

TEST(Facts, AssumesNothingOfASymbol) { EXPECT_FALSE(Facts().isNonNegative(a)); }

TEST(Facts, BoundsRoundInward) {
  Facts facts;
  facts.assumeNonNegative(2 * a - 3);
  facts.assumeNonNegative(20 - 3 * a);
  EXPECT_EQ(facts.getInterval(a).lower, 2);
  EXPECT_EQ(facts.getInterval(a).upper, 6);
  EXPECT_EQ(facts.simplify(min(a, 6) + max(a, 7)), a + 7);
}

TEST(Facts, UsesARelationBetweenSymbols) {
  Facts facts;
  facts.assumeNonNegative(b - a);
  EXPECT_EQ(facts.simplify(min(a, b + 1)), a);
  EXPECT_FALSE(facts.isAtMost(b, a));
}

TEST(Facts, RecoversIndicesFromAnOffset) {
  Facts facts;
  facts.assumeNonNegative(a);
  facts.assumeNonNegative(b);
  facts.assumeIndex(2, a);
  facts.assumeIndex(3, b);
  EXPECT_EQ(facts.simplify(floorDiv(i * b + j, b)), i);
  EXPECT_EQ(facts.simplify(mod(i * b + j, b)), j);
}

TEST(Facts, AFactMayHoldTheDivisionThatIsAskedAbout) {
  Facts facts;
  facts.assumeNonNegative(floorDiv(a, b) - i);
  EXPECT_FALSE(facts.isNonNegative(floorDiv(a, b)));
  EXPECT_TRUE(facts.isAtMost(i, floorDiv(a, b)));
}

/// Moves the sampler to a new point, and gives facts that are true there.
Facts makeFacts(Sampler &sampler) {
  Facts facts;
  for (unsigned extent : {0, 1}) {
    sampler.point[extent] = sampler.pick(1, 9);
    sampler.point[extent + 2] = sampler.pick(0, sampler.point[extent] - 1);
    facts.assumeNonNegative(Expr::symbol(extent));
    if (sampler.pick(0, 3) == 0)
      sampler.point[extent + 2] = sampler.pick(-9, 9);
    else
      facts.assumeIndex(extent + 2, Expr::symbol(extent));
  }
  for (int64_t count = sampler.pick(0, 3); count > 0; --count) {
    auto [expr, value] = sampler.make(static_cast<int>(sampler.pick(0, 2)));
    facts.assumeNonNegative((expr - value) * sampler.pick(-2, 2) +
                            sampler.pick(0, 2));
  }
  return facts;
}

TEST(Facts, ConclusionsAgreeWithEvaluation) {
  Sampler sampler(2);
  int proofs = 0;
  for (int round = 0; round < 20000; ++round) {
    Facts facts = makeFacts(sampler);
    auto [expr, value] = sampler.make(static_cast<int>(sampler.pick(1, 3)));
    SCOPED_TRACE("round " + std::to_string(round) + ": " + expr.str());
    ASSERT_EQ(sampler.evaluate(facts.simplify(expr)), value);
    Interval interval = facts.getInterval(expr);
    ASSERT_LE(interval.lower.value_or(value), value);
    ASSERT_GE(interval.upper.value_or(value), value);
    ASSERT_FALSE(facts.isAtMost(value + 1, expr));
    ASSERT_FALSE(facts.isAtMost(expr, value - 1));
    proofs += facts.isNonNegative(expr) ? 1 : 0;
  }
  EXPECT_GT(proofs, 2000);
}

} // namespace
} // namespace mlir::hlo
