#include "Tensor.h"

namespace mlir::hlo {

using namespace mhlo;

Tensor::Tensor(ImplicitLocOpBuilder &builder, DenseElementsAttr constant)
    : Tensor(builder, ConstantOp::create(builder, constant).getResult()) {}

Tensor::Tensor(ImplicitLocOpBuilder &builder, const Extent &extent)
    : builder(&builder) {
  auto type = RankedTensorType::get({}, builder.getI64Type());
  if (const auto *size = std::get_if<int64_t>(&extent))
    value = Tensor(builder, DenseElementsAttr::get(type, *size));
  else
    value = std::get<Value>(extent);
}

Extent Tensor::getExtent(int64_t dim) const {
  if (!getType().isDynamicDim(dim))
    return getType().getDimSize(dim);
  auto type = RankedTensorType::get({}, builder->getI32Type());
  return Value(create<GetDimensionSizeOp>(type, value, uint64_t(dim))
                   .convert(builder->getI64Type()));
}

Extents Tensor::getExtents() const {
  return llvm::to_vector_of<Extent>(llvm::map_range(
      llvm::seq(getRank()), [&](int64_t dim) { return getExtent(dim); }));
}

RankedTensorType getTypeOfShape(const Extents &extents, Type element) {
  auto sizes = llvm::map_to_vector(extents, [](const Extent &extent) {
    const auto *size = std::get_if<int64_t>(&extent);
    return size ? *size : ShapedType::kDynamic;
  });
  return RankedTensorType::get(sizes, element);
}

Value createShapeTensor(ImplicitLocOpBuilder &builder, const Extents &extents) {
  auto type = RankedTensorType::get(1, builder.getI64Type());
  SmallVector<Value> entries;
  for (const Extent &extent : extents)
    entries.push_back(
        ReshapeOp::create(builder, type, Tensor(builder, extent)));
  return ConcatenateOp::create(builder, type.clone({std::ssize(extents)}),
                               entries, uint64_t{0});
}

Tensor Tensor::constant(double literal) const {
  Type element = getElementType();
  Attribute number =
      element.isInteger()
          ? Attribute(IntegerAttr::get(element, static_cast<int64_t>(literal)))
          : FloatAttr::get(element, literal);
  auto scalar = RankedTensorType::get({}, element);
  return Tensor(*builder, DenseElementsAttr::get(scalar, number))
      .broadcast(getExtents());
}

Tensor Tensor::broadcast(const Extents &extents, ArrayRef<int64_t> dims) const {
  RankedTensorType type = getTypeOfShape(extents, getElementType());
  if (!type.hasStaticShape())
    return create<DynamicBroadcastInDimOp>(
        type, value, createShapeTensor(*builder, extents), dims,
        DenseI64ArrayAttr(), DenseI64ArrayAttr());
  if (type == getType() && llvm::is_sorted(dims))
    return *this;
  return create<BroadcastInDimOp>(type, value, dims);
}

Tensor Tensor::convert(Type element) const {
  return withType(getType().clone(element));
}

Tensor Tensor::bitcast(Type element) const {
  if (element == getElementType())
    return *this;
  return create<BitcastConvertOp>(getType().clone(element), value);
}

Tensor Tensor::withType(Type type) const {
  return type == getType() ? *this : create<ConvertOp>(type, value);
}

Tensor Tensor::takeLast(int64_t position) const {
  SmallVector<int64_t> starts(getRank(), 0), strides(getRank(), 1);
  starts.back() = position;
  Extents kept = getExtents(), limits = kept, sizes = kept;
  kept.pop_back();
  limits.back() = position + 1;
  sizes.back() = int64_t{1};
  RankedTensorType type = getTypeOfShape(kept, getElementType());
  RankedTensorType sliced = getTypeOfShape(sizes, getElementType());
  if (type.hasStaticShape()) {
    ArrayRef<int64_t> ends =
        getTypeOfShape(limits, getElementType()).getShape();
    return create<ReshapeOp>(type,
                             create<SliceOp>(sliced, value, ArrayRef(starts),
                                             ends, ArrayRef(strides)));
  }
  auto asTensor = [&](ArrayRef<int64_t> values) {
    return Tensor(*builder, builder->getI64TensorAttr(values));
  };
  Value first = asTensor(starts), steps = asTensor(strides);
  Value slice = create<RealDynamicSliceOp>(
      sliced, value, first, createShapeTensor(*builder, limits), steps);
  return create<DynamicReshapeOp>(type, slice,
                                  createShapeTensor(*builder, kept));
}

Tensor Tensor::repeatLast(int64_t count) const {
  Extents extents = getExtents();
  extents.push_back(count);
  return broadcast(extents, llvm::to_vector(llvm::seq(getRank())));
}

void replaceOp(Operation *op, ArrayRef<Tensor> results) {
  for (auto [old, result] : llvm::zip_equal(op->getResults(), results))
    old.replaceAllUsesWith(result.withType(old.getType()));
  op->erase();
}

std::pair<Tensor, Tensor> Argument::resolve(Argument x, Argument y) {
  if (const auto *literal = std::get_if<double>(&x.content))
    x = std::get<Tensor>(y.content).constant(*literal);
  if (const auto *literal = std::get_if<double>(&y.content))
    y = std::get<Tensor>(x.content).constant(*literal);
  return {std::get<Tensor>(x.content), std::get<Tensor>(y.content)};
}

Tensor multiplyHigh(Tensor x, Tensor y) {
  auto type = cast<IntegerType>(x.getElementType());
  if (unsigned width = type.getWidth(); width < 64) {
    Type wide =
        IntegerType::get(type.getContext(), 2 * width, type.getSignedness());
    Tensor lhs = x.convert(wide);
    return (lhs * y.convert(wide) >> width).convert(type);
  }
  // Long multiplication, with digits of 32 bits.
  constexpr double mask = 0xFFFFFFFF;
  Tensor a = x >> 32, b = x & mask, c = y >> 32, d = y & mask;
  Tensor middle = a * d + (b * d >> 32);
  Tensor high = a * c + (middle >> 32) + ((b * c + (middle & mask)) >> 32);
  if (type.isUnsigned())
    return high;
  return high - select(x < 0, y, 0) - select(y < 0, x, 0);
}

Tensor compare(ComparisonDirection direction, Argument x, Argument y) {
  auto [lhs, rhs] = Argument::resolve(x, y);
  return lhs.create<CompareOp>(
      lhs.getType().clone(lhs.getBuilder().getI1Type()), lhs, rhs, direction,
      ComparisonTypeAttr());
}

Tensor select(Tensor condition, Argument x, Argument y) {
  auto [onTrue, onFalse] = Argument::resolve(x, y);
  return condition.create<SelectOp>(onTrue.getType(), condition, onTrue,
                                    onFalse);
}

} // namespace mlir::hlo
