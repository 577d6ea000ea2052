// The shape rules of ops with sliding windows. An op states its window in
// several lists, which are checked and then turned into one `Window`.

#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"
#include "mlir-hlo/Dialect/mhlo/Window.h"
#include "mlir-hlo/Symbolic/Indexing.h"

namespace mlir::mhlo {

using hlo::Expr;
using hlo::Shape;

//===----------------------------------------------------------------------===//
// Windows
//===----------------------------------------------------------------------===//

static Expr dilate(const Expr &extent, const Expr &dilation) {
  return extent + hlo::max(extent - 1, 0) * (dilation - 1);
}

Expr WindowDim::getPaddedExtent(const Expr &extent) const {
  return low + dilate(extent, baseDilation) + high;
}

Expr WindowDim::getCount(const Expr &extent) const {
  if (*this == WindowDim())
    return extent;
  Expr room = getPaddedExtent(extent) - dilate(size, windowDilation);
  return hlo::max(hlo::floorDiv(room, stride) + 1, 0);
}

bool hasPadding(const Window &window) {
  return llvm::any_of(window, [](const WindowDim &dim) {
    return dim.low != 0 || dim.high != 0 || dim.baseDilation != 1;
  });
}

namespace {
/// A list that is left out has the default for each dimension.
using List = std::optional<Shape>;

struct WindowLists {
  List sizes, strides, baseDilations, windowDilations;
  /// The low and the high amount of each dimension, in turn.
  List padding;
};

/// What a list of a window has to meet.
struct ListRule {
  Constraint length, positive;
};
} // namespace

static List toList(std::optional<ArrayRef<int64_t>> values) {
  return values ? List(*values) : std::nullopt;
}

static List toList(DenseIntElementsAttr values) {
  return values ? List(Shape(values.getValues<int64_t>())) : std::nullopt;
}

static Window toWindow(const WindowLists &lists) {
  Window window;
  for (auto [dim, size] : llvm::enumerate(*lists.sizes)) {
    auto get = [](const List &list, size_t position, int64_t otherwise) {
      return list ? (*list)[position] : otherwise;
    };
    window.push_back(
        {size, get(lists.strides, dim, 1), get(lists.padding, 2 * dim, 0),
         get(lists.padding, 2 * dim + 1, 0), get(lists.baseDilations, dim, 1),
         get(lists.windowDilations, dim, 1)});
  }
  return window;
}

static bool checkList(const List &list, size_t rank, const ListRule &rule,
                      ShapeContext &context) {
  if (!list)
    return true;
  for (const Expr &value : *list)
    context.requireAtMost(1, value, rule.positive);
  return context.check(list->size() == rank, rule.length);
}

/// `given` is the tensor that the amounts came from, if there is one.
static bool checkPadding(const List &amounts, ShapedType given, int64_t rank,
                         StringRef label, ShapeContext &context) {
  return context.check(
      (!amounts || std::ssize(*amounts) == 2 * rank) &&
          (!given || given.getShape() == ArrayRef<int64_t>{rank, 2}),
      {label, "a low and a high padding for each dimension of its window"});
}

static ShapedType getTypeIfPresent(DenseIntElementsAttr values) {
  return values ? values.getType() : nullptr;
}

static Shape countWindows(const Window &window, Shape shape) {
  for (auto [extent, dim] : llvm::zip_equal(shape, window))
    extent = dim.getCount(extent);
  return shape;
}

//===----------------------------------------------------------------------===//
// Convolution
//===----------------------------------------------------------------------===//

/// All but the sizes, which are the kernel's extents.
template <typename Conv>
static WindowLists getLists(Conv op, List padding) {
  return {std::nullopt, toList(op.getWindowStrides()),
          toList(op.getLhsDilation()), toList(op.getRhsDilation()),
          std::move(padding)};
}

static List getPadding(ConvolutionOp op) {
  if (ExprListAttr symbolic = op.getSymbolicPaddingAttr())
    return Shape(symbolic.getValues());
  return toList(op.getPaddingAttr());
}

Window getWindow(ConvolutionOp op) {
  WindowLists lists = getLists(op, getPadding(op));
  lists.sizes =
      hlo::select(hlo::getShape(op.getRhs()),
                  op.getDimensionNumbers().getKernelSpatialDimensions());
  return toWindow(lists);
}

static bool checkDimensionNumbers(ConvDimensionNumbersAttr dims, int64_t rank,
                                  ShapeContext &context) {
  auto check = [&](ArrayRef<int64_t> spatial, ArrayRef<int64_t> others,
                   const Constraint &count, const Constraint &distinct) {
    return context.check(std::ssize(spatial) == rank - 2, count) &&
           context.check(areDistinctDims(rank, spatial, others), distinct);
  };
  return check(dims.getInputSpatialDimensions(),
               {dims.getInputBatchDimension(), dims.getInputFeatureDimension()},
               {"C12", "all but two dimensions of its input to be spatial"},
               {"C13", "distinct dimensions of its input"}) &&
         check(dims.getKernelSpatialDimensions(),
               {dims.getKernelInputFeatureDimension(),
                dims.getKernelOutputFeatureDimension()},
               {"C17", "all but two dimensions of its kernel to be spatial"},
               {"C18", "distinct dimensions of its kernel"}) &&
         check(
             dims.getOutputSpatialDimensions(),
             {dims.getOutputBatchDimension(), dims.getOutputFeatureDimension()},
             {"C19", "all but two dimensions of its result to be spatial"},
             {"C20", "distinct dimensions of its result"});
}

template <typename Conv>
static bool checkAttributes(Conv op, const WindowLists &lists,
                            ShapedType padding, ShapeContext &context) {
  int64_t rank = op.getLhs().getType().getRank();
  ArrayAttr precision = op.getPrecisionConfigAttr();
  DenseBoolArrayAttr reversal = op.getWindowReversalAttr();
  int64_t featureGroups = op.getFeatureGroupCountAttr().getInt();
  int64_t batchGroups = op.getBatchGroupCountAttr().getInt();
  return context.check(op.getRhs().getType().getRank() == rank,
                       {"C1", "operands of one rank"}) &&
         checkDimensionNumbers(op.getDimensionNumbers(), rank, context) &&
         checkList(lists.strides, rank - 2,
                   {{"C2", "a stride for each spatial dimension"},
                    {"C3", "positive strides"}},
                   context) &&
         checkPadding(lists.padding, padding, rank - 2, "C4", context) &&
         checkList(lists.baseDilations, rank - 2,
                   {{"C5", "an input dilation for each spatial dimension"},
                    {"C6", "positive input dilations"}},
                   context) &&
         checkList(lists.windowDilations, rank - 2,
                   {{"C7", "a kernel dilation for each spatial dimension"},
                    {"C8", "positive kernel dilations"}},
                   context) &&
         context.check(!reversal || reversal.size() == rank - 2,
                       {"C9", "a reversal for each spatial dimension"}) &&
         context.check(featureGroups > 0,
                       {"C21", "a positive count of feature groups"}) &&
         context.check(batchGroups > 0,
                       {"C22", "a positive count of batch groups"}) &&
         context.check(featureGroups == 1 || batchGroups == 1,
                       {"C23", "feature groups or batch groups, not both"}) &&
         context.check(!precision || precision.empty() || precision.size() == 2,
                       {"C24", "a precision for each operand"}) &&
         context.check(op.getType().getRank() == rank,
                       {"C26", "a result of its operands' rank"}) &&
         context.check(getElementTypeOrSelf(op.getLhs()) ==
                           getElementTypeOrSelf(op.getRhs()),
                       {"C27", "operands of one element type"});
}

template <typename Conv>
static LogicalResult applyConvRule(Conv op, List padding,
                                   ShapedType paddingType,
                                   ShapeContext &context) {
  WindowLists lists = getLists(op, std::move(padding));
  if (!checkAttributes(op, lists, paddingType, context))
    return failure();
  ConvDimensionNumbersAttr dims = op.getDimensionNumbers();
  Shape lhs = context.getShape(op.getLhs());
  Shape rhs = context.getShape(op.getRhs());
  Expr featureGroups = op.getFeatureGroupCountAttr().getInt();
  Expr batchGroups = op.getBatchGroupCountAttr().getInt();
  auto divide = [&](const Expr &extent, const Expr &groups, StringRef label,
                    StringRef what) {
    Expr share = hlo::floorDiv(extent, groups);
    std::string need =
        ("as many " + what + " as its " + groups.str() + " equal groups hold")
            .str();
    context.requireEqual(extent, groups * share, {label, need});
    return share;
  };

  Shape result(lhs.size());
  result[dims.getOutputBatchDimension()] = divide(
      lhs[dims.getInputBatchDimension()], batchGroups, "C10", "batch items");
  context.requireEqual(
      rhs[dims.getKernelInputFeatureDimension()],
      divide(lhs[dims.getInputFeatureDimension()], featureGroups, "C11",
             "input features"),
      {"C14", "as many input features in its kernel as in a group"});
  const Expr &features = rhs[dims.getKernelOutputFeatureDimension()];
  result[dims.getOutputFeatureDimension()] = features;
  divide(features, batchGroups * featureGroups,
         batchGroups == 1 ? "C16" : "C15", "output features");

  lists.sizes = hlo::select(rhs, dims.getKernelSpatialDimensions());
  for (auto [window, from, to] :
       llvm::zip_equal(toWindow(lists), dims.getInputSpatialDimensions(),
                       dims.getOutputSpatialDimensions())) {
    result[to] = window.getCount(lhs[from]);
    // Not even an empty kernel fits in an empty input.
    if (window.size.getConstant().value_or(0) == 0)
      result[to] *= hlo::isPositive(window.getPaddedExtent(lhs[from]));
  }
  return context.setResultShape(result, "C25");
}

LogicalResult ConvolutionOp::applyShapeRule(ShapeContext &context) {
  return applyConvRule(*this, mhlo::getPadding(*this),
                       getTypeIfPresent(getPaddingAttr()), context);
}

LogicalResult DynamicConvOp::applyShapeRule(ShapeContext &context) {
  // TensorFlow writes the pairs one after another, in a vector.
  ShapedType pairs = getPadding().getType();
  return applyConvRule(*this, context.getElements(getPadding()),
                       pairs.getRank() == 1 ? ShapedType() : pairs, context);
}

//===----------------------------------------------------------------------===//
// Reductions of windows
//===----------------------------------------------------------------------===//

/// The constraints that `reduce_window` and `select_and_scatter` number alike.
static bool checkSizesAndStrides(const WindowLists &lists, size_t rank,
                                 ShapeContext &context) {
  if (!context.check(lists.sizes && lists.sizes->size() == rank,
                     {"C4", "a window size for each dimension"}))
    return false;
  // A window that is as long as a dimension may be empty with it.
  for (const Expr &size : *lists.sizes)
    context.requireAtMost(size.getConstant() ? 1 : 0, size,
                          {"C5", "positive window sizes"});
  return checkList(
      lists.strides, rank,
      {{"C6", "a stride for each dimension"}, {"C7", "positive strides"}},
      context);
}

template <typename Op>
static LogicalResult applyReduceWindowRule(Op op, const WindowLists &lists,
                                           ShapedType padding,
                                           ShapeContext &context) {
  size_t listCount = isa<ReduceWindowOp>(op) ? 0 : 5;
  if (!context.check(op.getNumResults() > 0 &&
                         op.getNumOperands() ==
                             2 * op.getNumResults() + listCount,
                     {"C1", "an input and an initial value for each result"}) ||
      !context.check(llvm::equal(op.getInitValues(), op.getInputs(), isInitFor),
                     {"C3", "initial values of rank 0 and of the element types "
                            "of its inputs"}) ||
      !checkCombiner(op.getBody(), op.getInputs(), context, "C13", "C16"))
    return failure();
  Shape shape =
      context.requireSameShape(op.getInputs(), {"C2", "inputs of one shape"});
  if (!checkSizesAndStrides(lists, shape.size(), context) ||
      !checkList(lists.baseDilations, shape.size(),
                 {{"C8", "a base dilation for each dimension"},
                  {"C9", "positive base dilations"}},
                 context) ||
      !checkList(lists.windowDilations, shape.size(),
                 {{"C10", "a window dilation for each dimension"},
                  {"C11", "positive window dilations"}},
                 context) ||
      !checkPadding(lists.padding, padding, std::ssize(shape), "C12", context))
    return failure();
  return context.setResultShape(countWindows(toWindow(lists), shape),
                                "C14, C15");
}

static WindowLists getLists(ReduceWindowOp op) {
  if (WindowAttr window = op.getSymbolicWindowAttr())
    return {Shape(window.getSizes().getValues()),
            Shape(window.getStrides().getValues()),
            Shape(window.getBaseDilations().getValues()),
            Shape(window.getWindowDilations().getValues()),
            Shape(window.getPadding().getValues())};
  return {toList(op.getWindowDimensions()), toList(op.getWindowStrides()),
          toList(op.getBaseDilations()), toList(op.getWindowDilations()),
          toList(op.getPaddingAttr())};
}

Window getWindow(ReduceWindowOp op) { return toWindow(getLists(op)); }

LogicalResult ReduceWindowOp::applyShapeRule(ShapeContext &context) {
  return applyReduceWindowRule(*this, getLists(*this),
                               getTypeIfPresent(getPaddingAttr()), context);
}

LogicalResult DynamicReduceWindowOp::applyShapeRule(ShapeContext &context) {
  auto get = [&](Value list) { return context.getElements(list); };
  return applyReduceWindowRule(
      *this,
      {get(getWindowDimensions()), get(getWindowStrides()),
       get(getBaseDilations()), get(getWindowDilations()), get(getPadding())},
      getPadding().getType(), context);
}

static WindowLists getLists(SelectAndScatterOp op) {
  return {toList(op.getWindowDimensions()), toList(op.getWindowStrides()),
          std::nullopt, std::nullopt, toList(op.getPaddingAttr())};
}

Window getWindow(SelectAndScatterOp op) { return toWindow(getLists(op)); }

static bool isPredicateOnTwo(Region &body, TypeRange scalars) {
  Operation &terminator = body.front().back();
  Type boolean =
      RankedTensorType::get({}, IntegerType::get(body.getContext(), 1));
  SmallVector<Type> arguments(scalars);
  llvm::append_range(arguments, scalars);
  return terminator.getName().stripDialect() == "return" &&
         llvm::equal(terminator.getOperandTypes(), ArrayRef(boolean)) &&
         llvm::equal(body.getArgumentTypes(), arguments);
}

LogicalResult SelectAndScatterOp::applyShapeRule(ShapeContext &context) {
  auto hasSameElements = [](Value lhs, Value rhs) {
    return getElementTypeOrSelf(lhs) == getElementTypeOrSelf(rhs);
  };
  if (!context.check(getNumResults() > 0 &&
                         getNumOperands() == 3 * getNumResults(),
                     {"", "an operand, a source and an initial value"}) ||
      !context.check(llvm::equal(getSources(), getInputs(), hasSameElements),
                     {"C1", "a source of its operand's element type"}) ||
      !context.check(llvm::equal(getInitValues(), getInputs(), isInitFor),
                     {"C3", "an initial value of rank 0 and of its operand's "
                            "element type"}) ||
      !context.check(isPredicateOnTwo(getSelect(), getInitValues().getTypes()),
                     {"C9", "a `select` that takes two scalars of its "
                            "operand's type and returns a boolean"}) ||
      !checkCombiner(getScatter(), getInputs(), context, "C10", "C12"))
    return failure();
  Shape shape =
      context.requireSameShape(getInputs(), {"", "operands of one shape"});
  WindowLists lists = getLists(*this);
  Constraint matches{"C2", "a source element for each window"};
  Shape source = context.requireSameShape(getSources(), matches);
  if (!checkSizesAndStrides(lists, shape.size(), context) ||
      !checkPadding(lists.padding, getTypeIfPresent(getPaddingAttr()),
                    std::ssize(shape), "C8", context) ||
      !context.check(source.size() == shape.size(), matches))
    return failure();
  for (auto [extent, count] :
       llvm::zip_equal(source, countWindows(toWindow(lists), shape)))
    context.requireEqual(extent, count, matches);
  return context.setResultShape(shape, "C11");
}

//===----------------------------------------------------------------------===//
// What windows are lowered to
//===----------------------------------------------------------------------===//

static LogicalResult keepDeclaredShape(Type type, ShapeContext &context) {
  if (!context.check(hlo::hasShape(type),
                     {"", "a result with a static or symbolic shape"}))
    return failure();
  return context.setResultShape(hlo::getShape(type), "");
}

LogicalResult EmbedOp::applyShapeRule(ShapeContext &context) {
  context.check(getBackground().getType().getRank() == 0,
                {"", "a background of rank 0"});
  context.check(llvm::all_equal({getOperand().getType().getShape().size(),
                                 getType().getShape().size(),
                                 getStarts().size(), getSteps().size()}),
                {"", "a start and a step for each dimension"});
  for (const Expr &step : getSteps())
    context.requireAtMost(1, step, {"", "positive steps"});
  return keepDeclaredShape(getType(), context);
}

LogicalResult UnfoldOp::applyShapeRule(ShapeContext &context) {
  auto isOfOperand = [&](int64_t dim) {
    return areDistinctDims(getOperand().getType().getRank(), dim);
  };
  context.check(llvm::all_equal({getType().getShape().size(),
                                 getDimensions().size(), getSteps().size()}) &&
                    llvm::all_of(getDimensions(), isOfOperand),
                {"", "a step along its operand for each dimension"});
  return keepDeclaredShape(getType(), context);
}

LogicalResult FoldOp::applyShapeRule(ShapeContext &context) {
  if (!context.check(getNumResults() > 0 &&
                         getNumOperands() == 2 * getNumResults() &&
                         llvm::equal(getInitValues(), getInputs(), isInitFor),
                     {"", "an input and an initial value for each result"}) ||
      !checkCombiner(getBody(), getInputs(), context, "", ""))
    return failure();
  Shape shape =
      context.requireSameShape(getInputs(), {"", "inputs of one shape"});
  int64_t rank = cast<ShapedType>(getResult(0).getType()).getRank();
  return context.setResultShape(ArrayRef(shape).take_back(rank), "");
}

} // namespace mlir::mhlo
