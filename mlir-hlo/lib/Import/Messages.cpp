// Words the errors of inferred checks.

#include "ShapeAnalysis.h"

#include "mlir-hlo/Dialect/mhlo/Weights.h"
#include "mlir-hlo/Unranked/Parts.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::hlo {

using mhlo::Requirement;

/// A caller counts neither weights, which are bound at load, nor the carriers
/// of unranked shapes. The extents of those have no name.
static std::string nameExtent(const Symbol &symbol) {
  auto input = cast<BlockArgument>(symbol.source);
  auto function = cast<FunctionOpInterface>(input.getOwner()->getParentOp());
  auto isCarrier = [&](unsigned index) {
    return index < function.getNumArguments() &&
           function.getArgumentTypes()[index] ==
               getCarrierType(input.getContext());
  };
  unsigned index = input.getArgNumber();
  auto position = llvm::count_if(llvm::seq(index), [&](unsigned earlier) {
    return !function.getArgAttr(earlier, mhlo::kWeightAttrName) &&
           !isCarrier(earlier);
  });
  if (isCarrier(index))
    return "";
  if (isCarrier(index + 1))
    return llvm::formatv("the size of input {0}", position);
  return llvm::formatv("dimension {0} of input {1}", symbol.position, position);
}

/// The name of `expr`, if it is just the extent of an input, else empty.
static std::string nameExtent(const Expr &expr, const Solver &solver) {
  std::optional<unsigned> id = expr.getSymbol();
  if (!id || solver.getSymbols()[*id].kind != Symbol::Kind::InputExtent)
    return "";
  return nameExtent(solver.getSymbols()[*id]);
}

/// Words a requirement between input extents and constants.
static bool describePlainly(const Requirement &requirement,
                            const Solver &solver, Check &check) {
  const Expr &lhs = requirement.lhs;
  const Expr &rhs = requirement.rhs;
  std::string left = nameExtent(lhs, solver);
  std::string right = nameExtent(rhs, solver);
  bool isBound = requirement.kind == Requirement::Kind::AtMost;
  if (!left.empty() && !right.empty()) {
    check.message = right + " is {0}, but " + left + " is {1}";
    check.values = {rhs, lhs};
  } else if (!left.empty() && rhs.getConstant()) {
    check.message =
        left + " is {0}, but must be " + (isBound ? "at most " : "") +
        (requirement.kind == Requirement::Kind::OneOrEqual ? "1 or " : "") +
        rhs.str();
    check.values = {lhs};
  } else if (!right.empty() && lhs.getConstant()) {
    check.message = right + " is {0}, but must be " +
                    (isBound ? "at least " : "") + lhs.str();
    check.values = {rhs};
  }
  return !check.values.empty();
}

/// Adds the input extents that the condition depends on.
static void listInputs(const Solver &solver, Check &check) {
  std::set<unsigned> used;
  std::function<void(unsigned)> collect = [&](unsigned id) {
    if (used.insert(id).second)
      solver.getSymbols()[id].definition.walkSymbols(collect);
  };
  check.condition.walkSymbols(collect);
  StringRef joint = ", where ";
  for (unsigned id : used) {
    std::string name = nameExtent(Expr::symbol(id), solver);
    if (name.empty())
      continue;
    check.message +=
        (joint + name + " is {" + Twine(check.values.size()) + "}").str();
    check.values.push_back(Expr::symbol(id));
    joint = " and ";
  }
}

Check describe(const Requirement &requirement, Operation *op,
               const Solver &solver) {
  Check check{op->getLoc(),
              requirement.getCondition(),
              requirement.isEquality(),
              "",
              {}};
  std::string need =
      llvm::formatv("{0} needs {1}", op->getName().stripDialect(),
                    requirement.constraint.need);
  if (describePlainly(requirement, solver, check)) {
    check.message += ": " + need;
    return check;
  }
  check.message = need + ", but got {0} and {1}";
  check.values = {requirement.lhs, requirement.rhs};
  listInputs(solver, check);
  return check;
}

} // namespace mlir::hlo
