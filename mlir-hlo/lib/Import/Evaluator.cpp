#include "Evaluator.h"

#include "mlir-hlo/Dialect/mhlo/ControlFlow.h"
#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"
#include "mlir-hlo/Emitter/ElementEmitter.h"
#include "mlir-hlo/Symbolic/Indexing.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::hlo {

using namespace mhlo;

/// Past these, a value is left to a kernel. They bound the time of the
/// analysis.
constexpr int64_t maxElements = 64;
constexpr int maxSymbolUses = 256;

static bool isSmallInteger(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.hasStaticShape() &&
         tensor.getElementType().isInteger() &&
         tensor.getNumElements() <= maxElements;
}

static bool isEvaluable(Operation *op) {
  return op->getNumResults() == 1 && !isa<OptimizationBarrierOp>(op) &&
         llvm::all_of(op->getResultTypes(), isSmallInteger) &&
         llvm::all_of(op->getOperandTypes(), isSmallInteger);
}

static ValueRange getShapeOperands(Operation *op) {
  if (isa<DynamicBroadcastInDimOp, DynamicConvOp, DynamicGatherOp,
          DynamicIotaOp, DynamicReshapeOp>(op))
    return op->getOperands().take_back();
  if (isa<DynamicReduceWindowOp>(op))
    return op->getOperands().take_back(5);
  if (isa<DynamicPadOp, RealDynamicSliceOp>(op))
    return op->getOperands().take_back(3);
  if (auto call = dyn_cast<LibraryCallOp>(op))
    return call.getExtents();
  return isa<CustomCallOp>(op) ? op->getOperands() : ValueRange();
}

Evaluator::Evaluator(Block &body, const Stages &stages, Solver &solver)
    : stages(stages), solver(solver) {
  SmallVector<Operation *> ops = getOpsThroughControlFlow(body);
  for (Operation *op : llvm::reverse(ops)) {
    needed.insert_range(getShapeOperands(op));
    if (isEvaluable(op) && needed.contains(op->getResult(0)))
      needed.insert_range(op->getOperands());
  }
}

void Evaluator::visit(Operation *op, function_ref<Shape(Value)> getShape) {
  if (op->getNumResults() != 1 || !needed.contains(op->getResult(0)))
    return;
  Value result = op->getResult(0);
  std::optional<Shape> values = getConstantElements(result);
  if (auto size = dyn_cast<GetDimensionSizeOp>(op))
    values = Shape{getShape(size.getOperand())[size.getDimension()]};
  else if (auto sizes = dyn_cast<SizesOp>(op))
    values = Shape(sizes.getValues());
  else if (!values && isEvaluable(op))
    values = isElementwise(op) ? evaluateElementwise(op) : evaluateMovement(op);
  if (values)
    elements[result] = *values;
}

Shape Evaluator::getElements(Value value) {
  if (!elements.contains(value))
    elements[value] = makeSymbols(value);
  return llvm::map_to_vector<4>(
      elements[value], [&](const Expr &expr) { return solver.simplify(expr); });
}

/// The least and the greatest value of a type that is narrower than 64 bits.
static std::pair<int64_t, int64_t> getRange(Type type) {
  unsigned width = type.getIntOrFloatBitWidth();
  if (type.isUnsignedInteger() || width == 1)
    return {0, llvm::maxUIntN(width)};
  return {llvm::minIntN(width), llvm::maxIntN(width)};
}

Shape Evaluator::makeSymbols(Value value) {
  auto type = cast<RankedTensorType>(value.getType());
  Shape symbols;
  for (int64_t position : llvm::seq(type.getNumElements())) {
    Expr symbol = symbols.emplace_back(
        solver.addSymbol({Symbol::Kind::Element, stages.getDefinition(value),
                          /*isSigned=*/true, value, position}));
    if (type.getElementTypeBitWidth() == 64)
      continue;
    auto [least, greatest] = getRange(type.getElementType());
    solver.assume(symbol - least);
    solver.assume(greatest - symbol);
  }
  return symbols;
}

