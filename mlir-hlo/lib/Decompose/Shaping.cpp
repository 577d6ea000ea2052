#include "Shaping.h"

#include "Lists.h"
#include "mlir-hlo/Symbolic/Indexing.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace mlir::hlo {

using namespace mhlo;

Tensor zeros(ImplicitLocOpBuilder &builder, const Extents &extents,
             Type element) {
  auto scalar = RankedTensorType::get({}, getPartType(element));
  return Tensor(builder, cast<DenseElementsAttr>(builder.getZeroAttr(scalar)))
      .convert(element)
      .broadcast(extents);
}

Tensor iota(ImplicitLocOpBuilder &builder, const Extents &extents, int64_t dim,
            Type element) {
  RankedTensorType type = getTypeOfShape(extents, element);
  if (type.hasStaticShape())
    return {builder, IotaOp::create(builder, type, dim).getResult()};
  Value shape = createShapeTensor(builder, extents);
  return {builder,
          DynamicIotaOp::create(builder, type, shape, dim).getResult()};
}

Extents getGivenExtents(Tensor shape, ShapedType type) {
  shape = shape.convert(shape.getBuilder().getI64Type());
  Extents extents;
  for (int64_t size : type.getShape())
    extents.push_back(ShapedType::isStatic(size)
                          ? Extent(size)
                          : Value(shape.takeLast(std::ssize(extents))));
  return extents;
}

Extent countElements(ImplicitLocOpBuilder &builder, const Extents &extents) {
  Extent count = 1;
  for (const Extent &extent : extents)
    count = multiply(builder, count, extent);
  return count;
}

Tensor reshape(Tensor x, const Extents &extents) {
  RankedTensorType type = getTypeOfShape(extents, x.getElementType());
  if (type.hasStaticShape())
    return x.create<ReshapeOp>(type, x);
  return x.create<DynamicReshapeOp>(type, x,
                                    createShapeTensor(x.getBuilder(), extents));
}

Tensor transpose(Tensor x, ArrayRef<int64_t> permutation) {
  if (llvm::is_sorted(permutation))
    return x;
  return x.create<TransposeOp>(
      x.getType().clone(applyPermutation(x.getType().getShape(), permutation)),
      x, permutation);
}

Tensor sum(Tensor x, ArrayRef<int64_t> dims) {
  if (dims.empty())
    return x;
  ImplicitLocOpBuilder &builder = x.getBuilder();
  auto sizes =
      llvm::map_to_vector(getOtherDims(x.getRank(), dims), [&](int64_t dim) {
        return x.getType().getDimSize(dim);
      });
  Value zero = zeros(builder, {}, x.getElementType());
  auto reduce = ReduceOp::create(builder, x.getType().clone(sizes), Value(x),
                                 zero, builder.getDenseI64ArrayAttr(dims));
  OpBuilder::InsertionGuard guard(builder);
  Block *body = builder.createBlock(&reduce.getBody(), {},
                                    {zero.getType(), zero.getType()},
                                    {builder.getLoc(), builder.getLoc()});
  Value total =
      AddOp::create(builder, body->getArgument(0), body->getArgument(1));
  ReturnOp::create(builder, total);
  return {builder, reduce.getResult(0)};
}

Tensor slice(Tensor x, int64_t dim, const Extent &start, const Extent &count) {
  ImplicitLocOpBuilder &builder = x.getBuilder();
  Extents starts(x.getRank(), Extent(0)), sizes = x.getExtents();
  starts[dim] = start;
  sizes[dim] = count;
  Extents limits = sizes;
  Tensor first(builder, start);
  limits[dim] = Value(first + Tensor(builder, count));
  SmallVector<Value> operands = {x};
  for (const Extents &each : {starts, limits, Extents(x.getRank(), Extent(1))})
    operands.push_back(createShapeTensor(builder, each));
  return x.create<RealDynamicSliceOp>(getTypeOfShape(sizes, x.getElementType()),
                                      ValueRange(operands));
}

void assertShape(Tensor holds, const Twine &message, ValueRange values) {
  ImplicitLocOpBuilder &builder = holds.getBuilder();
  SmallVector<Value> operands = {holds};
  llvm::append_range(operands, values);
  CustomCallOp::create(builder, TypeRange(), operands, "shape_assertion")
      ->setAttr("error_message", builder.getStringAttr(message));
}

} // namespace mlir::hlo
