// The `tensor` dialect. An access out of bounds is undefined there. Here it is
// an error if the host knows the position, and stays inside if that is data.

#include "Lists.h"
#include "Translator.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::hlo {

using namespace mhlo;

using Values = Translator::Values;

static RankedTensorType getResultType(Operation *op) {
  return cast<RankedTensorType>(translateType(op->getResult(0).getType()));
}

static Values toScalars(ImplicitLocOpBuilder &builder, const Extents &extents) {
  return llvm::map_to_vector(extents, [&](const Extent &extent) {
    return Value(Tensor(builder, extent));
  });
}

/// Those that the type of the result states, and else the next of `dynamic`.
static Extents getGivenShape(Translator &translator, Operation *op,
                             ValueRange dynamic) {
  return translator.getExtents(getMixedValues(getResultType(op).getShape(),
                                              dynamic, translator.builder));
}

LogicalResult translateDim(Translator &translator, Operation *op) {
  Extents shape = translator.getShape(translator.get(op->getOperand(0)));
  Extent dim = translator.getExtent(op->getOperand(1));
  assertInBounds(translator, dim, std::ssize(shape), op);
  return translator.replace(op, pick(translator.builder, shape, dim));
}

//===----------------------------------------------------------------------===//
// Making tensors
//===----------------------------------------------------------------------===//

static Tensor assemble(ImplicitLocOpBuilder &builder, ValueRange scalars,
                       RankedTensorType type) {
  Extents shape(type.getShape().begin(), type.getShape().end());
  if (scalars.empty())
    return zeros(builder, shape, type.getElementType());
  if (type.getRank() == 0)
    return {builder, scalars.front()};
  Values entries;
  for (Value scalar : scalars)
    entries.push_back(reshape({builder, scalar}, {1}));
  Tensor flat(builder, entries.front());
  if (entries.size() > 1)
    flat = flat.create<ConcatenateOp>(type.clone({std::ssize(entries)}),
                                      ValueRange(entries), uint64_t{0});
  return type.getRank() == 1 ? flat : reshape(flat, shape);
}

/// A tensor each of whose elements is what `body` makes of its index.
static FailureOr<Tensor> generate(Translator &translator, Block &body,
                                  const Extents &shape, Type element) {
  ImplicitLocOpBuilder &builder = translator.builder;
  RankedTensorType type = getTypeOfShape(shape, element);
  if (type.hasStaticShape() && type.getNumElements() <= maxListLength) {
    Values scalars;
    for (int64_t position : llvm::seq(type.getNumElements())) {
      auto index = llvm::to_vector_of<Extent>(
          delinearize(position, computeStrides(type.getShape())));
      FailureOr<Values> given =
          translator.inlineBlock(body, toScalars(builder, index));
      if (failed(given))
        return failure();
      scalars.append(*given);
    }
    return assemble(builder, scalars, type);
  }
  auto dims = llvm::to_vector(llvm::seq(type.getRank()));
  Values indices = llvm::map_to_vector(dims, [&](int64_t dim) {
    return Value(iota(builder, shape, dim, builder.getI64Type()));
  });
  auto map = MapOp::create(builder, type, indices, dims);
  OpBuilder::InsertionGuard guard(builder);
  Block *inside = builder.createBlock(&map.getComputation());
  for (BlockArgument index : body.getArguments())
    inside->addArgument(translateType(index.getType()), index.getLoc());
  FailureOr<Values> given =
      translator.inlineBlock(body, inside->getArguments());
  if (failed(given))
    return failure();
  ReturnOp::create(builder, *given);
  return Tensor(builder, map.getResult());
}

static Tensor concatenate(Translator &translator, tensor::ConcatOp op) {
  ImplicitLocOpBuilder &builder = translator.builder;
  Values inputs = translator.get(op.getInputs());
  RankedTensorType type = getResultType(op);
  if (llvm::all_of(ValueRange(inputs).getTypes(), isList)) {
    int64_t length = 0;
    for (Value input : inputs)
      length += cast<ShapedType>(input.getType()).getDimSize(0);
    type = type.clone({length});
  }
  return {
      builder,
      ConcatenateOp::create(builder, type, inputs, op.getDim()).getResult()};
}

static Tensor collapse(Translator &translator, tensor::CollapseShapeOp op) {
  Tensor x = translator.get(op.getSrc());
  Extents shape = translator.getShape(x), collapsed;
  for (const ReassociationIndices &group : op.getReassociationIndices())
    collapsed.push_back(
        countElements(translator.builder,
                      Extents(ArrayRef(shape).slice(group[0], group.size()))));
  return reshape(x, collapsed);
}

