#include "Solver.h"

#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "llvm/Support/SaveAndRestore.h"

#include <numeric>

namespace mlir::hlo {

Expr Solver::addSymbol(const Symbol &symbol) {
  Expr added = Expr::symbol(symbols.size());
  symbols.push_back(symbol);
  if (!symbol.isSigned)
    learnBound(added, symbol.stage);
  return added;
}

Stage Solver::getStage(ArrayRef<Expr> exprs) const {
  Stage stage = extentStage;
  for (const Expr &expr : exprs)
    expr.walkSymbols(
        [&](unsigned id) { stage = std::max(stage, symbols[id].stage); });
  return stage;
}

// Only symbols of the region are replaced in it, so replacements can stay.
LogicalResult Solver::inRegion(Stage entry,
                               function_ref<LogicalResult()> visit) {
  llvm::SaveAndRestore outerEntry(regionEntry, entry);
  llvm::SaveAndRestore outerBounds(bounds);
  llvm::SaveAndRestore outerChoices(choices);
  llvm::SaveAndRestore outerFacts(facts);
  return visit();
}

Expr Solver::substitute(const Expr &expr) const {
  return expr.substitute([&](unsigned id) {
    return replacements.lookup_or(id, Expr::symbol(id));
  });
}

Expr Solver::simplify(const Expr &expr) const {
  return expr.getConstant() ? expr : facts.simplify(substitute(expr));
}

Expr Solver::simplifyEverywhere(const Expr &expr) const {
  return expr.getConstant() ? expr : extentFacts.simplify(substitute(expr));
}

bool Solver::proves(const Expr &condition, bool isEquality) const {
  return facts.isNonNegative(condition) &&
         (!isEquality || facts.isNonNegative(-condition));
}

bool Solver::require(Check check) {
  if (proves(check.condition, check.isEquality))
    return true;
  if (proves(-check.condition - 1) ||
      (check.isEquality && proves(check.condition - 1)))
    return false;
  Check &added = add(std::move(check));
  return added.isEquality ? learnEquality(added, added.stage)
                          : learnBound(added.condition, added.stage);
}

Check &Solver::add(Check check) {
  check.stage = std::max(
      {regionEntry, getStage(check.condition), getStage(check.values)});
  return checks.emplace_back(std::move(check));
}

void Solver::addFailure(Check check) {
  check.condition = -1;
  add(std::move(check));
}

/// As large as a broadcast's choice between two symbols.
static bool isLarge(const Expr &expr) {
  constexpr int largeSymbolUses = 12;
  int uses = 0;
  expr.walkSymbols([&](unsigned) { ++uses; });
  return uses >= largeSymbolUses;
}

Expr Solver::nameChoices(const Expr &expr, Location loc) {
  return expr.mapAtoms([&](const Atom &atom) {
    Expr choice(atom);
    // A name would make the host read data that may yet cancel.
    bool usesData = false;
    choice.walkSymbols([&](unsigned id) {
      usesData |=
          symbols[id].kind == Symbol::Kind::Element &&
          !symbols[id].source.getDefiningOp<mhlo::OptimizationBarrierOp>();
    });
    if (atom.getKind() == Atom::Kind::FloorDiv || usesData || !isLarge(choice))
      return choice;
    auto [named, isNew] = choices.try_emplace(atom, symbols.size());
    if (isNew) {
      // A check that holds puts the definition after all that it uses.
      Stage stage = add({loc, 0, false, "", {choice}, named->second}).stage;
      addSymbol({.kind = Symbol::Kind::Defined,
                 .stage = stage,
                 .isSigned = !proves(choice),
                 .definition = choice});
    }
    return substitute(Expr::symbol(named->second));
  });
}

/// A choice between extents that turn out to be equal needs no name.
bool Solver::revealChoices(Stage stage) {
  return llvm::all_of(choices, [&](const auto &named) {
    auto [choice, id] = named;
    if (replacements.contains(id) || symbols[id].stage != stage)
      return true;
    Expr value = substitute(Expr(choice));
    return isLarge(value) || value.uses(id) || replace(id, value, stage);
  });
}

bool Solver::learnBound(const Expr &condition, Stage stage) {
  if (std::optional<int64_t> constant = condition.getConstant())
    return *constant >= 0;
  if (!bounds.emplace(condition, stage).second)
    return true;
  facts.assumeNonNegative(condition);
  if (stage == extentStage)
    extentFacts.assumeNonNegative(condition);
  return true;
}

bool Solver::replace(unsigned symbol, const Expr &value, Stage stage) {
  replacements[symbol] = value;
  for (auto &[other, replacement] : replacements)
    if (replacement.uses(symbol))
      replacement = substitute(replacement);

  SmallVector<std::pair<Expr, Stage>> stale;
  llvm::copy_if(bounds, std::back_inserter(stale),
                [&](const auto &bound) { return bound.first.uses(symbol); });
  return llvm::all_of(stale,
                      [&](const auto &bound) {
                        bounds.erase(bound);
                        return learnBound(substitute(bound.first),
                                          std::max(bound.second, stage));
                      }) &&
         revealChoices(stage);
}

/// Divides an equation by the positive factors that all its terms share.
Expr Solver::dropCommonFactor(const Expr &zero) const {
  Term common{zero.getTerms().front().factors, 0};
  for (const Term &term : zero.getTerms()) {
    std::vector<Atom> shared;
    std::ranges::set_intersection(common.factors, term.factors,
                                  std::back_inserter(shared));
    common = {shared,
              static_cast<int64_t>(std::gcd<uint64_t>(
                  common.coefficient, llvm::AbsoluteValue(term.coefficient)))};
  }
  std::erase_if(common.factors, [&](const Atom &atom) {
    return !extentFacts.isAtMost(1, Expr(atom));
  });
  auto [quotient, rest] = zero.splitMultiples(Expr(common));
  return rest == 0 ? quotient : zero;
}

static bool subtractsSymbols(const Expr &expr) {
  return llvm::any_of(expr.getTerms(), [](const Term &term) {
    return term.coefficient < 0 && !term.factors.empty();
  });
}

/// Solves `zero == 0` for the newest symbol of `stage` that stands alone in it.
/// It prefers a sum to a difference, whose sign the facts would often miss.
std::optional<std::pair<unsigned, Expr>> Solver::isolate(const Expr &zero,
                                                         Stage stage) const {
  std::optional<std::pair<unsigned, Expr>> best;
  for (const Term &term : zero.getTerms()) {
    std::optional<unsigned> symbol =
        (Expr(term) * term.coefficient).getSymbol();
    Expr value = (Expr(term) - zero) * term.coefficient;
    if (symbol && symbols[*symbol].stage == stage && !value.uses(*symbol) &&
        (!best || subtractsSymbols(best->second) || !subtractsSymbols(value)))
      best = {*symbol, value};
  }
  return best;
}

static std::optional<Atom> findDivision(const Expr &expr) {
  for (const Term &term : expr.getTerms())
    for (const Atom &atom : term.factors)
      if (atom.getKind() == Atom::Kind::FloorDiv)
        return atom;
  return std::nullopt;
}

bool Solver::learnEquality(Check &check, Stage stage) {
  Expr zero = dropCommonFactor(check.condition);
  if (auto solved = isolate(zero, stage))
    return replace(solved->first, solved->second, stage);

  // `s - 2*floordiv(s, 2) == 0` is solved by naming the quotient: `s = 2*q`.
  if (std::optional<Atom> division = findDivision(zero)) {
    Expr quotient = Expr::symbol(symbols.size());
    Expr named = zero.mapAtoms([&](const Atom &atom) {
      return atom == *division ? quotient : Expr(atom);
    });
    symbols.push_back({Symbol::Kind::Defined, stage, /*isSigned=*/true});
    auto solved = isolate(named, stage);
    symbols.pop_back();
    auto solution = [&](unsigned id) {
      return id == solved->first ? solved->second : Expr::symbol(id);
    };
    // The name must say all that the division did.
    if (solved && Expr(*division).substitute(solution) == quotient) {
      check.defines = symbols.size();
      addSymbol({.kind = Symbol::Kind::Defined,
                 .stage = stage,
                 .isSigned = !extentFacts.isNonNegative(Expr(*division)),
                 .definition = Expr(*division)});
      return replace(solved->first, solved->second, stage);
    }
  }
  return learnBound(zero, stage) && learnBound(-zero, stage);
}

} // namespace mlir::hlo
