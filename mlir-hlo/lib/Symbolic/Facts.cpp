#include "mlir-hlo/Symbolic/Facts.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

namespace mlir::hlo {

using Bound = std::optional<int64_t>;

/// Applies `function` where both bounds are finite.
template <typename Function>
static Bound combine(Bound lhs, Bound rhs, Function function) {
  return lhs && rhs ? Bound(function(*lhs, *rhs)) : std::nullopt;
}

/// Applies `function` where both bounds are finite, else gives the finite one.
template <typename Function>
static Bound tighten(Bound lhs, Bound rhs, Function function) {
  if (lhs && rhs)
    return function(*lhs, *rhs);
  return lhs ? lhs : rhs;
}

static bool isAtLeast(Bound lower, int64_t value) {
  return lower && *lower >= value;
}

static Interval intersect(const Interval &lhs, const Interval &rhs) {
  return {tighten(lhs.lower, rhs.lower, std::ranges::max),
          tighten(lhs.upper, rhs.upper, std::ranges::min)};
}

static Interval multiply(const Interval &lhs, const Interval &rhs) {
  return {combine(lhs.lower, rhs.lower, llvm::checkedMul<int64_t>),
          combine(lhs.upper, rhs.upper, llvm::checkedMul<int64_t>)};
}

void Facts::assumeNonNegative(const Expr &expr) {
  ArrayRef<Term> terms = expr.getTerms();
  int64_t constant = 0;
  if (!terms.empty() && terms[0].factors.empty())
    constant = terms.consume_front().coefficient;
  if (terms.size() != 1 || terms[0].factors.size() != 1 ||
      constant == INT64_MIN || terms[0].coefficient == INT64_MIN) {
    nonNegatives.push_back(expr);
    return;
  }
  int64_t scale = terms[0].coefficient;
  Interval known;
  if (scale > 0)
    known.lower = llvm::divideCeilSigned(-constant, scale);
  else
    known.upper = llvm::divideFloorSigned(constant, -scale);
  Interval &interval = intervals[terms[0].factors[0]];
  interval = intersect(interval, known);
}

void Facts::assumeIndex(unsigned symbol, const Expr &extent) {
  intervals[Atom(symbol)] = {0, getInterval(extent - 1).upper};
  indexExtents[symbol] = extent;
}

Interval Facts::getInterval(const Atom &atom) const {
  auto found = intervals.find(atom);
  Interval known = found == intervals.end() ? Interval() : found->second;
  if (atom.isSymbol())
    return known;
  Interval lhs = getInterval(atom.getLhs());
  Interval rhs = getInterval(atom.getRhs());
  if (atom.getKind() == Atom::Kind::Min)
    return intersect(known, {combine(lhs.lower, rhs.lower, std::ranges::min),
                             tighten(lhs.upper, rhs.upper, std::ranges::min)});
  if (atom.getKind() == Atom::Kind::Max)
    return intersect(known, {tighten(lhs.lower, rhs.lower, std::ranges::max),
                             combine(lhs.upper, rhs.upper, std::ranges::max)});
  auto divide = [](int64_t dividend, int64_t divisor) {
    return llvm::divideFloorSigned(dividend, std::max<int64_t>(divisor, 1));
  };
  if (Bound divisor = atom.getRhs().getConstant())
    return intersect(known, {combine(lhs.lower, divisor, divide),
                             combine(lhs.upper, divisor, divide)});
  // Not `isNonNegative`: it would come back here for a fact that has this atom.
  if (isAtLeast(lhs.lower, 0) ||
      llvm::is_contained(nonNegatives, atom.getLhs()) ||
      isAtLeast(getInterval(boundIndicesBelow(atom.getLhs())).lower, 0))
    return intersect(known,
                     {0, combine(lhs.upper, rhs.lower.value_or(1), divide)});
  return known;
}

Interval Facts::getInterval(const Term &term) const {
  Interval interval{1, 1};
  for (const Atom &atom : term.factors) {
    Interval factor = getInterval(atom);
    if (term.factors.size() > 1 && !isAtLeast(factor.lower, 0))
      return {};
    interval = multiply(interval, factor);
  }
  interval = multiply(interval, {term.coefficient, term.coefficient});
  if (term.coefficient < 0)
    std::swap(interval.lower, interval.upper);
  return interval;
}

Interval Facts::getInterval(const Expr &expr) const {
  Interval sum{0, 0};
  for (const Term &term : expr.getTerms()) {
    Interval addend = getInterval(term);
    sum = {combine(sum.lower, addend.lower, llvm::checkedAdd<int64_t>),
           combine(sum.upper, addend.upper, llvm::checkedAdd<int64_t>)};
  }
  return sum;
}

Expr Facts::boundIndicesBelow(const Expr &expr) const {
  Expr bound;
  for (const Term &term : expr.getTerms()) {
    Expr addend(term);
    // A term whose factors are not negative is monotonic in each of them.
    if (isAtLeast(getInterval(Term{term.factors, 1}).lower, 0)) {
      addend = addend.mapAtoms([&](const Atom &atom) {
        auto extent = atom.isSymbol() ? indexExtents.find(atom.getSymbol())
                                      : indexExtents.end();
        if (extent == indexExtents.end())
          return Expr(atom);
        return term.coefficient > 0 ? Expr(0) : extent->second - 1;
      });
    }
    bound += addend;
  }
  return bound;
}

/// Whether both have a term with the same factors, other than the constant.
static bool shareTerm(const Expr &lhs, const Expr &rhs) {
  return llvm::any_of(lhs.getTerms(), [&](const Term &term) {
    return !term.factors.empty() &&
           llvm::any_of(rhs.getTerms(), [&](const Term &other) {
             return other.factors == term.factors;
           });
  });
}

bool Facts::isNonNegative(const Expr &expr) const {
  auto follows = [&](const Expr &claim) {
    return isAtLeast(getInterval(claim).lower, 0);
  };
  // Taking away a fact that cancels no term can only lower the bound.
  auto followsFrom = [&](const Expr &known) {
    return shareTerm(expr, known) && follows(expr - known);
  };
  return follows(expr) ||
         (!indexExtents.empty() && follows(boundIndicesBelow(expr))) ||
         llvm::any_of(nonNegatives, followsFrom);
}

Expr Facts::simplifyFloorDiv(const Expr &dividend, const Expr &divisor) const {
  auto isBelow = [&](const Expr &value, const Expr &limit) {
    return isNonNegative(value) && isAtMost(value + 1, limit);
  };
  auto [quotient, rest] = dividend.splitMultiples(divisor);
  if (isBelow(rest, divisor))
    return quotient;
  if (divisor.getTerms().size() != 1)
    return floorDiv(dividend, divisor);

  // (g * x + r) / (g * d) is x / d, where 0 <= r < g. This is what frees a
  // division from the lanes of an aligned vector.
  const Term &scale = divisor.getTerms()[0];
  for (const Term &term : rest.getTerms()) {
    Term common{{}, std::gcd(term.coefficient, scale.coefficient)};
    std::ranges::set_intersection(term.factors, scale.factors,
                                  std::back_inserter(common.factors));
    Expr factor(common);
    if (factor == 1)
      continue;
    auto [coarse, fine] = rest.splitMultiples(factor);
    if (isBelow(fine, factor))
      return quotient +
             simplifyFloorDiv(coarse, divisor.splitMultiples(factor).first);
  }
  return floorDiv(dividend, divisor);
}

Expr Facts::simplify(const Expr &expr) const {
  return expr.mapAtoms([&](const Atom &atom) {
    if (atom.isSymbol()) {
      Interval interval = getInterval(atom);
      bool isFixed = interval.lower && interval.lower == interval.upper;
      return isFixed ? Expr(*interval.lower) : Expr(atom);
    }
    Expr lhs = simplify(atom.getLhs());
    Expr rhs = simplify(atom.getRhs());
    if (atom.getKind() == Atom::Kind::FloorDiv)
      return simplifyFloorDiv(lhs, rhs);
    bool isMin = atom.getKind() == Atom::Kind::Min;
    if (isAtMost(lhs, rhs))
      return isMin ? lhs : rhs;
    if (isAtMost(rhs, lhs))
      return isMin ? rhs : lhs;
    return apply(atom.getKind(), lhs, rhs);
  });
}

} // namespace mlir::hlo