//===----------------------------------------------------------------------===//
// Elements and slices
//===----------------------------------------------------------------------===//

namespace {
struct Slice {
  Extents offsets, sizes, strides;

  bool isDense() const {
    return llvm::all_of(strides,
                        [](const Extent &step) { return step == Extent(1); });
  }
};
} // namespace

static Slice getElementSlice(Translator &translator, Operation *op, Tensor x,
                             ValueRange indices) {
  Extents ones(x.getRank(), Extent(1));
  Slice slice{translator.getExtents(getAsOpFoldResult(indices)), ones, ones};
  for (auto [index, extent] :
       llvm::zip_equal(slice.offsets, translator.getShape(x)))
    assertInBounds(translator, index, extent, op);
  return slice;
}

static Slice getSlice(Translator &translator, OffsetSizeAndStrideOpInterface op,
                      Tensor x) {
  ImplicitLocOpBuilder &builder = translator.builder;
  Slice slice{translator.getExtents(op.getMixedOffsets()),
              translator.getExtents(op.getMixedSizes()),
              translator.getExtents(op.getMixedStrides())};
  for (auto [offset, size, stride, extent] : llvm::zip_equal(
           slice.offsets, slice.sizes, slice.strides, translator.getShape(x))) {
    if (!llvm::all_of(Extents{offset, size, stride},
                      [&](const Extent &each) {
                        return translator.followsFromShapes(each);
                      }) ||
        (offset == Extent(0) && stride == Extent(1) && size == extent))
      continue;
    Values shown = toScalars(builder, {offset, size, stride, extent});
    Tensor first(builder, shown[0]), count(builder, shown[1]);
    Tensor last = first + (count - 1) * Tensor(builder, shown[2]);
    std::string message =
        (op->getName().getStringRef() +
         " has the offset {0}, size {1} and stride {2}, but the extent is {3}")
            .str();
    if (std::holds_alternative<Value>(offset))
      assertShape(compare(ComparisonDirection::GE, first, 0), message, shown);
    assertShape(last < Tensor(builder, shown[3]), message, shown);
  }
  return slice;
}

/// The positions in the list `x` that `slice` names, if they are plain to see.
static std::optional<SmallVector<int64_t>> getPositions(Tensor x,
                                                        const Slice &slice) {
  if (!isList(x.getType()))
    return std::nullopt;
  int64_t length = x.getType().getDimSize(0);
  for (const Extent &each :
       {slice.offsets[0], slice.sizes[0], slice.strides[0]})
    if (!isBelow(each, length + 1))
      return std::nullopt;
  SmallVector<int64_t> positions;
  for (int64_t i : llvm::seq(std::get<int64_t>(slice.sizes[0])))
    positions.push_back(std::get<int64_t>(slice.offsets[0]) +
                        i * std::get<int64_t>(slice.strides[0]));
  if (!positions.empty() && positions.back() >= length)
    return std::nullopt;
  return positions;
}

static Tensor read(Tensor x, const Slice &slice) {
  ImplicitLocOpBuilder &builder = x.getBuilder();
  if (std::optional<SmallVector<int64_t>> positions = getPositions(x, slice)) {
    Extents elements = unpack(x), taken;
    for (int64_t position : *positions)
      taken.push_back(elements[position]);
    return pack(builder, taken).convert(x.getElementType());
  }
  Extents limits;
  for (auto [offset, size, stride] :
       llvm::zip_equal(slice.offsets, slice.sizes, slice.strides))
    limits.push_back(add(builder, offset, multiply(builder, size, stride)));
  Values operands = {x, pack(builder, slice.offsets), pack(builder, limits),
                     pack(builder, slice.strides)};
  return x.create<RealDynamicSliceOp>(
      getTypeOfShape(slice.sizes, x.getElementType()), ValueRange(operands));
}

static Tensor pad(Tensor x, Tensor padding, const Extents &lows,
                  const Extents &highs, const Extents &gaps,
                  const Extents &shape) {
  ImplicitLocOpBuilder &builder = x.getBuilder();
  Values operands = {x, padding, pack(builder, lows), pack(builder, highs),
                     pack(builder, gaps)};
  return x.create<DynamicPadOp>(getTypeOfShape(shape, x.getElementType()),
                                ValueRange(operands));
}

