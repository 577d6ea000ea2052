// Ops that slide a window. The input is padded first, so that an indexing map
// leads to each element of each window.

#include "BodyLowering.h"
#include "mlir-hlo/Analysis/OpKinds.h"

namespace mlir::hlo {

using namespace mhlo;

/// Gives a buffer that holds `tensor`, dilated and padded as `window` says, in
/// the type of `padding`.
Buffer BodyLowering::getPadded(Value tensor, const Window &window,
                               TypedAttr padding) {
  std::optional<Buffer> own = findRowMajorBuffer(tensor);
  if (own && own->getElementType() == padding.getType() && !hasPadding(window))
    return *own;
  Shape shape = getShape(tensor);
  Shape starts, steps;
  for (auto [extent, dim] : llvm::zip_equal(shape, window)) {
    extent = indices.simplify(max(dim.getPaddedExtent(extent), 0));
    starts.push_back(dim.low);
    steps.push_back(dim.baseDilation);
  }
  Buffer padded = buffers.allocate(shape, padding.getType());
  if (hasPadding(window))
    buffers.fill(padding, padded);
  writeEmbedded(tensor, padded, starts, steps);
  return padded;
}

static Expr getPosition(const WindowDim &slide, const Expr &window,
                        const Expr &offset) {
  return window * slide.stride + offset * slide.windowDilation;
}

//===----------------------------------------------------------------------===//
// Reductions of windows
//===----------------------------------------------------------------------===//

/// A tensor that is true for each element of the inputs.
static Value createMask(ReduceWindowOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Type type = builder.getI1Type();
  Value scalar = ConstantOp::create(
      builder, DenseElementsAttr::get(getTensorType({}, type), true));
  return BroadcastInDimOp::create(
      builder, getTensorType(getShape(op.getInputs().front()), type), scalar,
      ArrayRef<int64_t>());
}

/// The loops are those of the results, and then those of the window. Padding
/// does not count: it is the identity of the body, or else a mask skips it.
void BodyLowering::emitReduceWindow(ReduceWindowOp op) {
  Window window = getWindow(op);
  TypedAttr identity = getReducerIdentity(op.getBody());
  SmallVector<Buffer> inputs;
  for (auto [input, result] : llvm::zip_equal(op.getInputs(), op.getResults()))
    inputs.push_back(getPadded(
        input, window,
        identity ? identity
                 : builder.getZeroAttr(getElementTypeOrSelf(result))));
  std::optional<Buffer> mask;
  if (!identity && hasPadding(window))
    mask = getPadded(createMask(op), window, builder.getBoolAttr(false));
  Shape extents = getShape(op.getResult(0));
  for (const WindowDim &slide : window)
    extents.push_back(slide.size);

  reduceFrom(op, op.getInitValues(), [&](ArrayRef<Buffer> sums) {
    emitLoops(extents, [&](GenericBuilder &loops) {
      ArrayRef<Expr> outer = loops.getIndex().take_front(window.size());
      Index at;
      for (auto [slide, number, offset] : llvm::zip_equal(
               window, outer, loops.getIndex().drop_front(window.size())))
        at.push_back(getPosition(slide, number, offset));
      SmallVector<Value> running, next;
      for (auto [sum, input] : llvm::zip_equal(sums, inputs)) {
        running.push_back(loops.addOutput(sum, outer));
        next.push_back(loops.read(input, at));
      }
      SmallVector<Value> combined =
          elements.combine(op.getBody(), running, next);
      if (Value counts = mask ? loops.read(*mask, at) : Value())
        for (auto [after, before] : llvm::zip_equal(combined, running))
          after = arith::SelectOp::create(builder, counts, after, before);
      return combined;
    });
  });
}

//===----------------------------------------------------------------------===//
// Convolutions
//===----------------------------------------------------------------------===//

namespace {
/// An operand of a convolution, one of whose dimensions is split into groups.
struct Grouped {
  Grouped(BufferBuilder &buffers, const Buffer &whole, int64_t dim,
          int64_t groups)
      : buffer(groups == 1 ? whole : buffers.split(whole, dim, groups)),
        dim(dim) {}

