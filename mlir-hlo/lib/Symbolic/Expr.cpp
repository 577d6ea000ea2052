#include "mlir-hlo/Symbolic/Expr.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <numeric>

namespace mlir::hlo {

static int64_t wrappingAdd(int64_t lhs, int64_t rhs) {
  return static_cast<int64_t>(static_cast<uint64_t>(lhs) + rhs);
}

static int64_t wrappingMul(int64_t lhs, int64_t rhs) {
  return static_cast<int64_t>(static_cast<uint64_t>(lhs) * rhs);
}

Atom::Atom(Kind kind, Expr lhs, Expr rhs)
    : kind(kind), operands(std::make_shared<std::pair<Expr, Expr>>(
                      std::move(lhs), std::move(rhs))) {}

const Expr &Atom::getLhs() const { return operands->first; }
const Expr &Atom::getRhs() const { return operands->second; }

std::strong_ordering Atom::operator<=>(const Atom &other) const {
  if (kind != other.kind)
    return kind <=> other.kind;
  if (operands == other.operands)
    return symbol <=> other.symbol;
  return *operands <=> *other.operands;
}

Expr::Expr(int64_t constant) : Expr(Term{{}, constant}) {}

Expr::Expr(Atom atom) : Expr(Term{{std::move(atom)}, 1}) {}

Expr::Expr(Term term) {
  if (term.coefficient != 0)
    terms.push_back(std::move(term));
}

Expr Expr::fromTerms(std::vector<Term> terms) {
  std::ranges::sort(terms);
  Expr sum;
  for (Term &term : terms) {
    if (sum.terms.empty() || sum.terms.back().factors != term.factors)
      sum.terms.push_back(std::move(term));
    else
      sum.terms.back().coefficient =
          wrappingAdd(sum.terms.back().coefficient, term.coefficient);
  }
  std::erase_if(sum.terms, [](const Term &t) { return t.coefficient == 0; });
  return sum;
}

std::strong_ordering Expr::operator<=>(const Expr &other) const {
  return terms <=> other.terms;
}

std::optional<int64_t> Expr::getConstant() const {
  if (terms.empty())
    return 0;
  if (terms.size() == 1 && terms[0].factors.empty())
    return terms[0].coefficient;
  return std::nullopt;
}

std::optional<Atom> Expr::getAtom() const {
  if (terms.size() != 1 || terms[0].coefficient != 1 ||
      terms[0].factors.size() != 1)
    return std::nullopt;
  return terms[0].factors[0];
}

std::optional<unsigned> Expr::getSymbol() const {
  std::optional<Atom> atom = getAtom();
  if (!atom || !atom->isSymbol())
    return std::nullopt;
  return atom->getSymbol();
}

void Expr::walkSymbols(function_ref<void(unsigned)> callback) const {
  for (const Term &term : terms) {
    for (const Atom &atom : term.factors) {
      if (atom.isSymbol()) {
        callback(atom.getSymbol());
        continue;
      }
      atom.getLhs().walkSymbols(callback);
      atom.getRhs().walkSymbols(callback);
    }
  }
}

bool Expr::uses(unsigned symbol) const {
  bool found = false;
  walkSymbols([&](unsigned used) { found |= used == symbol; });
  return found;
}

Expr Expr::mapAtoms(function_ref<Expr(const Atom &)> replacement) const {
  std::vector<Term> mapped;
  for (const Term &term : terms) {
    Expr value = term.coefficient;
    for (const Atom &atom : term.factors)
      value *= replacement(atom);
    llvm::append_range(mapped, value.terms);
  }
  return fromTerms(std::move(mapped));
}

Expr Expr::substitute(function_ref<Expr(unsigned)> replacement) const {
  return mapAtoms([&](const Atom &atom) {
    if (atom.isSymbol())
      return replacement(atom.getSymbol());
    return apply(atom.getKind(), atom.getLhs().substitute(replacement),
                 atom.getRhs().substitute(replacement));
  });
}

static std::optional<Term> divideExactly(const Term &dividend,
                                         const Term &divisor) {
  if (divisor.coefficient <= 0 ||
      dividend.coefficient % divisor.coefficient != 0 ||
      !std::ranges::includes(dividend.factors, divisor.factors))
    return std::nullopt;
  Term quotient{{}, dividend.coefficient / divisor.coefficient};
  std::ranges::set_difference(dividend.factors, divisor.factors,
                              std::back_inserter(quotient.factors));
  return quotient;
}

std::pair<Expr, Expr> Expr::splitMultiples(const Expr &divisor) const {
  Expr quotient;
  Expr rest = *this;
  if (divisor.terms.empty())
    return {quotient, rest};
  for (const Term &term : terms) {
    std::optional<Term> factor = divideExactly(term, divisor.terms.back());
    if (!factor)
      continue;
    // Each term of the multiple must be there, so that all of them cancel.
    Expr remaining = rest - Expr(*factor) * divisor;
    if (remaining.terms.size() + divisor.terms.size() != rest.terms.size())
      continue;
    quotient += Expr(*factor);
    rest = std::move(remaining);
  }
  return {quotient, rest};
}

Expr operator+(const Expr &lhs, const Expr &rhs) {
  std::vector<Term> terms = lhs.terms;
  llvm::append_range(terms, rhs.terms);
  return Expr::fromTerms(std::move(terms));
}

Expr operator*(const Expr &lhs, const Expr &rhs) {
  std::vector<Term> terms;
  for (const Term &left : lhs.terms) {
    for (const Term &right : rhs.terms) {
      Term &term = terms.emplace_back();
      term.coefficient = wrappingMul(left.coefficient, right.coefficient);
      std::ranges::merge(left.factors, right.factors,
                         std::back_inserter(term.factors));
    }
  }
  return Expr::fromTerms(std::move(terms));
}

Expr operator-(const Expr &lhs, const Expr &rhs) { return lhs + rhs * -1; }

/// The greatest constant that divides all coefficients of both.
static int64_t getCommonFactor(const Expr &lhs, const Expr &rhs) {
  uint64_t factor = 0;
  for (const Term &term :
       llvm::concat<const Term>(lhs.getTerms(), rhs.getTerms()))
    factor = std::gcd(factor, llvm::AbsoluteValue(term.coefficient));
  return static_cast<int64_t>(factor);
}

Expr floorDiv(const Expr &dividend, const Expr &divisor) {
  std::optional<int64_t> constantDivisor = divisor.getConstant();
  if (constantDivisor && *constantDivisor <= 1)
    return dividend;
  auto [quotient, rest] = dividend.splitMultiples(divisor);
  if (rest == 0)
    return quotient;
  if (std::optional<int64_t> constant = rest.getConstant();
      constant && constantDivisor)
    return quotient + llvm::divideFloorSigned(*constant, *constantDivisor);
  if (int64_t factor = getCommonFactor(rest, divisor); factor > 1)
    return quotient + floorDiv(rest.splitMultiples(factor).first,
                               divisor.splitMultiples(factor).first);
  if (std::optional<Atom> inner = rest.getAtom();
      inner && inner->getKind() == Atom::Kind::FloorDiv)
    return quotient + floorDiv(inner->getLhs(), inner->getRhs() * divisor);
  return quotient + Expr(Atom(Atom::Kind::FloorDiv, rest, divisor));
}

Expr ceilDiv(const Expr &dividend, const Expr &divisor) {
  return floorDiv(dividend + divisor - 1, divisor);
}

Expr mod(const Expr &dividend, const Expr &divisor) {
  return dividend - divisor * floorDiv(dividend, divisor);
}

static Expr getExtreme(Atom::Kind kind, const Expr &lhs, const Expr &rhs) {
  std::optional<int64_t> left = lhs.getConstant();
  std::optional<int64_t> right = rhs.getConstant();
  bool wantsLess = kind == Atom::Kind::Min;
  if (left && right)
    return (*left < *right) == wantsLess ? lhs : rhs;
  if (std::optional<int64_t> difference = (lhs - rhs).getConstant())
    return (*difference < 0) == wantsLess ? lhs : rhs;
  return Expr(lhs < rhs ? Atom(kind, rhs, lhs) : Atom(kind, lhs, rhs));
}

Expr min(const Expr &lhs, const Expr &rhs) {
  return getExtreme(Atom::Kind::Min, lhs, rhs);
}

Expr max(const Expr &lhs, const Expr &rhs) {
  return getExtreme(Atom::Kind::Max, lhs, rhs);
}

Expr apply(Atom::Kind kind, const Expr &lhs, const Expr &rhs) {
  return kind == Atom::Kind::FloorDiv ? floorDiv(lhs, rhs)
                                      : getExtreme(kind, lhs, rhs);
}

Expr product(ArrayRef<Expr> factors) {
  return std::accumulate(factors.begin(), factors.end(), Expr(1),
                         std::multiplies<>());
}

llvm::hash_code hash_value(const Expr &expr) {
  llvm::hash_code hash(0);
  for (const Term &term : expr.getTerms()) {
    hash = llvm::hash_combine(hash, term.coefficient);
    for (const Atom &atom : term.factors)
      hash = atom.isSymbol() ? llvm::hash_combine(hash, atom.getSymbol())
                             : llvm::hash_combine(hash, atom.getKind(),
                                                  atom.getLhs(), atom.getRhs());
  }
  return hash;
}

} // namespace mlir::hlo
