#include "TensorBuilder.h"

#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Symbolic/Indexing.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::hlo {

using namespace mhlo;
using Values = TensorBuilder::Values;

/// One running total of this many terms is still accurate, and the work too
/// little to share among threads.
constexpr int64_t kMaxFoldDepth = 128;

static Type withShape(Value tensor, ArrayRef<Expr> shape) {
  return getTensorType(shape, getElementTypeOrSelf(tensor));
}

Value TensorBuilder::scalar(TypedAttr value) {
  return ConstantOp::create(
      *this, DenseElementsAttr::get(getTensorType({}, value.getType()), value));
}

Value TensorBuilder::splat(Value scalar, ArrayRef<Expr> shape) {
  return BroadcastInDimOp::create(*this, withShape(scalar, shape), scalar,
                                  ArrayRef<int64_t>());
}

Value TensorBuilder::reshape(Value tensor, ArrayRef<Expr> shape) {
  return ReshapeOp::create(*this, withShape(tensor, shape), tensor);
}

Value TensorBuilder::transpose(Value tensor, ArrayRef<int64_t> permutation) {
  return TransposeOp::create(
      *this, withShape(tensor, select(getShape(tensor), permutation)), tensor,
      permutation);
}

Value TensorBuilder::convert(Value tensor, Type element) {
  if (getElementTypeOrSelf(tensor) == element)
    return tensor;
  return ConvertOp::create(*this, getTensorType(getShape(tensor), element),
                           tensor);
}

Value TensorBuilder::multiplyMatrices(Value lhs, Value rhs, Type element) {
  Shape shape = getShape(lhs);
  shape[2] = getShape(rhs)[2];
  return DotGeneralOp::create(*this, getTensorType(shape, element), lhs, rhs,
                              getNormalDimensions(getContext()));
}

Value TensorBuilder::copy(Value tensor) {
  return CopyOp::create(*this, tensor.getType(), tensor);
}

//===----------------------------------------------------------------------===//
// Windows
//===----------------------------------------------------------------------===//

Value TensorBuilder::embed(Value tensor, Value background,
                           const Window &window) {
  if (!hasPadding(window))
    return tensor;
  Facts facts = getFacts(anchor);
  Shape shape = getShape(tensor);
  Shape starts, steps;
  for (auto [extent, dim] : llvm::zip_equal(shape, window)) {
    if (hasPadding({dim}))
      extent = facts.simplify(max(dim.getPaddedExtent(extent), 0));
    starts.push_back(dim.low);
    steps.push_back(dim.baseDilation);
  }
  return EmbedOp::create(*this, withShape(tensor, shape), tensor, background,
                         starts, steps);
}

Value TensorBuilder::crop(Value tensor, int64_t dim, const Expr &start,
                          const Expr &size) {
  Shape shape = getShape(tensor);
  if (start == 0 && size == shape[dim])
    return tensor;
  Shape starts(shape.size(), 0);
  starts[dim] = -start;
  shape[dim] = size;
  return EmbedOp::create(*this, withShape(tensor, shape), tensor,
                         scalar(getZeroAttr(getElementTypeOrSelf(tensor))),
                         starts, Shape(shape.size(), 1));
}

Value TensorBuilder::getReversedKernel(ConvolutionOp op) {
  SmallVector<int64_t> reversed;
  for (auto [dim, isReversed] :
       llvm::zip(op.getDimensionNumbers().getKernelSpatialDimensions(),
                 op.getWindowReversal().value_or(ArrayRef<bool>())))
    if (isReversed)
      reversed.push_back(dim);
  if (reversed.empty())
    return op.getRhs();
  return ReverseOp::create(*this, op.getRhs().getType(), op.getRhs(), reversed);
}

Value TensorBuilder::unfold(Value tensor, ArrayRef<Axis> axes) {
  Shape shape, steps;
  SmallVector<int64_t> dims;
  for (const Axis &axis : axes) {
    shape.push_back(axis.extent);
    dims.push_back(axis.dim);
    steps.push_back(axis.extent == 1 ? 0 : axis.step);
  }
  return UnfoldOp::create(*this, withShape(tensor, shape), tensor, dims, steps);
}

//===----------------------------------------------------------------------===//
// Reductions
//===----------------------------------------------------------------------===//

void TensorBuilder::fillBody(Region &body, ValueRange inits, Combiner combine) {
  InsertionGuard guard(*this);
  Block *block = createBlock(&body);
  for (Value init : llvm::concat<Value>(inits, inits))
    block->addArgument(init.getType(), getLoc());
  ValueRange arguments = block->getArguments();
  ReturnOp::create(*this, combine(arguments.take_front(inits.size()),
                                  arguments.take_back(inits.size())));
}

static SmallVector<Type> getReducedTypes(ValueRange inputs,
                                         ArrayRef<int64_t> dims) {
  Shape shape = getShape(inputs.front());
  Shape kept = select(shape, getOtherDims(shape.size(), dims));
  return llvm::map_to_vector(
      inputs, [&](Value input) { return withShape(input, kept); });
}

static SmallVector<int64_t> getFirstDims(size_t count) {
  return getOtherDims(count, {});
}

Values TensorBuilder::reduce(ValueRange inputs, ValueRange inits,
                             ArrayRef<int64_t> dims, Combiner combine) {
  auto op = ReduceOp::create(*this, getReducedTypes(inputs, dims), inputs,
                             inits, dims);
  fillBody(op.getBody(), inits, combine);
  return op.getResults();
}

Values TensorBuilder::fold(ValueRange inputs, ValueRange inits, size_t count,
                           Combiner combine) {
  auto op = FoldOp::create(*this, getReducedTypes(inputs, getFirstDims(count)),
                           inputs, inits);
  fillBody(op.getBody(), inits, combine);
  return op.getResults();
}

Values TensorBuilder::reduceLeading(ValueRange inputs, ValueRange inits,
                                    size_t count, Combiner combine) {
  std::optional<int64_t> depth =
      product(ArrayRef(getShape(inputs.front())).take_front(count))
          .getConstant();
  if (depth && *depth <= kMaxFoldDepth)
    return fold(inputs, inits, count, combine);
  return reduce(inputs, inits, getFirstDims(count), combine);
}

Values TensorBuilder::add(ValueRange lhs, ValueRange rhs) {
  return {AddOp::create(*this, lhs[0].getType(), lhs[0], rhs[0])};
}

Values TensorBuilder::apply(Region &body, ValueRange lhs, ValueRange rhs) {
  IRMapping mapping;
  mapping.map(body.getArguments(), llvm::concat<Value>(lhs, rhs));
  for (Operation &op : body.front().without_terminator())
    clone(op, mapping);
  return llvm::map_to_vector(
      body.front().back().getOperands(),
      [&](Value result) { return mapping.lookup(result); });
}

} // namespace mlir::hlo
