#include "RegularGathers.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Symbolic/Indexing.h"
#include "mlir-hlo/Transforms/Passes.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_SIMPLIFYPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

/// Given that the result has the operand's type, whether it is the operand.
static bool isIdentity(Operation *op) {
  if (auto unfold = dyn_cast<mhlo::UnfoldOp>(op))
    return llvm::equal(unfold.getDimensions(),
                       llvm::seq(unfold.getType().getRank())) &&
           llvm::all_of(unfold.getSteps(),
                        [](const Expr &step) { return step == 1; });
  auto broadcast = dyn_cast<mhlo::BroadcastInDimOp>(op);
  return !broadcast || llvm::is_sorted(broadcast.getBroadcastDimensions());
}

template <typename Op>
static LogicalResult removeIdentity(Op op, PatternRewriter &rewriter) {
  if (op.getType() != op.getOperand().getType() || !isIdentity(op))
    return rewriter.notifyMatchFailure(op, "changes its operand");
  rewriter.replaceOp(op, op.getOperand());
  return success();
}

static LogicalResult mergeReshapes(mhlo::ReshapeOp op,
                                   PatternRewriter &rewriter) {
  Operation *inner = op.getOperand().getDefiningOp();
  if (!inner || !isReshape(inner))
    return rewriter.notifyMatchFailure(op, "does not follow a reshape");
  rewriter.replaceOpWithNewOp<mhlo::ReshapeOp>(op, op.getType(),
                                               inner->getOperand(0));
  return success();
}

static SmallVector<int64_t> compose(ArrayRef<int64_t> outer,
                                    ArrayRef<int64_t> inner) {
  return llvm::map_to_vector(inner, [&](int64_t dim) { return outer[dim]; });
}

static LogicalResult mergeBroadcasts(mhlo::BroadcastInDimOp op,
                                     PatternRewriter &rewriter) {
  auto inner = op.getOperand().getDefiningOp<mhlo::BroadcastInDimOp>();
  if (!inner)
    return rewriter.notifyMatchFailure(op, "does not follow a broadcast");
  rewriter.replaceOpWithNewOp<mhlo::BroadcastInDimOp>(
      op, op.getType(), inner.getOperand(),
      compose(op.getBroadcastDimensions(), inner.getBroadcastDimensions()));
  return success();
}

static LogicalResult mergeTransposes(mhlo::TransposeOp op,
                                     PatternRewriter &rewriter) {
  auto inner = op.getOperand().getDefiningOp<mhlo::TransposeOp>();
  if (!inner)
    return rewriter.notifyMatchFailure(op, "does not follow a transpose");
  rewriter.replaceOpWithNewOp<mhlo::TransposeOp>(
      op, op.getType(), inner.getOperand(),
      compose(inner.getPermutation(), op.getPermutation()));
  return success();
}

/// `vmap` leaves many of these.
static LogicalResult reshapeUnitTranspose(mhlo::TransposeOp op,
                                          PatternRewriter &rewriter) {
  Shape shape = getShape(op.getOperand());
  if (!llvm::is_sorted(llvm::filter_to_vector(
          op.getPermutation(), [&](int64_t dim) { return shape[dim] != 1; })))
    return rewriter.notifyMatchFailure(op, "moves a dimension longer than 1");
  rewriter.replaceOpWithNewOp<mhlo::ReshapeOp>(op, op.getType(),
                                               op.getOperand());
  return success();
}

/// Where `op` starts in its operand, if it is a slice that is known to be
/// dense.
static std::optional<Shape> getSliceStarts(Operation *op) {
  if (auto slice = dyn_cast_or_null<mhlo::SliceOp>(op);
      slice &&
      llvm::all_of(slice.getStrides(), [](int64_t step) { return step == 1; }))
    return Shape(slice.getStartIndices());
  auto slice = dyn_cast_or_null<mhlo::DynamicSliceOp>(op);
  if (!slice || slice.getStrides())
    return std::nullopt;
  Shape starts;
  for (Value start : slice.getStartIndices()) {
    std::optional<Shape> known = mhlo::getConstantElements(start);
    if (!known)
      return std::nullopt;
    starts.append(*known);
  }
  return starts;
}

/// The parts of complex numbers are cut apart and joined again like this, on
/// their way between an input, a library and an output.
static LogicalResult rejoinSlices(mhlo::ConcatenateOp op,
                                  PatternRewriter &rewriter) {
  Value whole;
  Shape next(op.getType().getRank(), 0);
  for (Value input : op.getInputs()) {
    Value part = skipReshapes(input);
    Operation *slice = part.getDefiningOp();
    if (part.getType() != input.getType() || getSliceStarts(slice) != next ||
        (whole && whole != slice->getOperand(0)))
      return rewriter.notifyMatchFailure(op, "does not join adjacent slices");
    whole = slice->getOperand(0);
    next[op.getDimension()] += getShape(part)[op.getDimension()];
  }
  if (whole.getType() != op.getType())
    return rewriter.notifyMatchFailure(op, "joins only a part of a tensor");
  rewriter.replaceOp(op, whole);
  return success();
}

