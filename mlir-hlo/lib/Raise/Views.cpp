#include "Views.h"

#include "mlir-hlo/Dialect/lmhlo/RowMajor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace mlir::hlo {

using namespace mhlo;
using Kind = View::Kind;

Strides Strides::getRowMajor(ArrayRef<Expr> sizes, const Expr &offset) {
  return {offset, lmhlo::getRowMajorStrides(sizes)};
}

bool Strides::isContiguous(ArrayRef<Expr> sizes) const {
  Shape dense = getRowMajor(sizes).steps;
  return llvm::all_of(llvm::seq(sizes.size()), [&](size_t dim) {
    return sizes[dim] == 1 || steps[dim] == dense[dim];
  });
}

bool View::coversStorage() const {
  return !source || ((kind == Kind::Reshape || kind == Kind::Transpose) &&
                     source->coversStorage());
}

/// Negative if elements of `view` may meet. They cannot if each step is longer
/// than all that the shorter steps span together.
static Expr getClearance(const View &view) {
  auto isPositive = [](const Expr &value) { return min(max(value, 0), 1); };
  auto lengths = llvm::map_to_vector(
      view.strides.steps, [](const Expr &step) { return max(step, -step); });
  Expr least = 0, hasElements = 1;
  for (auto [dim, size, length] : llvm::enumerate(view.sizes, lengths)) {
    Expr gap = length - 1;
    for (auto [other, count, step] : llvm::enumerate(view.sizes, lengths))
      if (other != dim)
        gap = gap - isPositive(length - step + 1) * (count - 1) * step;
    least = min(least, isPositive(size - 1) * gap);
    hasElements = min(hasElements, size);
  }
  return hasElements * least;
}

View::Overlap View::getOverlap() const {
  if (mayOverlap || kind == Kind::Broadcast || isBase())
    return Overlap::Possible;
  Overlap inherited = source ? source->getOverlap() : Overlap::None;
  Expr clearance = kind == Kind::Gather ? getClearance(*this) : 0;
  if (clearance == 0 || inherited == Overlap::Possible)
    return inherited;
  return clearance.getConstant() ? Overlap::Possible : Overlap::CheckedOnWrite;
}

static bool areAll(ArrayRef<Expr> values, int64_t constant) {
  return llvm::all_of(values,
                      [&](const Expr &value) { return value == constant; });
}

//===----------------------------------------------------------------------===//
// Making views
//===----------------------------------------------------------------------===//

View *Views::add(View view) {
  view.number = views.size();
  return &views.emplace_back(std::move(view));
}

const View *Views::whole(Storage *storage, const Shape &sizes, Strides strides,
                         bool mayOverlap) {
  View *view = add({Kind::Whole, storage, nullptr, sizes, std::move(strides)});
  view->mayOverlap = mayOverlap;
  for (auto [size, step] : llvm::zip_equal(sizes, view->strides.steps))
    view->mayOverlap |= step == 0 && size != 1 && product(sizes) != 0;
  return view;
}

const View *Views::slice(const View *source, const Shape &starts,
                         const Shape &sizes, const Shape &steps) {
  if (sizes == source->sizes && areAll(starts, 0) && areAll(steps, 1))
    return source;
  Strides strides = source->strides;
  for (auto [stride, start, step] :
       llvm::zip_equal(strides.steps, starts, steps)) {
    strides.offset += start * stride;
    stride *= step;
  }
  if (llvm::any_of(steps, [](const Expr &step) {
        return step.getConstant().value_or(1) < 1;
      }))
    return reinterpret(source, sizes, strides);
  return add(
      {Kind::Slice, source->storage, source, sizes, strides, starts, steps});
}

const View *Views::reshape(const View *source, const Shape &sizes) {
  if (sizes == source->sizes)
    return source;
  Strides strides = Strides::getRowMajor(sizes, source->strides.offset);
  if (!source->strides.isContiguous(source->sizes))
    for (Expr &step : strides.steps)
      step = indices.makeUnknown();
  return add({Kind::Reshape, source->storage, source, sizes, strides});
}

