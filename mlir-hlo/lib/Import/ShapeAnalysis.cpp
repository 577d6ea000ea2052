#include "ShapeAnalysis.h"

namespace mlir::hlo {

using namespace mhlo;

/// Answers a shape rule from the analysis, and turns its needs into checks.
class ShapeAnalysis::Context : public ShapeContext {
public:
  Context(Operation *op, ShapeAnalysis &analysis)
      : ShapeContext(op), analysis(analysis), solver(analysis.solver) {}

  Shape getShape(Value operand) override {
    return analysis.getShapeHere(operand);
  }

  Shape getElements(Value operand) override {
    Shape elements = analysis.evaluator.getElements(operand);
    for (Expr &element : elements)
      element = solver.nameChoices(element, op->getLoc());
    for (OpOperand &use : op->getOpOperands())
      if (use.get() == operand)
        analysis.operandElements[&use] = elements;
    return elements;
  }

  bool assume(const Requirement &given) override {
    Requirement requirement{given.kind, solver.simplify(given.lhs),
                            solver.simplify(given.rhs), given.constraint};
    if (requirement.kind == Requirement::Kind::OneOrEqual &&
        solver.proves(requirement.lhs - 2))
      requirement.kind = Requirement::Kind::Equal;
    Expr condition = requirement.getCondition();
    if (solver.proves(condition, requirement.isEquality()))
      return true;
    // Data that cancels, like a slice's start, is not fetched for a message.
    if (requirement.kind != Requirement::Kind::OneOrEqual &&
        solver.getStage(condition) < solver.getStage(requirement.lhs)) {
      requirement.lhs = 0;
      requirement.rhs = condition;
    }
    return solver.require(describe(requirement, op, solver));
  }

private:
  ShapeAnalysis &analysis;
  Solver &solver;
};

Shape ShapeAnalysis::getShapeHere(Value value) const {
  return llvm::map_to_vector<4>(shapes.at(value), [&](const Expr &extent) {
    return solver.simplify(extent);
  });
}

Shape ShapeAnalysis::getShape(Value value) const {
  return llvm::map_to_vector<4>(shapes.at(value), [&](const Expr &extent) {
    return solver.simplifyEverywhere(extent);
  });
}

void ShapeAnalysis::addInput(BlockArgument input) {
  Shape shape(cast<RankedTensorType>(input.getType()).getShape());
  for (auto [dim, extent] : llvm::enumerate(shape))
    if (extent == ShapedType::kDynamic)
      extent = solver.addSymbol({Symbol::Kind::InputExtent, extentStage,
                                 /*isSigned=*/false, input,
                                 static_cast<int64_t>(dim)});
  shapes[input] = shape;
}

/// Gives `value` this shape, which has to agree with what its type says.
LogicalResult ShapeAnalysis::requireDeclaredShape(Value value, Shape shape,
                                                  Operation *op) {
  Context context(op, *this);
  for (auto [extent, size] :
       llvm::zip_equal(shape, cast<ShapedType>(value.getType()).getShape())) {
    if (ShapedType::isDynamic(size))
      continue;
    if (!context.assume({Requirement::Kind::Equal,
                         extent,
                         size,
                         {"", "the extents that its types state"}}))
      return op->emitOpError("needs an extent of ")
             << size << ", but got " << extent.str();
    extent = size;
  }
  shapes[value] = shape;
  return success();
}

/// Adds `check` with the condition that `predicate` is true. A comparison gives
/// a condition that the solver can learn from.
bool ShapeAnalysis::requireTrue(Value predicate, Check check) {
  auto getScalar = [&](Value value) { return evaluator.getElements(value)[0]; };
  check.condition = getScalar(predicate) - 1;
  check.isEquality = false;
  auto comparison = predicate.getDefiningOp<CompareOp>();
  if (!comparison ||
      !comparison.getLhs().getType().getElementType().isSignlessInteger())
    return solver.require(check);

  Expr difference =
      getScalar(comparison.getLhs()) - getScalar(comparison.getRhs());
  using enum ComparisonDirection;
  ComparisonDirection direction = comparison.getComparisonDirection();
  if (direction != NE) {
    check.isEquality = direction == EQ;
    check.condition =
        (direction == LE || direction == LT ? -difference : difference) -
        (direction == GT || direction == LT ? 1 : 0);
  }
  return solver.require(check);
}

LogicalResult ShapeAnalysis::visitAssertion(CustomCallOp op) {
  auto isIntegerScalar = [](Type type) {
    return cast<ShapedType>(type).getRank() == 0 &&
           getElementTypeOrSelf(type).isInteger();
  };
  auto message = op->getAttrOfType<StringAttr>("error_message");
  if (!message || op.getNumResults() != 0 || op.getInputs().empty() ||
      !llvm::all_of(op.getOperandTypes(), isIntegerScalar) ||
      !getElementTypeOrSelf(op.getOperand(0)).isInteger(1))
    return emitError(op.getLoc(), "a shape assertion needs a scalar predicate, "
                                  "scalar integers and an error_message");
  Check check{op.getLoc(), {}, false, message.str(), {}};
  for (Value value : op.getInputs().drop_front())
    check.values.append(evaluator.getElements(value));
  if (requireTrue(op.getOperand(0), check))
    return success();
  if (findSkippableBlock(op)) {
    solver.addFailure(check);
    return success();
  }
  InFlightDiagnostic error = emitError(op.getLoc())
                             << "a shape assertion fails at every size: "
                             << check.message;
  for (auto [position, value] : llvm::enumerate(check.values))
    error.attachNote() << "{" << position << "} is " << value.str();
  return error;
}

/// Data can ask for a shape so large that its count of elements wraps.
static LogicalResult requireCountable(Operation *op, const Shape &shape,
                                      Solver &solver) {
  constexpr int64_t maxCount = int64_t{1} << 56;
  std::string message =
      (op->getName().stripDialect() + " would make too large a tensor: ").str();
  for (size_t dim : llvm::seq(shape.size()))
    message += (Twine(dim == 0 ? "{" : " x {") + Twine(dim) + "}").str();
  Expr count = 1;
  for (const Expr &extent : shape) {
    Expr room = solver.simplify(floorDiv(maxCount, count) - extent);
    if (!solver.require({op->getLoc(), room, false, message, shape}))
      return op->emitOpError("would make too large a tensor");
    count *= max(extent, 1);
  }
  return success();
}

LogicalResult ShapeAnalysis::visitLibraryCall(LibraryCallOp op) {
  Context context(op, *this);
  auto given = op.getExtents().begin();
  for (Value result : op.getResults()) {
    Shape shape(cast<ShapedType>(result.getType()).getShape());
    for (Expr &extent : shape) {
      if (extent != ShapedType::kDynamic)
        continue;
      extent = context.getElements(*given++).front();
      if (!context.assume({Requirement::Kind::AtMost,
                           0,
                           extent,
                           {"", "extents that are not negative"}}))
        return op.emitOpError("has a negative extent at every size");
    }
    shapes[result] = shape;
    if (solver.getStage(shape) != extentStage &&
        failed(requireCountable(op, shape, solver)))
      return failure();
  }
  return success();
}

LogicalResult ShapeAnalysis::visit(Operation *op) {
  contradiction = nullptr;
  if (auto call = dyn_cast<LibraryCallOp>(op))
    return visitLibraryCall(call);
  if (auto call = dyn_cast<CustomCallOp>(op);
      call && call.getCallTargetName() == "shape_assertion")
    return visitAssertion(call);
  if (auto counter = dyn_cast<RngGetAndUpdateStateOp>(op)) {
    shapes[counter] = hlo::getShape(counter.getType());
    return success();
  }
  if (isa<OptimizationBarrierOp>(op)) {
    for (auto [from, to] : llvm::zip_equal(op->getOperands(), op->getResults()))
      shapes[to] = getShapeHere(from);
    return success();
  }
  if (isa<CaseOp, IfOp>(op))
    return visitBranches(op);
  if (auto loop = dyn_cast<WhileOp>(op))
    return visitLoop(loop);
  if (!isa<ShapeRuleOpInterface>(op))
    return op->emitOpError("is not supported");
  Context context(op, *this);
  if (failed(context.apply())) {
    contradiction = op;
    return failure();
  }
  for (Value result : op->getResults())
    shapes[result] = context.getResultShape();
  if (isa<DynamicBroadcastInDimOp, DynamicConvOp, DynamicIotaOp, DynamicPadOp,
          DynamicReduceWindowOp, DynamicReshapeOp>(op) &&
      solver.getStage(getShapeHere(op->getResult(0))) != extentStage)
    return requireCountable(op, getShapeHere(op->getResult(0)), solver);
  return success();
}

LogicalResult ShapeAnalysis::visit(Block &block) {
  for (Operation &op : block.without_terminator()) {
    if (failed(visit(&op)))
      return failure();
    evaluator.visit(&op, [&](Value value) { return getShapeHere(value); });
  }
  return success();
}

LogicalResult ShapeAnalysis::run() {
  for (BlockArgument input : body.getArguments())
    addInput(input);
  return visit(body);
}

} // namespace mlir::hlo