  /// Takes an index within one group.
  Index getIndex(Index index, const Expr &group) const {
    if (index.size() < buffer.shape.size())
      index.insert(index.begin() + dim, group);
    return index;
  }

  Buffer buffer;
  int64_t dim;
};
} // namespace

/// The indices in one group of the input and of the kernel, whose product adds
/// to the result at `result`. `summed` is a place in the window, and then a
/// channel.
static std::pair<Index, Index> getFactorIndices(ConvolutionOp op,
                                                ArrayRef<Expr> result,
                                                ArrayRef<Expr> summed) {
  ConvDimensionNumbersAttr dims = op.getDimensionNumbers();
  Index input(result.size()), kernel(result.size());
  input[dims.getInputBatchDimension()] = result[dims.getOutputBatchDimension()];
  input[dims.getInputFeatureDimension()] = summed.back();
  kernel[dims.getKernelInputFeatureDimension()] = summed.back();
  kernel[dims.getKernelOutputFeatureDimension()] =
      result[dims.getOutputFeatureDimension()];
  for (auto [at, slide] : llvm::enumerate(getWindow(op))) {
    bool isReversed = op.getWindowReversal() && (*op.getWindowReversal())[at];
    input[dims.getInputSpatialDimensions()[at]] = getPosition(
        slide, result[dims.getOutputSpatialDimensions()[at]], summed[at]);
    kernel[dims.getKernelSpatialDimensions()[at]] =
        isReversed ? slide.size - 1 - summed[at] : summed[at];
  }
  return {input, kernel};
}

/// The loops are those of the result, where groups come before features, then
/// those of the window, and then the channels.
void BodyLowering::emitConvolution(ConvolutionOp op) {
  ConvDimensionNumbersAttr dims = op.getDimensionNumbers();
  Window none(op.getType().getRank()), whole = none;
  for (auto [dim, slide] :
       llvm::zip_equal(dims.getInputSpatialDimensions(), getWindow(op)))
    whole[dim] = slide;
  bool splitsBatch = op.getBatchGroupCount() > 1;
  int64_t groups = op.getBatchGroupCountAttr().getInt() *
                   op.getFeatureGroupCountAttr().getInt();
  TypedAttr zero = builder.getZeroAttr(getElementTypeOrSelf(op.getLhs()));
  Grouped input(buffers, getPadded(op.getLhs(), whole, zero),
                splitsBatch ? dims.getInputBatchDimension()
                            : dims.getInputFeatureDimension(),
                groups);
  Grouped kernel(buffers, getPadded(op.getRhs(), none, zero),
                 dims.getKernelOutputFeatureDimension(), groups);
  Shape kernelShape = getShape(op.getRhs());
  Shape summed = select(kernelShape, dims.getKernelSpatialDimensions());
  summed.push_back(kernelShape[dims.getKernelInputFeatureDimension()]);

  sumProducts(op, [&](const Buffer &sums) {
    Grouped output(buffers, sums, dims.getOutputFeatureDimension(), groups);
    Shape extents = output.buffer.shape;
    extents.append(summed);
    emitLoops(extents, [&](GenericBuilder &loops) -> SmallVector<Value> {
      Index result(loops.getIndex().drop_back(summed.size()));
      Value sum = loops.addOutput(output.buffer, result);
      Expr group = result[output.dim];
      if (groups > 1)
        result.erase(result.begin() + output.dim);
      auto read = [&](const Grouped &factor, const Index &index) {
        return convert(loops.read(factor.buffer, factor.getIndex(index, group)),
                       factor.buffer.getElementType(), sums.getElementType());
      };
      auto [inputIndex, kernelIndex] = getFactorIndices(
          op, result, loops.getIndex().take_back(summed.size()));
      Value lhs = read(input, inputIndex);
      return {addProduct(sum, lhs, read(kernel, kernelIndex))};
    });
  });
}

} // namespace mlir::hlo
