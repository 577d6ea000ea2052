// Integer expressions over symbols. They describe both the extents of tensors
// and the indices that kernels compute.

#ifndef MLIR_HLO_SYMBOLIC_EXPR_H
#define MLIR_HLO_SYMBOLIC_EXPR_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <compare>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace mlir {
class AsmParser;
} // namespace mlir

namespace mlir::hlo {

class Expr;

/// A factor that sums and products cannot be distributed into.
class Atom {
public:
  enum class Kind : uint8_t { Symbol, FloorDiv, Min, Max };

  explicit Atom(unsigned symbol) : symbol(symbol) {}
  Atom(Kind kind, Expr lhs, Expr rhs);

  Kind getKind() const { return kind; }
  bool isSymbol() const { return kind == Kind::Symbol; }
  unsigned getSymbol() const { return symbol; }
  const Expr &getLhs() const;
  const Expr &getRhs() const;

  std::strong_ordering operator<=>(const Atom &other) const;
  bool operator==(const Atom &other) const { return (*this <=> other) == 0; }

private:
  Kind kind = Kind::Symbol;
  unsigned symbol = 0;
  std::shared_ptr<const std::pair<Expr, Expr>> operands;
};

/// A product of atoms, in order, times a coefficient that is not 0.
struct Term {
  std::vector<Atom> factors;
  int64_t coefficient = 1;

  auto operator<=>(const Term &) const = default;
};

/// A polynomial over atoms, in a normal form: expressions that are equal by the
/// rules of a ring compare equal. There is no remainder atom. `mod(x, d)` is
/// `x - d * floordiv(x, d)`, so splitting an index and joining it again cancels
/// by itself. Coefficients wrap at 64 bits.
class Expr {
public:
  Expr(int64_t constant = 0);
  explicit Expr(Atom atom);
  explicit Expr(Term term);
  static Expr symbol(unsigned id) { return Expr(Atom(id)); }

  /// The constant term, if there is one, is first.
  ArrayRef<Term> getTerms() const { return terms; }
  std::optional<int64_t> getConstant() const;
  std::optional<unsigned> getSymbol() const;
  std::optional<Atom> getAtom() const;

  /// Calls `callback` for each occurrence of a symbol, at any depth.
  void walkSymbols(function_ref<void(unsigned)> callback) const;
  bool uses(unsigned symbol) const;

  /// Replaces each symbol by what `replacement` gives for it.
  Expr substitute(function_ref<Expr(unsigned)> replacement) const;
  /// Replaces each outermost atom by what `replacement` gives for it.
  Expr mapAtoms(function_ref<Expr(const Atom &)> replacement) const;

  /// Gives `quotient` and `rest` such that this is `quotient * divisor + rest`.
  /// The quotient takes the terms that are plainly multiples of the divisor.
  std::pair<Expr, Expr> splitMultiples(const Expr &divisor) const;

  friend Expr operator+(const Expr &lhs, const Expr &rhs);
  friend Expr operator*(const Expr &lhs, const Expr &rhs);
  friend Expr operator-(const Expr &lhs, const Expr &rhs);
  Expr operator-() const { return Expr(0) - *this; }
  Expr &operator+=(const Expr &other) { return *this = *this + other; }
  Expr &operator*=(const Expr &other) { return *this = *this * other; }

  /// A structural order, for containers. `Facts` compares values.
  std::strong_ordering operator<=>(const Expr &other) const;
  bool operator==(const Expr &other) const { return terms == other.terms; }

  /// The syntax is `2*s0*s1 - floordiv(s2, 4) + min(s0, 8)`.
  std::string str() const;
  static FailureOr<Expr> parse(AsmParser &parser);

private:
  static Expr fromTerms(std::vector<Term> terms);

  std::vector<Term> terms;
};

/// The divisor must be positive wherever the result matters.
Expr floorDiv(const Expr &dividend, const Expr &divisor);
Expr ceilDiv(const Expr &dividend, const Expr &divisor);
Expr mod(const Expr &dividend, const Expr &divisor);
Expr min(const Expr &lhs, const Expr &rhs);
Expr max(const Expr &lhs, const Expr &rhs);
/// Applies the function above that `kind` names.
Expr apply(Atom::Kind kind, const Expr &lhs, const Expr &rhs);
Expr product(ArrayRef<Expr> factors);

llvm::hash_code hash_value(const Expr &expr); // NOLINT: LLVM looks this up.
raw_ostream &operator<<(raw_ostream &os, const Expr &expr);

/// The extents of a tensor.
using Shape = SmallVector<Expr, 4>;

} // namespace mlir::hlo

#endif // MLIR_HLO_SYMBOLIC_EXPR_H