/// Spreads the update out to the shape of `x`, and a mask with it.
static Tensor writeStrided(Translator &translator, Tensor x, Tensor update,
                           const Slice &slice) {
  ImplicitLocOpBuilder &builder = translator.builder;
  Extents shape = translator.getShape(x), highs, gaps;
  for (auto [offset, size, stride, extent] :
       llvm::zip_equal(slice.offsets, slice.sizes, slice.strides, shape)) {
    Tensor count(builder, size), gap = Tensor(builder, stride) - 1;
    Tensor span = count + map<MaxOp>(count - 1, 0) * gap;
    Tensor end = Tensor(builder, offset) + span;
    gaps.push_back(Value(gap));
    highs.push_back(Value(Tensor(builder, extent) - end));
  }
  auto spread = [&](Tensor values) {
    return pad(values, zeros(builder, {}, values.getElementType()),
               slice.offsets, highs, gaps, shape);
  };
  Tensor mask = spread(~zeros(builder, slice.sizes, builder.getI1Type()));
  return select(mask, spread(update), x);
}

static Tensor write(Translator &translator, Tensor x, Tensor update,
                    const Slice &slice) {
  ImplicitLocOpBuilder &builder = translator.builder;
  update = reshape(update, slice.sizes);
  if (std::optional<SmallVector<int64_t>> positions = getPositions(x, slice)) {
    Extents elements = unpack(x);
    for (auto [position, value] : llvm::zip_equal(*positions, unpack(update)))
      elements[position] = value;
    return pack(builder, elements).convert(x.getElementType());
  }
  if (!slice.isDense())
    return writeStrided(translator, x, update, slice);
  Values starts = toScalars(builder, slice.offsets);
  return x.create<DynamicUpdateSliceOp>(x.getType(), x, update,
                                        ValueRange(starts));
}

/// Whether an access at `slice` is shape arithmetic, which needs no memory.
static bool isListAccess(Translator &translator, Tensor x, const Slice &slice) {
  return isList(x.getType()) && translator.followsFromShapes(slice.offsets[0]);
}

/// Where a small table, such as the padding of a window, has the element at a
/// constant index. As a list, it is in the sight of the shape analysis.
static std::optional<int64_t> findInTable(RankedTensorType type,
                                          const Extents &index) {
  if (type.getRank() < 2 || !type.hasStaticShape() ||
      !isList(type.clone({type.getNumElements()})))
    return std::nullopt;
  int64_t position = 0;
  for (auto [at, size] : llvm::zip_equal(index, type.getShape())) {
    if (!isBelow(at, size))
      return std::nullopt;
    position = position * size + std::get<int64_t>(at);
  }
  return position;
}

static Tensor extract(Translator &translator, tensor::ExtractOp op) {
  ImplicitLocOpBuilder &builder = translator.builder;
  Tensor x = translator.get(op.getTensor());
  Slice slice = getElementSlice(translator, op, x, op.getIndices());
  if (x.getRank() == 0)
    return x;
  if (isListAccess(translator, x, slice))
    return pick(builder, unpack(x), slice.offsets[0])
        .convert(x.getElementType());
  if (std::optional<int64_t> position = findInTable(x.getType(), slice.offsets))
    return reshape(x, {x.getType().getNumElements()}).takeLast(*position);
  Values starts = toScalars(builder, slice.offsets);
  RankedTensorType type = getTypeOfShape(slice.sizes, x.getElementType());
  return reshape(x.create<DynamicSliceOp>(type, x, ValueRange(starts),
                                          type.getShape(), DenseI64ArrayAttr()),
                 {});
}

static Tensor insert(Translator &translator, tensor::InsertOp op) {
  ImplicitLocOpBuilder &builder = translator.builder;
  Tensor x = translator.get(op.getDest());
  Tensor scalar = translator.get(op.getScalar());
  Slice slice = getElementSlice(translator, op, x, op.getIndices());
  if (!isListAccess(translator, x, slice) || getPositions(x, slice))
    return write(translator, x, scalar, slice);
  Extents elements = unpack(x);
  Tensor wanted(builder, slice.offsets[0]), given(builder, toExtent(scalar));
  for (auto [index, element] : llvm::enumerate(elements)) {
    Tensor isWanted = wanted == static_cast<double>(index);
    element = Value(select(isWanted, given, Tensor(builder, element)));
  }
  return pack(builder, elements).convert(x.getElementType());
}

