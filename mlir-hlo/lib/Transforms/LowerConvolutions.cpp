// A convolution is a sum of products over a few axes, each of which walks along
// the padded input, the kernel, or both. Unfolding turns those axes into
// dimensions, and what is left is a contraction.

#include "TensorBuilder.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Symbolic/Indexing.h"
#include "mlir-hlo/Transforms/Passes.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_LOWERCONVOLUTIONSPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

using namespace mhlo;

namespace {
class ConvolutionLowering {
public:
  explicit ConvolutionLowering(ConvolutionOp op);
  Value lower();

private:
  Value padInput();
  /// Whether there is nothing for a register tile to reuse.
  bool isDepthwise() const;
  Value sumProducts();
  /// Whether it only mixes planes of the input into those of the result.
  bool mixesPlanes() const;
  Value mixPlanes();
  Value getKernelMatrices();
  Value contract();
  Value restoreLayout(Value matrices);

  ConvolutionOp op;
  TensorBuilder builder;
  ConvDimensionNumbersAttr dims;
  Window window;
  Shape result;
  /// The output features in one group.
  Expr columns;

  // These axes are on the input.
  Axis group;
  /// One for each dimension of the result. That for its features is `group`.
  SmallVector<Axis> outputs;
  /// One for each dimension of the kernel but its output features.
  SmallVector<Axis> summed;
};
} // namespace

ConvolutionLowering::ConvolutionLowering(ConvolutionOp op)
    : op(op), builder(op), dims(op.getDimensionNumbers()),
      window(getWindow(op)), result(getShape(op.getType())),
      outputs(result.size()), summed(result.size()) {
  Expr batch = result[dims.getOutputBatchDimension()];
  Expr channels = getShape(op.getRhs())[dims.getKernelInputFeatureDimension()];
  group = op.getBatchGroupCount() > 1
              ? Axis{op.getBatchGroupCountAttr().getInt(),
                     dims.getInputBatchDimension(), batch}
              : Axis{op.getFeatureGroupCountAttr().getInt(),
                     dims.getInputFeatureDimension(), channels};
  columns = floorDiv(result[dims.getOutputFeatureDimension()], group.extent);

  outputs[dims.getOutputFeatureDimension()] = group;
  outputs[dims.getOutputBatchDimension()] = {batch,
                                             dims.getInputBatchDimension(), 1};
  summed[dims.getKernelInputFeatureDimension()] = {
      channels, dims.getInputFeatureDimension(), 1};
  for (auto [slide, input, kernel, output] :
       llvm::zip_equal(window, dims.getInputSpatialDimensions(),
                       dims.getKernelSpatialDimensions(),
                       dims.getOutputSpatialDimensions())) {
    outputs[output] = {result[output], input, slide.stride};
    summed[kernel] = {slide.size, input, slide.windowDilation};
  }
  summed.erase(summed.begin() + dims.getKernelOutputFeatureDimension());
}

Value ConvolutionLowering::lower() {
  if (isDepthwise())
    return sumProducts();
  return mixesPlanes() ? mixPlanes() : contract();
}

Value ConvolutionLowering::padInput() {
  Window whole(result.size());
  for (auto [dim, slide] : llvm::zip(dims.getInputSpatialDimensions(), window))
    whole[dim] = slide;
  Value zero =
      builder.scalar(builder.getZeroAttr(getElementTypeOrSelf(op.getLhs())));
  return builder.embed(op.getLhs(), zero, whole);
}

bool ConvolutionLowering::isDepthwise() const {
  return columns == 1 && (group.extent != 1 || group.step == 1);
}

Value ConvolutionLowering::sumProducts() {
  int64_t features = dims.getKernelOutputFeatureDimension();
  SmallVector<Axis> onInput = summed;
  onInput.append(outputs);
  SmallVector<Axis> onKernel;
  for (auto [axis, dim] :
       llvm::zip_equal(summed, getOtherDims(result.size(), features)))
    onKernel.push_back({axis.extent, dim, 1});
  for (auto [dim, axis] : llvm::enumerate(outputs))
    onKernel.push_back(
        {axis.extent, features,
         std::cmp_equal(dim, dims.getOutputFeatureDimension()) ? 1 : 0});

  Type sum = getAccumulatorType(op);
  Value lhs = builder.convert(builder.unfold(padInput(), onInput), sum);
  Value rhs = builder.convert(
      builder.unfold(builder.getReversedKernel(op), onKernel), sum);
  Value products = MulOp::create(builder, lhs.getType(), lhs, rhs);
  Value zero = builder.scalar(builder.getZeroAttr(sum));
  Value sums =
      builder.reduceLeading(products, zero, summed.size(),
                            std::bind_front(&TensorBuilder::add, &builder))[0];
  return builder.convert(sums, op.getType().getElementType());
}

