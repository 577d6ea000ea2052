#include "RegularGathers.h"

#include "TensorBuilder.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Emitter/ElementEmitter.h"
#include "mlir-hlo/Emitter/IndexedWindows.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::hlo {

using namespace mhlo;

/// The coordinates of the result are the symbols from here on.
constexpr unsigned kFirstCoordinate = 1U << 30;

/// Gives an element of an integer tensor as an expression. Like shape
/// arithmetic, it is taken not to overflow. `budget` bounds the ops to visit.
static std::optional<Expr> evaluate(Value tensor, Index index, int &budget) {
  Operation *op = tensor.getDefiningOp();
  Type element = getElementTypeOrSelf(tensor);
  if (!op || --budget < 0 ||
      !(element.isSignlessInteger(32) || element.isSignlessInteger(64)))
    return std::nullopt;
  if (isView(op))
    return evaluate(op->getOperand(0), getViewedIndex(op, index), budget);

  using Result = std::optional<Expr>;
  auto apply = [&](auto function) -> Result {
    Result lhs = evaluate(op->getOperand(0), index, budget);
    Result rhs = evaluate(op->getOperand(1), index, budget);
    return lhs && rhs ? Result(function(*lhs, *rhs)) : std::nullopt;
  };
  return TypeSwitch<Operation *, Result>(op)
      .Case([&](IotaOp iota) { return index[iota.getIotaDimension()]; })
      .Case([&](AddOp) { return apply(std::plus()); })
      .Case([&](SubtractOp) { return apply(std::minus()); })
      .Case([&](MulOp) { return apply(std::multiplies()); })
      .Case([&](ConstantOp) -> Result {
        APInt value;
        if (!matchPattern(tensor, m_ConstantInt(&value)))
          return std::nullopt;
        return Expr(value.getSExtValue());
      })
      .Case([&](SizesOp sizes) -> Result {
        if (sizes.getValues().size() != 1)
          return std::nullopt;
        return sizes.getValues()[0];
      })
      .Case([&](ConcatenateOp joined) -> Result {
        Expr &position = index[joined.getDimension()];
        for (Value part : joined.getInputs()) {
          Expr extent = getShape(part)[joined.getDimension()];
          if (!position.getConstant() || !extent.getConstant())
            break;
          if (position.getConstant() < extent.getConstant())
            return evaluate(part, index, budget);
          position += -extent;
        }
        return std::nullopt;
      })
      .Default([](Operation *) { return std::nullopt; });
}

/// The index in the operand of the element at `index`, if no start is clamped.
static std::optional<Index> getGatheredIndex(GatherOp op,
                                             ArrayRef<Expr> index) {
  GatherDimensionNumbersAttr dims = op.getDimensionNumbers();
  IndexedWindows windows(op);
  Index gathered = windows.getUnshiftedIndex(index);
  for (auto [component, dim] : llvm::enumerate(dims.getStartIndexMap())) {
    int budget = 32;
    std::optional<Expr> start = evaluate(
        windows.starts, windows.getStartsIndex(index, component), budget);
    if (!start)
      return std::nullopt;
    gathered[dim] += *start;
  }
  return gathered;
}

/// Fills in the axes that walk along `dim`, and gives the start that is left of
/// `position`. Fails unless each axis goes forward along one dimension.
static std::optional<Expr> findAxes(Expr position, int64_t dim,
                                    MutableArrayRef<Axis> axes) {
  for (auto [number, axis] : llvm::enumerate(axes)) {
    unsigned coordinate = kFirstCoordinate + number;
    if (!position.uses(coordinate))
      continue;
    auto [step, rest] = position.splitMultiples(Expr::symbol(coordinate));
    if (rest.uses(coordinate) || step.getConstant().value_or(0) <= 0 ||
        axis.step != 0)
      return std::nullopt;
    axis = {axis.extent, dim, step};
    position = rest;
  }
  return position;
}

static Value dropFirst(TensorBuilder &builder, Value tensor,
                       ArrayRef<Expr> counts) {
  if (llvm::all_of(counts, [](const Expr &count) { return count == 0; }))
    return tensor;
  Shape shape = getShape(tensor);
  SmallVector<Value> starts;
  for (auto [extent, count] : llvm::zip(shape, counts)) {
    extent += -count;
    starts.push_back(SizesOp::create(
        builder, getTensorType({}, builder.getI64Type()), count));
  }
  RankedTensorType type = getTensorType(shape, getElementTypeOrSelf(tensor));
  return DynamicSliceOp::create(builder, type, tensor, starts, type.getShape(),
                                nullptr);
}

LogicalResult viewRegularGather(GatherOp op, PatternRewriter &rewriter) {
  Shape from = getShape(op.getOperand()), to = getShape(op.getType());
  Index index;
  for (unsigned dim : llvm::seq<unsigned>(to.size()))
    index.push_back(Expr::symbol(kFirstCoordinate + dim));
  std::optional<Index> gathered = getGatheredIndex(op, index);
  if (!gathered || from.empty())
    return rewriter.notifyMatchFailure(op, "has starts that are data");

  Facts facts = getFacts(op), inside = facts;
  SmallVector<Axis> axes;
  for (auto [coordinate, extent] : llvm::zip(index, to)) {
    inside.assumeIndex(*coordinate.getSymbol(), extent);
    axes.push_back({extent});
  }
  SmallVector<int64_t> reversed;
  Index starts;
  for (int64_t dim : llvm::seq(std::ssize(from))) {
    Expr position = facts.simplify((*gathered)[dim]);
    Expr mirrored = from[dim] - 1 - position;
    if (!inside.isNonNegative(position) || !inside.isNonNegative(mirrored))
      return rewriter.notifyMatchFailure(op, "may clamp a start");
    SmallVector<Axis> before = axes;
    std::optional<Expr> start = findAxes(position, dim, axes);
    if (!start) {
      axes = before;
      reversed.push_back(dim);
      start = findAxes(mirrored, dim, axes);
    }
    // An empty result would leave the start free to be anywhere.
    if (!start || !facts.isNonNegative(*start) ||
        !facts.isAtMost(*start, from[dim]))
      return rewriter.notifyMatchFailure(op, "does not take even steps");
    starts.push_back(*start);
  }

  TensorBuilder builder(op);
  Value source = op.getOperand();
  if (!reversed.empty())
    source = ReverseOp::create(builder, source.getType(), source, reversed);
  rewriter.replaceOp(op,
                     builder.unfold(dropFirst(builder, source, starts), axes));
  return success();
}

} // namespace mlir::hlo
