#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"

#include "mlir/IR/Matchers.h"
#include "llvm/ADT/SmallBitVector.h"

#include <set>

namespace mlir::mhlo {

using hlo::Expr;
using hlo::Shape;

Expr Requirement::getCondition() const {
  return kind == Kind::OneOrEqual ? (lhs - 1) * (rhs - lhs) : rhs - lhs;
}

bool Requirement::isViolated() const {
  std::optional<int64_t> value = getCondition().getConstant();
  return value && (isEquality() ? *value != 0 : *value < 0);
}

LogicalResult ShapeContext::apply() {
  LogicalResult applied = cast<ShapeRuleOpInterface>(op).applyShapeRule(*this);
  return success(succeeded(applied) && !hasFailed);
}

/// Whether `op` borrows the rule of another op. The specification then lacks
/// it, or numbers its constraints differently.
static bool borrowsLabels(Operation *op) {
  return isa<DotOp, FmaOp, RealDynamicSliceOp>(op);
}

void ShapeContext::report(const Constraint &constraint, const Twine &values) {
  if (std::exchange(hasFailed, true))
    return;
  InFlightDiagnostic error = op->emitOpError("needs ") << constraint.need;
  if (!constraint.label.empty() && !borrowsLabels(op))
    error << " (" << constraint.label << ")";
  error << values;
}

bool ShapeContext::check(bool holds, const Constraint &constraint) {
  if (!holds)
    report(constraint);
  return holds;
}

bool ShapeContext::checkInRange(ArrayRef<int64_t> dims, int64_t rank,
                                const Constraint &constraint) {
  auto isInRange = [&](int64_t dim) { return dim >= 0 && dim < rank; };
  return check(llvm::all_of(dims, isInRange), constraint);
}

bool ShapeContext::checkDistinct(ArrayRef<int64_t> dims,
                                 ArrayRef<int64_t> moreDims,
                                 const Constraint &constraint) {
  std::set<int64_t> all(dims.begin(), dims.end());
  all.insert(moreDims.begin(), moreDims.end());
  return check(all.size() == dims.size() + moreDims.size(), constraint);
}

void ShapeContext::require(const Requirement &requirement) {
  if (hasFailed || requirement.lhs == requirement.rhs)
    return;
  if (requirement.isViolated() || !assume(requirement))
    report(requirement.constraint, ", but got " + requirement.lhs.str() +
                                       " and " + requirement.rhs.str());
}

Expr ShapeContext::requireEqual(const Expr &lhs, const Expr &rhs,
                                const Constraint &constraint) {
  require({Requirement::Kind::Equal, lhs, rhs, constraint});
  return rhs.getConstant() ? rhs : lhs;
}

void ShapeContext::requireAtMost(const Expr &lhs, const Expr &rhs,
                                 const Constraint &constraint) {
  require({Requirement::Kind::AtMost, lhs, rhs, constraint});
}

void ShapeContext::requireOneOrEqual(const Expr &lhs, const Expr &rhs,
                                     const Constraint &constraint) {
  if (lhs == 1)
    return;
  bool hasChoice = !lhs.getConstant() && rhs != 1;
  require({hasChoice ? Requirement::Kind::OneOrEqual : Requirement::Kind::Equal,
           lhs, rhs, constraint});
}

Shape ShapeContext::requireSameShape(ValueRange operands,
                                     const Constraint &constraint) {
  Shape shape = getShape(operands.front());
  for (Value operand : operands.drop_front()) {
    Shape other = getShape(operand);
    if (check(other.size() == shape.size(), constraint))
      for (auto [extent, otherExtent] : llvm::zip_equal(shape, other))
        extent = requireEqual(extent, otherExtent, constraint);
  }
  return shape;
}

LogicalResult ShapeContext::setResultShape(ArrayRef<Expr> shape,
                                           StringRef label) {
  Constraint agrees{label, "the result shape that its operands imply"};
  resultShape.assign(shape);
  for (Type type : op->getResultTypes()) {
    if (isa<UnrankedTensorType>(type))
      continue;
    ArrayRef<int64_t> sizes = cast<RankedTensorType>(type).getShape();
    if (!check(sizes.size() == shape.size(), agrees))
      return failure();
    for (auto [extent, size] : llvm::zip_equal(resultShape, sizes))
      if (ShapedType::isStatic(size))
        extent = requireEqual(extent, size, agrees);
  }
  return success();
}

bool areDistinctDims(int64_t rank, ArrayRef<int64_t> dims,
                     ArrayRef<int64_t> moreDims) {
  llvm::SmallBitVector seen(rank);
  for (int64_t dim : llvm::concat<const int64_t>(dims, moreDims)) {
    if (dim < 0 || dim >= rank || seen.test(dim))
      return false;
    seen.set(dim);
  }
  return true;
}

Shape dropDims(ArrayRef<Expr> shape, ArrayRef<int64_t> dims,
               ArrayRef<int64_t> moreDims) {
  Shape kept;
  for (int64_t dim : llvm::seq<int64_t>(std::ssize(shape)))
    if (!llvm::is_contained(dims, dim) && !llvm::is_contained(moreDims, dim))
      kept.push_back(shape[dim]);
  return kept;
}

std::optional<Shape> getConstantElements(Value value) {
  DenseIntElementsAttr constant;
  if (!matchPattern(value, m_Constant(&constant)))
    return std::nullopt;
  Shape elements;
  for (const APInt &element : constant)
    elements.push_back(
        wrapToType(element.getSExtValue(), constant.getElementType()));
  return elements;
}

int64_t wrapToType(int64_t value, Type type) {
  unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  if (type.isUnsignedInteger() || width == 1)
    return static_cast<int64_t>(value & llvm::maxUIntN(width));
  return llvm::SignExtend64(value, width);
}

namespace {
/// Knows only what one op's types say. Whatever it cannot tell is a new symbol,
/// so it rejects just those ops that are wrong at every size.
class VerifierContext : public ShapeContext {
public:
  using ShapeContext::ShapeContext;

  Shape getShape(Value operand) override {
    if (isa<UnrankedTensorType>(operand.getType()))
      return makeUnknowns(guessRank());
    if (hlo::hasShape(operand.getType()))
      return hlo::getShape(operand);
    return llvm::map_to_vector<4>(
        cast<RankedTensorType>(operand.getType()).getShape(),
        [&](int64_t size) {
          return ShapedType::isStatic(size) ? Expr(size) : makeUnknown();
        });
  }

  Shape getElements(Value operand) override {
    if (std::optional<Shape> elements = getConstantElements(operand))
      return *elements;
    return makeUnknowns(cast<ShapedType>(operand.getType()).getNumElements());
  }

private:
  /// An unranked operand has the rank of those beside it, if it is to be valid.
  int64_t guessRank() const {
    int64_t rank = 0;
    for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults()))
      if (auto type = dyn_cast<RankedTensorType>(value.getType()))
        rank = std::max(rank, type.getRank());
    return rank;
  }

  Shape makeUnknowns(int64_t count) {
    Shape unknowns(count);
    std::ranges::generate(unknowns, [&] { return makeUnknown(); });
    return unknowns;
  }

  bool assume(const Requirement &) override { return true; }
  /// Counts down, to stay clear of the symbols of the program.
  Expr makeUnknown() { return Expr::symbol(nextSymbol--); }

  unsigned nextSymbol = std::numeric_limits<unsigned>::max();
};
} // namespace

LogicalResult verifyShapeRule(Operation *op) {
  return VerifierContext(op).apply();
}

} // namespace mlir::mhlo