bool ConvolutionLowering::mixesPlanes() const {
  int64_t features = dims.getOutputFeatureDimension();
  return group.extent == 1 &&
         llvm::all_of(window,
                      [](const WindowDim &slide) { return slide.size == 1; }) &&
         llvm::equal(llvm::map_range(outputs, std::mem_fn(&Axis::dim)),
                     llvm::seq(std::ssize(outputs))) &&
         product(ArrayRef(result).drop_front(features + 1)) != 1;
}

/// With the kernel on the left, nothing is transposed, and the contraction can
/// take an epilogue.
Value ConvolutionLowering::mixPlanes() {
  int64_t features = dims.getOutputFeatureDimension();
  Expr batch = product(ArrayRef(result).take_front(features));
  Expr plane = product(ArrayRef(result).drop_front(features + 1));
  Expr channels = group.step;
  SmallVector<Axis> axes = outputs;
  axes[features] = {channels, features, 1};
  Value padded = padInput();
  Value planes = builder.unfold(padded, axes);
  if (planes.getType() != padded.getType())
    planes = builder.copy(planes);
  Value kernel = builder.unfold(
      op.getRhs(), {{batch},
                    {columns, dims.getKernelOutputFeatureDimension(), 1},
                    {channels, dims.getKernelInputFeatureDimension(), 1}});
  return builder.reshape(builder.multiplyMatrices(
                             kernel,
                             builder.reshape(planes, {batch, channels, plane}),
                             op.getType().getElementType()),
                         result);
}

/// The kernel as [groups, depth, columns]. The depth is in the kernel's own
/// order, so that it is a matrix or the transpose of one in the usual layouts.
Value ConvolutionLowering::getKernelMatrices() {
  Shape shape = getShape(op.getRhs());
  size_t features = dims.getKernelOutputFeatureDimension();
  Expr major = product(ArrayRef(shape).take_front(features));
  Expr minor = product(ArrayRef(shape).drop_front(features + 1));
  Value kernel =
      builder.transpose(builder.reshape(builder.getReversedKernel(op),
                                        {major, group.extent, columns, minor}),
                        {1, 0, 3, 2});
  if (major != 1 && minor != 1)
    kernel = builder.copy(kernel);
  return builder.reshape(kernel, {group.extent, major * minor, columns});
}

Value ConvolutionLowering::contract() {
  SmallVector<Axis> axes = outputs;
  axes.erase(axes.begin() + dims.getOutputFeatureDimension());
  Expr rows = 1;
  for (const Axis &axis : axes)
    rows *= axis.extent;
  axes.insert(axes.begin(), group);
  axes.append(summed);

  Value rhs = getKernelMatrices();
  Value lhs = builder.reshape(builder.unfold(padInput(), axes),
                              {group.extent, rows, getShape(rhs)[1]});
  return restoreLayout(
      builder.multiplyMatrices(lhs, rhs, op.getType().getElementType()));
}

/// Moves the groups and the columns to where the result has its features.
Value ConvolutionLowering::restoreLayout(Value matrices) {
  int64_t features = dims.getOutputFeatureDimension();
  Shape shape = result;
  shape.erase(shape.begin() + features);
  shape.push_back(columns);
  auto order = llvm::to_vector(llvm::seq<int64_t>(std::ssize(shape)));
  std::rotate(order.begin() + features, order.end() - 1, order.end());
  if (group.extent != 1) {
    shape.insert(shape.begin(), group.extent);
    for (int64_t &dim : order)
      ++dim;
    order.insert(order.begin() + features, 0);
  }
  return builder.reshape(
      builder.transpose(builder.reshape(matrices, shape), order), result);
}

namespace {
struct LowerConvolutionsPass
    : impl::LowerConvolutionsPassBase<LowerConvolutionsPass> {
  void runOnOperation() override {
    if (failed(checkSymbolicShapes(getOperation())))
      return signalPassFailure();
    getOperation().walk([](ConvolutionOp op) {
      op.replaceAllUsesWith(ConvolutionLowering(op).lower());
      op.erase();
    });
  }
};
} // namespace

} // namespace mlir::hlo
