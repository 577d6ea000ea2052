// The symbols of one function, the run-time checks on them, and what follows
// from those checks.

#ifndef MLIR_HLO_LIB_IMPORT_SOLVER_H
#define MLIR_HLO_LIB_IMPORT_SOLVER_H

#include "Stages.h"

#include "mlir-hlo/Symbolic/Facts.h"
#include "mlir/IR/Value.h"

#include <map>
#include <set>

namespace mlir::hlo {

struct Symbol {
  /// A passed extent is one of a value that a branch or a loop gives.
  enum class Kind : uint8_t { InputExtent, PassedExtent, Element, Defined };

  Kind kind;
  Stage stage;
  bool isSigned;
  /// The tensor, and the dimension or the row-major position of the element.
  Value source = {};
  int64_t position = 0;
  /// The value of a defined symbol: a quotient, or a large choice.
  Expr definition = {};
};

/// What becomes an `mhlo.require`.
struct Check {
  Location loc;
  Expr condition;
  bool isEquality;
  std::string message;
  Shape values;
  /// A symbol that gets its value once the check has passed.
  std::optional<unsigned> defines = {};
  /// Where it runs, which the solver decides.
  Stage stage = extentStage;
};

class Solver {
public:
  Expr addSymbol(const Symbol &symbol);
  ArrayRef<Symbol> getSymbols() const { return symbols; }
  ArrayRef<Check> getChecks() const { return checks; }
  Stage getStage(ArrayRef<Expr> exprs) const;

  /// Runs `visit` for a region that starts at `entry`. The checks that it adds
  /// stay in the region, and so does what follows from them.
  LogicalResult inRegion(Stage entry, function_ref<LogicalResult()> visit);

  /// Records `expr >= 0`, for the ops after those seen so far, with no check.
  void assume(const Expr &expr) { learnBound(expr, firstOpStage); }
  /// Adds the check, whose condition must be simplified. Gives false if it
  /// contradicts earlier ones.
  bool require(Check check);
  /// Adds a check that fails whenever it is reached.
  void addFailure(Check check);

  /// Puts a symbol in the place of each large minimum or maximum, such as the
  /// choice of an extent that a broadcast makes. Nested, those would grow
  /// exponentially.
  Expr nameChoices(const Expr &expr, Location loc);

  /// These two hold for the ops after those seen so far.
  bool proves(const Expr &condition, bool isEquality = false) const;
  Expr simplify(const Expr &expr) const;
  /// This holds wherever `expr` may be used.
  Expr simplifyEverywhere(const Expr &expr) const;

private:
  Check &add(Check check);
  Expr substitute(const Expr &expr) const;
  bool revealChoices(Stage stage);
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
  /// The symbol of each choice that has one here.
  std::map<Atom, unsigned> choices;
  Facts facts;
  Facts extentFacts;
  /// The earliest stage at which a check may run.
  Stage regionEntry = extentStage;
};

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_IMPORT_SOLVER_H