/// Where the operand of a static view has this element of the result.
static int64_t getViewedPosition(Operation *view, int64_t position) {
  Index index = delinearize(position, getShape(view->getResult(0)));
  return *linearize(getViewedIndex(view, index), getShape(view->getOperand(0)))
              .getConstant();
}

std::optional<Shape> Evaluator::evaluateMovement(Operation *op) {
  auto type = cast<RankedTensorType>(op->getResult(0).getType());
  if (isa<CopyOp, ReshapeOp, DynamicReshapeOp>(op))
    return getElements(op->getOperand(0));
  if (isa<BroadcastInDimOp, DynamicBroadcastInDimOp>(op)) {
    Shape operand = getElements(op->getOperand(0));
    if (operand.size() == 1)
      return Shape(type.getNumElements(), operand.front());
    return type.getRank() == 1 ? std::optional(operand) : std::nullopt;
  }

  Shape values;
  if (auto join = dyn_cast<ConcatenateOp>(op);
      join && join.getDimension() == 0) {
    for (Value input : op->getOperands())
      values.append(getElements(input));
  } else if (isa<SliceOp, TransposeOp>(op)) {
    Shape operand = getElements(op->getOperand(0));
    for (int64_t position : llvm::seq(type.getNumElements()))
      values.push_back(operand[getViewedPosition(op, position)]);
  } else {
    return std::nullopt;
  }
  return values;
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

// A boolean is 0 or 1. Minimum and maximum express all predicates, and the
// facts decide most of those.
static Expr isNotZero(const Expr &x) { return min(max(x, -x), 1); }
static Expr getSign(const Expr &x) { return max(min(x, 1), -1); }

static Expr compare(ComparisonDirection direction, const Expr &difference) {
  switch (direction) {
  case ComparisonDirection::EQ:
    return 1 - isNotZero(difference);
  case ComparisonDirection::NE:
    return isNotZero(difference);
  case ComparisonDirection::GE:
    return isPositive(difference + 1);
  case ComparisonDirection::GT:
    return isPositive(difference);
  case ComparisonDirection::LE:
    return isPositive(1 - difference);
  case ComparisonDirection::LT:
    return isPositive(-difference);
  }
  llvm_unreachable("unknown comparison");
}

static std::optional<Expr> evaluateLogic(Operation *op, ArrayRef<Expr> args) {
  return TypeSwitch<Operation *, std::optional<Expr>>(op)
      .Case<AndOp, MulOp, MinOp>([&](auto) { return min(args[0], args[1]); })
      .Case<OrOp, AddOp, MaxOp>([&](auto) { return max(args[0], args[1]); })
      .Case([&](XorOp) { return isNotZero(args[0] - args[1]); })
      .Case([&](NotOp) { return 1 - args[0]; })
      .Case([&](ConvertOp) { return isNotZero(args[0]); })
      .Default(std::nullopt);
}

std::optional<Expr> Evaluator::evaluateDivision(Operation *op,
                                                ArrayRef<Expr> args) {
  const Expr &dividend = args[0];
  const Expr &divisor = args[1];
  if (!solver.proves(divisor - 1))
    return std::nullopt;
  // The ops round toward zero.
  Expr quotient = solver.simplify(floorDiv(max(dividend, 0), divisor) -
                                  floorDiv(max(-dividend, 0), divisor));
  if (isa<DivOp>(op))
    return quotient;
  Expr remainder = dividend - quotient * divisor;
  if (solver.proves(dividend)) {
    solver.assume(remainder);
    solver.assume(divisor - 1 - remainder);
  }
  return remainder;
}

std::optional<Expr> Evaluator::evaluateScalar(Operation *op,
                                              ArrayRef<Expr> args) {
  if (auto comparison = dyn_cast<CompareOp>(op))
    return compare(comparison.getComparisonDirection(), args[0] - args[1]);
  if (isa<SelectOp>(op))
    return args[2] + args[0] * (args[1] - args[2]);
  if (getElementTypeOrSelf(op->getResult(0)).isInteger(1))
    return evaluateLogic(op, args);
  return TypeSwitch<Operation *, std::optional<Expr>>(op)
      .Case([&](ConvertOp) { return args[0]; })
      .Case([&](NegOp) { return -args[0]; })
      .Case([&](AbsOp) { return max(args[0], -args[0]); })
      .Case([&](SignOp) { return getSign(args[0]); })
      .Case([&](AddOp) { return args[0] + args[1]; })
      .Case([&](SubtractOp) { return args[0] - args[1]; })
      .Case([&](MulOp) { return args[0] * args[1]; })
      .Case([&](MinOp) { return min(args[0], args[1]); })
      .Case([&](MaxOp) { return max(args[0], args[1]); })
      .Case([&](ClampOp) { return min(max(args[1], args[0]), args[2]); })
      .Case<DivOp, RemOp>([&](auto) { return evaluateDivision(op, args); })
      .Default(std::nullopt);
}

/// JAX rounds a division down by correcting one that rounds toward zero:
///
///   select(sign(a) != sign(b) && rem(a, b) != 0, div(a, b) - 1, div(a, b))
///   select((r < 0) != (b < 0) && r != 0, r + b, r), where r = rem(a, b)
///
/// The facts cannot undo that unless `a` is known to be positive.
std::optional<Expr> Evaluator::matchFloorDivision(SelectOp op,
                                                  ArrayRef<Expr> args,
                                                  int64_t position) {
  Operation *division = op.getOnFalse().getDefiningOp();
  if (!isa_and_nonnull<DivOp, RemOp>(division))
    return std::nullopt;
  Expr a = getElements(division->getOperand(0))[position];
  Expr b = getElements(division->getOperand(1))[position];
  bool isQuotient = isa<DivOp>(division);
  Expr remainder = isQuotient ? a - args[2] * b : args[2];
  Expr signsDiffer = isQuotient ? getSign(a) - 1 : isPositive(-remainder);
  if (!solver.proves(b - 1) || args[1] - args[2] != (isQuotient ? -1 : b) ||
      args[0] !=
          solver.simplify(min(isNotZero(signsDiffer), isNotZero(remainder))))
    return std::nullopt;
  return isQuotient ? floorDiv(a, b) : mod(a, b);
}

/// Gives what the op's result type makes of `value`, if that is known.
std::optional<Expr> Evaluator::fitToResult(Operation *op, const Expr &value) {
  Type type = getElementTypeOrSelf(op->getResult(0));
  if (std::optional<int64_t> constant = value.getConstant())
    return wrapToType(*constant, type);
  int uses = 0;
  value.walkSymbols([&](unsigned) { ++uses; });
  if (uses > maxSymbolUses)
    return std::nullopt;
  bool convertsData =
      isa<ConvertOp>(op) && solver.getStage(value) != extentStage;
  if (type.isInteger(1) || type.isInteger(64) ||
      (type.isSignlessInteger(32) && !convertsData))
    return value;
  auto [least, greatest] = getRange(type);
  if (solver.proves(value - least) && solver.proves(greatest - value))
    return value;
  return std::nullopt;
}

std::optional<Shape> Evaluator::evaluateElementwise(Operation *op) {
  SmallVector<Shape> operands;
  for (Value operand : op->getOperands()) {
    // Expressions are signed, and their differences must not wrap.
    auto isOutOfRange = [&](const Expr &value) {
      return !llvm::isInt<62>(value.getConstant().value_or(0)) ||
             (getElementTypeOrSelf(operand).isUnsignedInteger(64) &&
              !solver.proves(value));
    };
    if (llvm::any_of(operands.emplace_back(getElements(operand)), isOutOfRange))
      return std::nullopt;
  }

  Shape values;
  auto type = cast<RankedTensorType>(op->getResult(0).getType());
  for (int64_t position : llvm::seq(type.getNumElements())) {
    Shape args = llvm::map_to_vector<4>(operands, [&](const Shape &operand) {
      return operand[operand.size() == 1 ? 0 : position];
    });
    std::optional<Expr> value;
    if (auto select = dyn_cast<SelectOp>(op))
      value = matchFloorDivision(select, args, position);
    if (!value)
      value = evaluateScalar(op, args);
    if (value)
      value = fitToResult(op, solver.simplify(*value));
    if (!value)
      return std::nullopt;
    values.push_back(*value);
  }
  return values;
}

} // namespace mlir::hlo