static Tensor extractSlice(Translator &translator, tensor::ExtractSliceOp op) {
  Tensor x = translator.get(op.getSource());
  Slice slice = getSlice(translator, op, x);
  llvm::SmallBitVector dropped = op.getDroppedDims();
  Extents kept;
  for (auto [dim, size] : llvm::enumerate(slice.sizes))
    if (!dropped[dim])
      kept.push_back(size);
  Tensor taken = read(x, slice);
  return dropped.any() ? reshape(taken, kept) : taken;
}

static FailureOr<Tensor> pad(Translator &translator, tensor::PadOp op) {
  ImplicitLocOpBuilder &builder = translator.builder;
  Tensor x = translator.get(op.getSource());
  Extents lows = translator.getExtents(op.getMixedLowPad());
  Extents highs = translator.getExtents(op.getMixedHighPad());
  Extents sizes = translator.getShape(x), shape;
  for (auto [low, size, high] : llvm::zip_equal(lows, sizes, highs))
    shape.push_back(add(builder, add(builder, low, size), high));
  Block &body = op.getRegion().front();
  if (isList(getTypeOfShape(shape, x.getElementType())) ||
      llvm::any_of(body.getArguments(),
                   [](Value index) { return !index.use_empty(); })) {
    FailureOr<Tensor> ground =
        generate(translator, body, shape, x.getElementType());
    if (failed(ground))
      return failure();
    return write(translator, *ground, x,
                 {lows, sizes, Extents(x.getRank(), Extent(1))});
  }
  FailureOr<Values> padding = translator.inlineBlock(body);
  if (failed(padding))
    return failure();
  return pad(x, {builder, padding->front()}, lows, highs,
             Extents(x.getRank(), Extent(0)), shape);
}

static FailureOr<Tensor> compute(Translator &translator, Operation *op) {
  ImplicitLocOpBuilder &builder = translator.builder;
  auto tensor = [&](unsigned k) { return translator.get(op->getOperand(k)); };
  auto getElementType = [&] {
    return getElementTypeOrSelf(translateType(op->getResult(0).getType()));
  };
  return TypeSwitch<Operation *, FailureOr<Tensor>>(op)
      .Case<tensor::BitcastOp, tensor::CastOp>(
          [&](Operation *) { return tensor(0).bitcast(getElementType()); })
      .Case([&](tensor::CollapseShapeOp known) {
        return collapse(translator, known);
      })
      .Case([&](tensor::ConcatOp known) {
        return concatenate(translator, known);
      })
      .Case([&](tensor::EmptyOp) {
        return zeros(builder, getGivenShape(translator, op, op->getOperands()),
                     getElementType());
      })
      .Case([&](tensor::ExpandShapeOp expand) {
        return reshape(tensor(0),
                       translator.getExtents(expand.getMixedOutputShape()));
      })
      .Case([&](tensor::ExtractOp known) { return extract(translator, known); })
      .Case([&](tensor::ExtractSliceOp known) {
        return extractSlice(translator, known);
      })
      .Case([&](tensor::FromElementsOp) {
        return assemble(builder, translator.get(op->getOperands()),
                        getResultType(op));
      })
      .Case([&](tensor::GenerateOp) {
        return generate(translator, op->getRegion(0).front(),
                        getGivenShape(translator, op, op->getOperands()),
                        getElementType());
      })
      .Case([&](tensor::InsertOp known) { return insert(translator, known); })
      .Case([&](tensor::InsertSliceOp known) {
        return write(translator, tensor(1), tensor(0),
                     getSlice(translator, known, tensor(1)));
      })
      .Case([&](tensor::PadOp known) { return pad(translator, known); })
      .Case([&](tensor::RankOp) {
        return Tensor(builder, Extent(tensor(0).getRank()));
      })
      .Case([&](tensor::ReshapeOp) -> FailureOr<Tensor> {
        if (!isList(tensor(1).getType()))
          return op->emitOpError("needs a shape whose length is known");
        return reshape(tensor(0), unpack(tensor(1)));
      })
      .Case([&](tensor::SplatOp splat) {
        return tensor(0).broadcast(
            getGivenShape(translator, op, splat.getDynamicSizes()));
      })
      .Default(refuse);
}

LogicalResult translateTensor(Translator &translator, Operation *op) {
  if (isa<tensor::DimOp>(op))
    return translateDim(translator, op);
  FailureOr<Tensor> result = compute(translator, op);
  return failed(result) ? failure() : translator.replace(op, *result);
}

} // namespace mlir::hlo
