// What is known about symbols, and the simplifications that follow from it.

#ifndef MLIR_HLO_SYMBOLIC_FACTS_H
#define MLIR_HLO_SYMBOLIC_FACTS_H

#include "mlir-hlo/Symbolic/Expr.h"

#include <map>

namespace mlir::hlo {

/// Inclusive bounds. A missing one is infinite.
struct Interval {
  std::optional<int64_t> lower;
  std::optional<int64_t> upper;
};

/// Bounds on symbols. Nothing is assumed of a symbol that was not mentioned,
/// not even its sign.
class Facts {
public:
  /// Records that `expr >= 0`.
  void assumeNonNegative(const Expr &expr);
  /// Records that `0 <= symbol < extent`. `extent` must not use `symbol`.
  void assumeIndex(unsigned symbol, const Expr &extent);

  Interval getInterval(const Expr &expr) const;

  /// These are true only where there is a proof.
  bool isNonNegative(const Expr &expr) const;
  bool isAtMost(const Expr &lhs, const Expr &rhs) const {
    return isNonNegative(rhs - lhs);
  }

  /// Removes each division, minimum and maximum that the facts decide.
  Expr simplify(const Expr &expr) const;

private:
  Interval getInterval(const Atom &atom) const;
  Interval getInterval(const Term &term) const;
  /// An expression without index symbols that is never above `expr`.
  Expr boundIndicesBelow(const Expr &expr) const;
  Expr simplifyFloorDiv(const Expr &dividend, const Expr &divisor) const;

  std::map<Atom, Interval> intervals;
  std::map<unsigned, Expr> indexExtents;
  /// Facts that relate several atoms.
  std::vector<Expr> nonNegatives;
};

} // namespace mlir::hlo

#endif // MLIR_HLO_SYMBOLIC_FACTS_H
