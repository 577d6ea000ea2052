// Some ops take their shape from their type, or their window from expressions.
// Without symbols, each needs the form that has an operand for that.

#include "Raiser.h"

#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::hlo {

using namespace mhlo;

/// Whether the operands and the numbers in the attributes leave the result
/// open.
static bool needsShape(Operation *op) {
  if (isa<EmbedOp, SizesOp, UnfoldOp>(op))
    return true;
  return TypeSwitch<Operation *, bool>(op)
      .Case<ArgsortOp, BroadcastInDimOp, IotaOp, ReshapeOp>(
          [](auto known) { return !known.getType().hasStaticShape(); })
      .Case<DynamicSliceOp, GatherOp>([](auto known) {
        return ShapedType::isDynamicShape(known.getSliceSizes());
      })
      .Default(false);
}

static Value giveSliceSizes(GatherOp op, const Shape &shape, Indices &indices) {
  GatherDimensionNumbersAttr dims = op.getDimensionNumbers();
  ArrayRef<int64_t> offsetDims = dims.getOffsetDims();
  Shape sizes(op.getSliceSizes());
  for (auto [dim, size] : llvm::enumerate(sizes)) {
    if (llvm::is_contained(dims.getCollapsedSliceDims(), dim) ||
        llvm::is_contained(dims.getOperandBatchingDims(), dim))
      continue;
    const Expr &extent = shape[offsetDims.consume_front()];
    if (size == ShapedType::kDynamic)
      size = extent;
  }
  return DynamicGatherOp::create(
      indices.builder, op.getType(), op.getOperand(), op.getStartIndices(),
      indices.emitVector(sizes), dims, op.getIndicesAreSorted());
}

static Value giveSliceSizes(DynamicSliceOp op, const Shape &shape,
                            Indices &indices, Views &views) {
  ImplicitLocOpBuilder &builder = indices.builder;
  Extents starts;
  for (Value start : op.getStartIndices())
    starts.push_back(
        Value(Tensor(builder, start).convert(builder.getI64Type())));
  Shape steps =
      op.getStrides() ? Shape(*op.getStrides()) : Shape(shape.size(), 1);
  return views.readSlice({builder, Value(op.getOperand())}, starts, shape,
                         steps);
}

static Value gatherUnfolded(UnfoldOp op, const Shape &shape, Shape steps,
                            Indices &indices, Views &views) {
  Shape from = indices.getShape(op.getOperand());
  Shape dense = Strides::getRowMajor(from).steps;
  for (auto [step, dim] : llvm::zip_equal(steps, op.getDimensions()))
    step *= dense.empty() ? 0 : dense[dim];
  Tensor vector = reshape({indices.builder, Value(op.getOperand())},
                          indices.emitExtents(product(from)));
  return views.readStrided(vector, shape, {0, steps});
}

FailureOr<Value> Raiser::giveShape(Operation *op, const Shape &shape) {
  auto type = cast<RankedTensorType>(op->getResult(0).getType());
  auto getOperand = [&](unsigned k) {
    return Tensor(builder, op->getOperand(k));
  };
  auto getList = [&](StringRef name) {
    auto list = op->getAttrOfType<ExprListAttr>(name);
    return list ? resolve(list.getValues(), op) : Shape();
  };
  FailureOr<Shape> starts = getList("starts"), steps = getList("steps");
  FailureOr<Shape> numbers = getList("values");
  if (failed(starts) || failed(steps) || failed(numbers))
    return failure();

  return TypeSwitch<Operation *, FailureOr<Value>>(op)
      .Case([&](IotaOp old) -> Value {
        return iota(builder, indices.emitExtents(shape),
                    static_cast<int64_t>(old.getIotaDimension()),
                    type.getElementType());
      })
      .Case([&](BroadcastInDimOp old) -> Value {
        return getOperand(0).broadcast(indices.emitExtents(shape),
                                       old.getBroadcastDimensions());
      })
      .Case([&](ReshapeOp) -> Value {
        return reshape(getOperand(0), indices.emitExtents(shape));
      })
      .Case([&](GatherOp old) { return giveSliceSizes(old, shape, indices); })
      .Case([&](DynamicSliceOp old) {
        return giveSliceSizes(old, shape, indices, views);
      })
      .Case([&](EmbedOp) -> Value {
        return views.spread(getOperand(0), getOperand(1), shape, *starts,
                            *steps);
      })
      .Case([&](UnfoldOp old) {
        return gatherUnfolded(old, shape, *steps, indices, views);
      })
      .Case([&](SizesOp) -> Value {
        Tensor all = shape.empty()
                         ? indices.emitScalar(numbers->front())
                         : Tensor(builder, indices.emitVector(*numbers));
        return all.convert(type.getElementType());
      })
      .Default([&](auto) {
        return op->emitOpError("has dynamic extents, which only the IR that "
                               "--compile-to writes may give it");
      });
}

/// Gives `op` itself, unless its window is in expressions.
FailureOr<Operation *> Raiser::giveWindow(Operation *op) {
  SmallVector<ExprListAttr> lists;
  OperationState state(op->getLoc(), DynamicConvOp::getOperationName());
  if (auto conv = dyn_cast<ConvolutionOp>(op);
      conv && conv.getSymbolicPaddingAttr()) {
    lists = {conv.getSymbolicPaddingAttr()};
    state.attributes = op->getAttrDictionary();
    state.attributes.erase(conv.getSymbolicPaddingAttrName());
  } else if (auto reduction = dyn_cast<ReduceWindowOp>(op);
             reduction && reduction.getSymbolicWindowAttr()) {
    WindowAttr window = reduction.getSymbolicWindowAttr();
    lists = {window.getSizes(), window.getStrides(), window.getBaseDilations(),
             window.getWindowDilations(), window.getPadding()};
    state.name = {DynamicReduceWindowOp::getOperationName(), op->getContext()};
    state.addRegion()->takeBody(reduction.getBody());
  } else {
    return op;
  }

  state.addTypes(op->getResultTypes());
  state.addOperands(op->getOperands());
  for (ExprListAttr list : lists) {
    FailureOr<Shape> amounts = resolve(list.getValues(), op);
    if (failed(amounts))
      return failure();
    state.addOperands(indices.emitVector(*amounts));
  }
  int64_t pairs = std::ssize(lists.back().getValues()) / 2;
  state.operands.back() =
      reshape({builder, state.operands.back()}, {pairs, int64_t{2}});
  Operation *result = builder.create(state);
  op->erase();
  return result;
}

/// Gives the results of the new `op` in types with no symbols. It may replace
/// the op, whose results had the `declared` types and go to `outputs`, if any.
FailureOr<SmallVector<Value>>
Raiser::dropSymbols(Operation *op, TypeRange declared, ValueRange outputs) {
  for (Value result : op->getResults())
    result.setType(getRaisedType(result.getType()));
  if (!needsShape(op)) {
    FailureOr<Operation *> given = giveWindow(op);
    if (failed(given))
      return failure();
    return SmallVector<Value>((*given)->getResults());
  }
  FailureOr<Shape> shape =
      getResultShape(declared[0], outputs.empty() ? nullptr : outputs[0], op);
  if (failed(shape))
    return failure();
  FailureOr<Value> result = giveShape(op, *shape);
  if (failed(result))
    return failure();
  Value typed = adapt(*result, op->getResult(0).getType());
  op->erase();
  return SmallVector<Value>{typed};
}

} // namespace mlir::hlo
