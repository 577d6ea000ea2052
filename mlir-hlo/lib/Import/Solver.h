// The symbols of one function, the run-time checks on them, and what follows
// from those checks.

#ifndef MLIR_HLO_LIB_IMPORT_SOLVER_H
#define MLIR_HLO_LIB_IMPORT_SOLVER_H

#include "mlir-hlo/Symbolic/Facts.h"
#include "mlir/IR/Value.h"

#include <set>

namespace mlir::hlo {

/// A point of the function at which symbols get their values: first the input
/// extents, then data in the inputs, and then data in the results of each op.
///
/// A check runs at the last stage that it depends on, ahead of all ops after
/// that. So an equality may replace a symbol of its own stage everywhere: no op
/// can use that symbol before the check has passed.
using Stage = unsigned;
constexpr Stage extentStage = 0;
constexpr Stage inputDataStage = 1;
constexpr Stage firstOpStage = 2;

struct Symbol {
  enum class Kind : uint8_t { InputExtent, Element, Quotient };

  Kind kind;
  Stage stage;
  bool isSigned;
  /// The tensor, and the dimension or the row-major position of the element.
  Value source = {};
  int64_t position = 0;
  /// The value of a quotient.
  Expr definition = {};
};

/// What becomes an `mhlo.require`.
struct Check {
  Location loc;
  Expr condition;
  bool isEquality;
  std::string message;
  Shape values;
  /// A quotient that is exact once the check has passed.
  std::optional<unsigned> quotient = {};
};

class Solver {
public:
  Expr addSymbol(const Symbol &symbol);
  ArrayRef<Symbol> getSymbols() const { return symbols; }
  ArrayRef<Check> getChecks() const { return checks; }
  Stage getStage(ArrayRef<Expr> exprs) const;
  Stage getStage(const Check &check) const;

  /// Records `expr >= 0`, for the ops after those seen so far, with no check.
  void assume(const Expr &expr) { learnBound(expr, firstOpStage); }
  /// Adds the check, whose condition must be simplified. Gives false if it
  /// contradicts earlier ones.
  bool require(Check check);

  /// These two hold for the ops after those seen so far.
  bool proves(const Expr &condition, bool isEquality = false) const;
  Expr simplify(const Expr &expr) const;
  /// This holds wherever `expr` may be used.
  Expr simplifyEverywhere(const Expr &expr) const;

private:
  Expr substitute(const Expr &expr) const;
  bool learnBound(const Expr &condition, Stage stage);
  bool learnEquality(Check &check, Stage stage);
  bool replace(unsigned symbol, const Expr &value, Stage stage);
  Expr dropCommonFactor(const Expr &zero) const;
  std::optional<std::pair<unsigned, Expr>> isolate(const Expr &zero,
                                                   Stage stage) const;

  std::vector<Symbol> symbols;
  std::vector<Check> checks;
  /// No value here uses a symbol that has been replaced.
  DenseMap<unsigned, Expr> replacements;
  /// Expressions that are not negative. Those of `extentStage` hold everywhere.
  std::set<std::pair<Expr, Stage>> bounds;
  Facts facts;
  Facts extentFacts;
};

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_IMPORT_SOLVER_H