const View *Views::dropUnitDims(const View *source,
                                const llvm::SmallBitVector &dropped) {
  if (dropped.none())
    return source;
  View *view = add({Kind::Reshape,
                    source->storage,
                    source,
                    {},
                    {source->strides.offset, {}}});
  for (size_t dim : llvm::seq(source->sizes.size())) {
    if (dropped.test(dim))
      continue;
    view->sizes.push_back(source->sizes[dim]);
    view->strides.steps.push_back(source->strides.steps[dim]);
  }
  return view;
}

const View *Views::transpose(const View *source,
                             ArrayRef<int64_t> permutation) {
  if (llvm::is_sorted(permutation))
    return source;
  View *view = add({Kind::Transpose, source->storage, source, source->sizes,
                    source->strides});
  applyPermutationToVector(view->sizes, permutation);
  applyPermutationToVector(view->strides.steps, permutation);
  view->dims.assign(permutation);
  return view;
}

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

void Views::requireInside(const View &slice) {
  for (auto [dim, start, size, step, extent] : llvm::enumerate(
           slice.starts, slice.sizes, slice.steps, slice.source->sizes)) {
    indices.require(1, ComparisonDirection::LE, step,
                    "a subview has the step {0}, but one that is not a "
                    "constant must be positive",
                    step);
    Expr end = start + (size - 1) * step + 1;
    std::string message = "an access to [{0}, {1}) is outside of dimension " +
                          std::to_string(dim) +
                          " of its buffer, whose extent is {2}";
    Shape values = {start, end, extent};
    indices.require(0, ComparisonDirection::LE, start, message, values);
    indices.require(end, ComparisonDirection::LE, extent, message, values);
  }
}

static void requireStridesInside(const View &view, Indices &indices) {
  Expr first = view.strides.offset, last = first;
  Expr hasElements = 1;
  for (auto [size, step] : llvm::zip_equal(view.sizes, view.strides.steps)) {
    first += (size - 1) * min(step, 0);
    last += (size - 1) * max(step, 0);
    hasElements = min(hasElements, size);
  }
  const Expr &count = view.source->sizes.front();
  indices.require(
      0, ComparisonDirection::LE, hasElements * min(first, count - 1 - last),
      "a view reaches from element {0} to {1} of a buffer that has {2}",
      {first, last, count});
}

Tensor Views::readSlice(Tensor x, const Extents &starts, const Shape &sizes,
                        const Shape &steps) {
  ImplicitLocOpBuilder &builder = indices.builder;
  Extents limits;
  for (auto [start, size, step] : llvm::zip_equal(starts, sizes, steps)) {
    if (const auto *number = std::get_if<int64_t>(&start))
      limits.append(indices.emitExtents(*number + size * step));
    else
      limits.push_back(
          Value(Tensor(builder, start) + indices.emitScalar(size * step)));
  }
  SmallVector<Value> operands = {x, createShapeTensor(builder, starts),
                                 createShapeTensor(builder, limits),
                                 indices.emitVector(steps)};
  return x.create<RealDynamicSliceOp>(
      getTypeOfShape(indices.emitExtents(sizes), x.getElementType()),
      ValueRange(operands));
}

static Tensor emitPositions(const Extents &extents, const Strides &strides,
                            Indices &indices) {
  ImplicitLocOpBuilder &builder = indices.builder;
  Tensor positions = indices.emitScalar(strides.offset).broadcast(extents);
  for (int64_t dim : llvm::seq(std::ssize(extents))) {
    Tensor step = indices.emitScalar(strides.steps[dim]).broadcast(extents);
    positions =
        positions + iota(builder, extents, dim, builder.getI64Type()) * step;
  }
  return positions;
}

Tensor Views::readStrided(Tensor vector, const Shape &sizes,
                          const Strides &strides) {
  ImplicitLocOpBuilder &builder = indices.builder;
  Extents extents = indices.emitExtents(sizes);
  Tensor positions = emitPositions(extents, strides, indices);
  // A size of 0 still gives one element, and lets an empty vector pass.
  int64_t only = 0, sliceSize = 0;
  auto dims = GatherDimensionNumbersAttr::get(builder.getContext(), {}, only,
                                              {}, {}, only, std::ssize(sizes));
  return vector.create<GatherOp>(
      getTypeOfShape(extents, vector.getElementType()), vector, positions, dims,
      ArrayRef(sliceSize), false);
}

