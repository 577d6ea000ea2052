// Along a dimension with `d - 1` holes between the input's elements, only every
// d-th place of the kernel meets an element. Which ones do is the output's
// phase `r`, from 0 up to `d`:
//
//   y[low + d * q - r] = sum over j of x[q + j] * w[r + d * j]
//
// That is a convolution without holes, whose output features are the phases and
// the old features. If `d` does not divide the kernel's size, the first phases
// have one more term. Zeros in its place would turn an infinity into NaN, so
// those phases get a convolution of their own.

#include "TensorBuilder.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Symbolic/Indexing.h"
#include "mlir-hlo/Transforms/Passes.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_SPLITTRANSPOSEDCONVOLUTIONSPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

using namespace mhlo;

namespace {
/// Phases that have the same number of terms.
struct Phases {
  int64_t first, count, terms;
};

/// All that it builds has its features last.
class Splitter {
public:
  Splitter(ConvolutionOp op, size_t spatial);
  Value split();

private:
  Value getKernel(const Phases &phases);
  Value convolve(const Phases &phases);
  Value interleave(ValueRange parts);

  ConvolutionOp op;
  TensorBuilder builder;
  Window window;
  /// The dimension to split, among the spatial ones.
  size_t spatial;
  int64_t dilation;
  /// The dimensions of the result: the batch, the spatial ones, the features.
  SmallVector<int64_t> order;
  Shape result;
  /// The `q` of the first output, the outputs before that one which have the
  /// same, and how many values `q` takes.
  Expr firstStep, skipped, steps;
};
} // namespace

static void splitIfTransposed(ConvolutionOp op);

Splitter::Splitter(ConvolutionOp op, size_t spatial)
    : op(op), builder(op), window(getWindow(op)), spatial(spatial),
      dilation(*window[spatial].baseDilation.getConstant()) {
  ConvDimensionNumbersAttr dims = op.getDimensionNumbers();
  order.push_back(dims.getOutputBatchDimension());
  llvm::append_range(order, dims.getOutputSpatialDimensions());
  order.push_back(dims.getOutputFeatureDimension());
  result = select(getShape(op.getType()), order);
  Expr origin = dilation - 1 - window[spatial].low;
  firstStep = floorDiv(origin, dilation);
  skipped = mod(origin, dilation);
  steps = ceilDiv(skipped + result[spatial + 1], dilation);
}

Value Splitter::getKernel(const Phases &phases) {
  ConvDimensionNumbersAttr dims = op.getDimensionNumbers();
  Shape shape = getShape(op.getRhs());
  SmallVector<Axis> axes;
  for (int64_t dim : dims.getKernelSpatialDimensions())
    axes.push_back({shape[dim], dim, 1});
  int64_t split = axes[spatial].dim;
  int64_t inputs = dims.getKernelInputFeatureDimension();
  axes[spatial] = {phases.terms, split, dilation};
  axes.append({{shape[inputs], inputs, 1},
               {phases.count, split, 1},
               {result.back(), dims.getKernelOutputFeatureDimension(), 1}});

  Value kernel = builder.crop(builder.getReversedKernel(op), split,
                              phases.first, shape[split] - phases.first);
  kernel = builder.copy(builder.unfold(kernel, axes));
  shape = getShape(kernel);
  shape.pop_back();
  shape.back() *= result.back();
  return builder.reshape(kernel, shape);
}

/// Gives [batch, spatial..., phases, features].
Value Splitter::convolve(const Phases &phases) {
  Shape shape = result;
  shape[spatial + 1] = steps;
  Shape apart = shape;
  apart.insert(apart.end() - 1, phases.count);
  shape.back() *= phases.count;
  Type element = op.getType().getElementType();
  if (phases.terms == 0)
    return builder.splat(builder.scalar(builder.getZeroAttr(element)), apart);

  ConvDimensionNumbersAttr dims = op.getDimensionNumbers();
  Shape padding;
  for (const WindowDim &slide : window)
    padding.append({slide.low, slide.high});
  padding[2 * spatial] = -firstStep;
  padding[2 * spatial + 1] =
      firstStep + steps + phases.terms - 1 -
      getShape(op.getLhs())[dims.getInputSpatialDimensions()[spatial]];
  SmallVector<int64_t> dilations(*op.getLhsDilation());
  dilations[spatial] = 1;
  int64_t count = std::ssize(window);
  auto newDims = ConvDimensionNumbersAttr::get(
      op.getContext(), dims.getInputBatchDimension(),
      dims.getInputFeatureDimension(), dims.getInputSpatialDimensions(), count,
      count + 1, llvm::to_vector(llvm::seq(count)), 0, count + 1,
      llvm::to_vector(llvm::seq<int64_t>(1, count + 1)));
  auto part = ConvolutionOp::create(
      builder, getTensorType(shape, element), op.getLhs(), getKernel(phases),
      op.getWindowStridesAttr(), builder.getDenseI64ArrayAttr(dilations),
      op.getRhsDilationAttr(), nullptr, newDims, 1, 1, nullptr, nullptr,
      ExprListAttr::get(op.getContext(), padding));
  Value phased = builder.reshape(part, apart);
  splitIfTransposed(part);
  return phased;
}

/// Puts the phases between the steps, which gives [batch, spatial...,
/// features].
Value Splitter::interleave(ValueRange parts) {
  Shape shape = getShape(parts.front());
  int64_t phaseDim = std::ssize(shape) - 2;
  shape[phaseDim] = dilation;
  Type type = getTensorType(shape, op.getType().getElementType());
  Value all = parts.size() == 1
                  ? parts.front()
                  : ConcatenateOp::create(builder, type, parts, phaseDim);
  all = ReverseOp::create(builder, type, all, ArrayRef(phaseDim));

  auto permutation = getOtherDims(shape.size(), phaseDim);
  permutation.insert(permutation.begin() + spatial + 2, phaseDim);
  shape = result;
  shape[spatial + 1] = steps * dilation;
  all = builder.reshape(builder.transpose(all, permutation), shape);
  return builder.crop(all, static_cast<int64_t>(spatial) + 1, skipped,
                      result[spatial + 1]);
}

Value Splitter::split() {
  int64_t size = *window[spatial].size.getConstant();
  int64_t longer = size % dilation;
  SmallVector<Value> parts;
  if (longer > 0)
    parts.push_back(convolve({0, longer, size / dilation + 1}));
  parts.push_back(convolve({longer, dilation - longer, size / dilation}));
  Value joined = interleave(parts);
  if (llvm::is_sorted(order))
    return joined;
  // A transpose is fast only where it reads rows.
  return builder.transpose(builder.copy(joined),
                           invertPermutationVector(order));
}

static void splitIfTransposed(ConvolutionOp op) {
  Window window = getWindow(op);
  const WindowDim *found = llvm::find_if(window, [](const WindowDim &slide) {
    return slide.baseDilation != 1 && slide.stride == 1 &&
           slide.windowDilation == 1 && slide.size.getConstant();
  });
  if (found == window.end() || op.getFeatureGroupCount() != 1 ||
      op.getBatchGroupCount() != 1)
    return;
  op.replaceAllUsesWith(Splitter(op, found - window.begin()).split());
  op.erase();
}

namespace {
struct SplitTransposedConvolutionsPass
    : impl::SplitTransposedConvolutionsPassBase<
          SplitTransposedConvolutionsPass> {
  void runOnOperation() override {
    if (failed(checkSymbolicShapes(getOperation())))
      return signalPassFailure();
    getOperation().walk(splitIfTransposed);
  }
};
} // namespace

} // namespace mlir::hlo