/// Whether each element of `tensor` is the constant that `pattern` matches.
template <typename Pattern>
static bool isSplat(Value tensor, Pattern pattern) {
  if (auto broadcast = tensor.getDefiningOp<mhlo::BroadcastInDimOp>())
    tensor = broadcast.getOperand();
  return matchPattern(tensor, pattern);
}

static LogicalResult removeMaxWithLowest(mhlo::MaxOp op,
                                         PatternRewriter &rewriter) {
  for (unsigned side : {0, 1}) {
    if (isSplat(op->getOperand(side), m_NegInfFloat())) {
      rewriter.replaceOp(op, op->getOperand(1 - side));
      return success();
    }
  }
  return rewriter.notifyMatchFailure(op, "has no operand of -infinity");
}

/// JAX checks each index of a gather with one of these.
static LogicalResult removeReductionOfOne(mhlo::ReduceOp op,
                                          PatternRewriter &rewriter) {
  Value input = op.getInputs()[0];
  TypedAttr identity = getReducerIdentity(op);
  SplatElementsAttr init;
  if (!identity || product(select(getShape(input), op.getDimensions())) != 1 ||
      !matchPattern(op.getInitValues()[0], m_Constant(&init)) ||
      init.getSplatValue<Attribute>() != identity)
    return rewriter.notifyMatchFailure(op, "combines several values");
  rewriter.replaceOpWithNewOp<mhlo::ReshapeOp>(op, op.getType(0), input);
  return success();
}

/// Gives the reduction, if `tensor` is one of `input` by `Combiner` that is
/// broadcast back along the reduced dimensions.
template <typename Combiner>
static mhlo::ReduceOp matchReducedBack(Value tensor, Value input) {
  auto broadcast = tensor.getDefiningOp<mhlo::BroadcastInDimOp>();
  auto reduce = broadcast
                    ? broadcast.getOperand().getDefiningOp<mhlo::ReduceOp>()
                    : nullptr;
  if (!reduce || !getReducerIdentity(reduce) ||
      !isa<Combiner>(reduce.getBody().front().front()) ||
      reduce.getInputs()[0] != input ||
      broadcast.getBroadcastDimensions() !=
          ArrayRef(
              getOtherDims(getShape(input).size(), reduce.getDimensions())))
    return nullptr;
  return reduce;
}

/// In softmax no term of the sum is above 1, so its reciprocal is in range. The
/// rounding that this adds is smaller than the error of the exponential.
static LogicalResult multiplyByReciprocalSum(mhlo::DivOp op,
                                             PatternRewriter &rewriter) {
  auto exponential = op.getLhs().getDefiningOp<mhlo::ExpOp>();
  auto shift = exponential
                   ? exponential.getOperand().getDefiningOp<mhlo::SubtractOp>()
                   : nullptr;
  mhlo::ReduceOp sum = matchReducedBack<mhlo::AddOp>(op.getRhs(), op.getLhs());
  // The reciprocal could be stored, which would round a narrower type too much.
  if (!shift || !sum || op.getType().getElementTypeBitWidth() < 32 ||
      !isSplat(sum.getInitValues()[0], m_AnyZeroFloat()) ||
      !matchReducedBack<mhlo::MaxOp>(shift.getRhs(), shift.getLhs()))
    return rewriter.notifyMatchFailure(op, "does not end a softmax");

  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  Type type = sum.getResult(0).getType();
  RankedTensorType scalar = getTensorType({}, op.getType().getElementType());
  Value one = mhlo::ConstantOp::create(
      builder, cast<ElementsAttr>(builder.getOneAttr(scalar)));
  one = mhlo::BroadcastInDimOp::create(builder, type, one, ArrayRef<int64_t>());
  Value reciprocal = mhlo::DivOp::create(builder, type, one, sum.getResult(0));
  Operation *broadcast = builder.clone(*op.getRhs().getDefiningOp());
  broadcast->setOperand(0, reciprocal);
  rewriter.replaceOpWithNewOp<mhlo::MulOp>(op, op.getType(), op.getLhs(),
                                           broadcast->getResult(0));
  return success();
}

namespace {
struct SimplifyPass : impl::SimplifyPassBase<SimplifyPass> {
  void runOnOperation() override {
    if (failed(checkSymbolicShapes(getOperation())))
      return signalPassFailure();
    RewritePatternSet patterns(&getContext());
    patterns.add(removeIdentity<mhlo::BroadcastInDimOp>)
        .add(removeIdentity<mhlo::ConvertOp>)
        .add(removeIdentity<mhlo::ReshapeOp>)
        .add(removeIdentity<mhlo::UnfoldOp>)
        .add(mergeBroadcasts)
        .add(mergeReshapes)
        .add(mergeTransposes)
        .add(rejoinSlices)
        .add(reshapeUnitTranspose)
        .add(multiplyByReciprocalSum)
        .add(removeReductionOfOne)
        .add(viewRegularGather)
        .add(removeMaxWithLowest);
    // Merging constants would move those of a reducer out of its body.
    if (failed(applyPatternsGreedily(
            getOperation(), std::move(patterns),
            GreedyRewriteConfig().setUseTopDownTraversal().enableConstantCSE(
                false))))
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