Tensor Views::read(const View &view, Tensor stored) {
  Tensor x = view.source ? read(*view.source, stored) : stored;
  switch (view.kind) {
  case Kind::Whole:
    return x;
  case Kind::Slice:
    requireInside(view);
    return readSlice(x, indices.emitExtents(view.starts), view.sizes,
                     view.steps);
  case Kind::Reshape:
    return hlo::reshape(x, indices.emitExtents(view.sizes));
  case Kind::Transpose:
    return hlo::transpose(x, view.dims);
  case Kind::Broadcast:
    for (const auto &[from, to] : view.between)
      indices.require((from - 1) * (to - from), ComparisonDirection::EQ, 0,
                      "a view broadcasts an extent of {0} to {1}", {from, to});
    return x.broadcast(indices.emitExtents(view.sizes), view.dims);
  case Kind::Gather:
    requireStridesInside(view, indices);
    return readStrided(x, view.sizes, view.strides);
  }
  llvm_unreachable("unknown view");
}

//===----------------------------------------------------------------------===//
// Writing
//===----------------------------------------------------------------------===//

Tensor Views::spread(Tensor x, Tensor background, const Shape &sizes,
                     const Shape &starts, const Shape &steps) {
  Shape counts = indices.getShape(x), highs, gaps;
  for (auto [count, size, start, step] :
       llvm::zip_equal(counts, sizes, starts, steps)) {
    gaps.push_back(step - 1);
    highs.push_back(size - start - count - max(count - 1, 0) * gaps.back());
  }
  SmallVector<Value> operands = {x, background, indices.emitVector(starts),
                                 indices.emitVector(highs),
                                 indices.emitVector(gaps)};
  return x.create<DynamicPadOp>(
      getTypeOfShape(indices.emitExtents(sizes), x.getElementType()),
      ValueRange(operands));
}

Tensor Views::writeSlice(const View &slice, Tensor value, Tensor old) {
  requireInside(slice);
  if (areAll(slice.steps, 1)) {
    SmallVector<Value> operands = {old, value};
    for (const Expr &start : slice.starts)
      operands.push_back(indices.emitScalar(start));
    return old.create<DynamicUpdateSliceOp>(old.getType(),
                                            ValueRange(operands));
  }
  ImplicitLocOpBuilder &builder = indices.builder;
  auto amongZeros = [&](Tensor x) {
    return spread(x, zeros(builder, {}, x.getElementType()),
                  slice.source->sizes, slice.starts, slice.steps);
  };
  Tensor isNew =
      amongZeros(~zeros(builder, value.getExtents(), builder.getI1Type()));
  return select(isNew, amongZeros(value), old);
}

Tensor Views::writeStrided(const View &view, Tensor value, Tensor vector) {
  requireStridesInside(view, indices);
  indices.require(0, ComparisonDirection::LE, getClearance(view),
                  "an op writes to a view whose elements may overlap", {});
  ImplicitLocOpBuilder &builder = indices.builder;
  Tensor positions =
      emitPositions(indices.emitExtents(view.sizes), view.strides, indices);
  auto dims = ScatterDimensionNumbersAttr::get(
      builder.getContext(), {}, {0}, {}, {}, {0}, std::ssize(view.sizes));
  auto scatter = ScatterOp::create(
      builder, vector.getType(), Value(vector), positions, Value(value), dims,
      /*indices_are_sorted=*/false, /*unique_indices=*/true);
  Type scalar = RankedTensorType::get({}, vector.getElementType());
  OpBuilder::InsertionGuard guard(builder);
  Block *body =
      builder.createBlock(&scatter.getUpdateComputation(), {}, {scalar, scalar},
                          {builder.getLoc(), builder.getLoc()});
  ReturnOp::create(builder, body->getArgument(1));
  return {builder, scatter.getResult(0)};
}

Tensor Views::write(const View &view, Tensor value,
                    function_ref<Tensor()> getStored) {
  if (view.kind == Kind::Whole)
    return value;
  if (view.kind == Kind::Reshape)
    value = hlo::reshape(value, indices.emitExtents(view.source->sizes));
  else if (view.kind == Kind::Transpose)
    value = hlo::transpose(value, invertPermutationVector(view.dims));
  else if (view.kind == Kind::Gather)
    value = writeStrided(view, value, read(*view.source, getStored()));
  else
    value = writeSlice(view, value, read(*view.source, getStored()));
  return write(*view.source, value, getStored);
}

} // namespace mlir::hlo
