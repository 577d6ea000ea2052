// The ops that move data, as maps between indices.

#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Emitter/Arithmetic.h"
#include "mlir-hlo/Emitter/ElementEmitter.h"
#include "mlir-hlo/Emitter/IndexedWindows.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::hlo {

Index getViewedIndex(Operation *view, ArrayRef<Expr> index) {
  Shape from = getShape(view->getOperand(0));
  Shape to = getShape(view->getResult(0));
  Index viewed(from.size());
  TypeSwitch<Operation *>(view)
      .Case([&](mhlo::ReshapeOp) { viewed = reshapeIndex(index, to, from); })
      .Case([&](mhlo::BroadcastInDimOp op) {
        // An extent that differs from the result's may be 1 at run time.
        for (auto [dim, source] : llvm::enumerate(op.getBroadcastDimensions()))
          viewed[dim] = from[dim] == to[source]
                            ? index[source]
                            : index[source] * min(max(from[dim] - 1, 0), 1);
      })
      .Case([&](mhlo::TransposeOp op) {
        for (auto [dim, source] : llvm::enumerate(op.getPermutation()))
          viewed[source] = index[dim];
      })
      .Case([&](mhlo::SliceOp op) {
        for (auto [dim, start] : llvm::enumerate(op.getStartIndices()))
          viewed[dim] = start + index[dim] * op.getStrides()[dim];
      })
      .Case([&](mhlo::UnfoldOp op) {
        for (auto [at, dim, step] :
             llvm::zip_equal(index, op.getDimensions(), op.getSteps()))
          viewed[dim] += at * step;
      })
      .Case([&](mhlo::ReverseOp op) {
        viewed.assign(index.begin(), index.end());
        for (int64_t dim : op.getDimensions())
          viewed[dim] = from[dim] - 1 - index[dim];
      });
  return viewed;
}

//===----------------------------------------------------------------------===//
// Choosing between operands
//===----------------------------------------------------------------------===//

Value ElementEmitter::emitAll(ArrayRef<Value> conditions) {
  Value all = arith::ConstantOp::create(builder, builder.getBoolAttr(true));
  for (Value condition : conditions) {
    std::array both = {all, condition};
    indices.splatAlike(both);
    all = builder.createOrFold<arith::AndIOp>(both[0], both[1]);
  }
  return all;
}

Value ElementEmitter::emitIsInside(ArrayRef<Expr> index, ArrayRef<Expr> shape) {
  SmallVector<Value> conditions;
  for (auto [coordinate, extent] : llvm::zip_equal(index, shape))
    conditions.append({indices.emitLess(-1, coordinate),
                       indices.emitLess(coordinate, extent)});
  return emitAll(conditions);
}

/// Gives what `body` does in the lanes where `condition` holds, and `otherwise`
/// in the rest. The body runs only if some lane needs it.
Value ElementEmitter::emitIf(Value condition, function_ref<Value()> body,
                             Value otherwise) {
  Value mask;
  if (isa<VectorType>(condition.getType())) {
    Value outer = scopes.back().mask;
    mask = outer ? emitAll({outer, condition}) : condition;
    condition =
        vector::ReductionOp::create(builder, vector::CombiningKind::OR, mask);
  }

  // The result's type is known only once the body is emitted.
  auto placeholder = scf::ExecuteRegionOp::create(builder, TypeRange());
  builder.createBlock(&placeholder.getRegion());
  Value element;
  {
    Scope scope(*this, mask);
    element = body();
  }
  if (element && mask)
    element = arith::SelectOp::create(builder, mask, indices.splat(element),
                                      indices.splat(otherwise));
  if (element && isa<VectorType>(otherwise.getType()))
    element = indices.splat(element);
  SmallVector<Value, 1> results(element ? 1 : 0, element);
  scf::YieldOp::create(builder, results);

  builder.setInsertionPointAfter(placeholder);
  auto branch =
      scf::IfOp::create(builder, ValueRange(results).getTypes(), condition,
                        /*addThenBlock=*/false, /*addElseBlock=*/false);
  branch.getThenRegion().takeBody(placeholder.getRegion());
  placeholder.erase();
  if (!element)
    return {};
  OpBuilder::InsertionGuard guard(builder);
  builder.createBlock(&branch.getElseRegion());
  scf::YieldOp::create(builder, isa<VectorType>(element.getType())
                                    ? indices.splat(otherwise)
                                    : otherwise);
  return branch.getResult(0);
}

Value ElementEmitter::emitConcatenate(mhlo::ConcatenateOp op,
                                      ArrayRef<Expr> index) {
  uint64_t dim = op.getDimension();
  Value zero =
      emitConstant(builder, builder.getZeroAttr(op.getType().getElementType()));
  // Takes each operand where `span` elements from `position` on are in it.
  auto choose = [&](const Expr &position, int64_t span, Value element) {
    Index inner(index);
    for (Value operand : op.getInputs()) {
      Expr extent = getShape(operand)[dim];
      element = emitIf(
          emitIsInside(position + inner[dim] - index[dim], extent + 1 - span),
          [&] { return emit(operand, inner); }, element);
      inner[dim] += -extent;
    }
    return element;
  };
  Expr first = index[dim] - indices.getLane();
  int64_t lanes = indices.getLaneCount();
  if (!shufflesLanes || isMasked() || lanes == 1 || !indices.isUniform(first))
    return choose(index[dim], 1, zero);

  // Only a vector that lies across a seam needs masks.
  Value isAcross = indices.emitLess(0, 0);
  Expr seam;
  for (Value operand : op.getInputs().drop_back()) {
    seam += getShape(operand)[dim];
    isAcross = builder.createOrFold<arith::OrIOp>(
        emitIsInside(seam - first - 1, Expr(lanes - 1)), isAcross);
  }
  return emitIf(
      isAcross, [&] { return choose(index[dim], 1, zero); },
      choose(first, lanes, zero));
}

Value ElementEmitter::emitPad(mhlo::PadOp op, ArrayRef<Expr> index) {
  auto steps = llvm::map_to_vector(
      op.getInteriorPadding(), [](int64_t holes) { return Expr(holes) + 1; });
  return emitEmbedded(op, Shape(op.getEdgePaddingLow()), steps, index);
}

/// `op` places its first operand among copies of its second. An edge is tested
/// only if there can be padding beyond it.
Value ElementEmitter::emitEmbedded(Operation *op, ArrayRef<Expr> starts,
                                   ArrayRef<Expr> steps, ArrayRef<Expr> index) {
  const Facts &facts = indices.getFacts();
  Index inner;
  SmallVector<Value> conditions;
  for (auto [at, start, step, from, to] :
       llvm::zip_equal(index, starts, steps, getShape(op->getOperand(0)),
                       getShape(op->getResult(0)))) {
    inner.push_back(floorDiv(at - start, step));
    conditions.push_back(indices.emitLess(mod(at - start, step), 1));
    if (!facts.isAtMost(start, 0))
      conditions.push_back(indices.emitLess(start - 1, at));
    if (!facts.isAtMost(to, start + from * step))
      conditions.push_back(indices.emitLess(inner.back(), from));
  }
  Value background = emit(op->getOperand(1), {});
  Value isInside = emitAll(conditions);
  if (matchPattern(isInside, m_Zero()))
    return background;
  return emitIf(
      isInside, [&] { return emit(op->getOperand(0), inner); }, background);
}

//===----------------------------------------------------------------------===//
// Indices that are data
//===----------------------------------------------------------------------===//

Value ElementEmitter::emitDataAsIndex(Value tensor, ArrayRef<Expr> index) {
  constexpr int64_t kFarOutside = int64_t{1} << 61;
  Value value = emit(tensor, index);
  Type element = getElementTypeOrSelf(tensor);
  Type type = builder.getIndexType();
  if (auto vector = dyn_cast<VectorType>(value.getType()))
    type = vector.clone(type);
  bool isUnsigned = element.isUnsignedInteger();
  value = isUnsigned ? Value(arith::IndexCastUIOp::create(builder, type, value))
                     : arith::IndexCastOp::create(builder, type, value);
  if (element.getIntOrFloatBitWidth() < 64)
    return value;
  if (!isUnsigned)
    return indices.emit(
        min(max(indices.bind(value), -kFarOutside), kFarOutside));
  std::array both = {value, indices.emit(kFarOutside)};
  indices.splatAlike(both);
  return arith::MinUIOp::create(builder, both[0], both[1]);
}

Expr ElementEmitter::emitClampedStart(Value tensor, ArrayRef<Expr> index,
                                      const Expr &extent, const Expr &size,
                                      const Expr &stride) {
  Expr last = extent - 1 - (size - 1) * stride;
  if (last == 0)
    return 0;
  Expr start = indices.bind(emitDataAsIndex(tensor, index));
  return indices.bindNonNegative(indices.emit(max(min(start, last), 0)));
}

Value ElementEmitter::emitDynamicSlice(mhlo::DynamicSliceOp op,
                                       ArrayRef<Expr> index) {
  Shape from = getShape(op.getOperand());
  Shape sizes = getShape(op.getType());
  Index inner;
  for (auto [dim, start] : llvm::enumerate(op.getStartIndices())) {
    int64_t stride = op.getStrides() ? (*op.getStrides())[dim] : 1;
    inner.push_back(emitClampedStart(start, {}, from[dim], sizes[dim], stride) +
                    index[dim] * stride);
  }
  return emit(op.getOperand(), inner);
}

Value ElementEmitter::emitDynamicUpdateSlice(mhlo::DynamicUpdateSliceOp op,
                                             ArrayRef<Expr> index) {
  Shape shape = getShape(op.getOperand());
  Shape sizes = getShape(op.getUpdate());
  Index inner;
  for (auto [dim, start] : llvm::enumerate(op.getStartIndices()))
    inner.push_back(index[dim] -
                    emitClampedStart(start, {}, shape[dim], sizes[dim]));
  return emitIf(
      emitIsInside(inner, sizes), [&] { return emit(op.getUpdate(), inner); },
      emit(op.getOperand(), index));
}

Value ElementEmitter::emitGather(mhlo::GatherOp op, ArrayRef<Expr> index) {
  auto dims = op.getDimensionNumbers();
  IndexedWindows windows(op);
  Shape shape = getShape(op.getOperand());
  Shape sizes = windows.spread(getShape(op.getType()), 1);
  Index inner = windows.getUnshiftedIndex(index);
  for (auto [component, dim] : llvm::enumerate(dims.getStartIndexMap()))
    inner[dim] += emitClampedStart(windows.starts,
                                   windows.getStartsIndex(index, component),
                                   shape[dim], sizes[dim]);
  return emit(op.getOperand(), inner);
}

void ElementEmitter::forScatterTarget(
    mhlo::ScatterOp scatter, ArrayRef<Expr> index,
    function_ref<void(ArrayRef<Expr>)> apply) {
  auto dims = scatter.getScatterDimensionNumbers();
  IndexedWindows windows(scatter);
  Index target = windows.getUnshiftedIndex(index);
  for (auto [component, dim] :
       llvm::enumerate(dims.getScatterDimsToOperandDims()))
    target[dim] += indices.bind(emitDataAsIndex(
        windows.starts, windows.getStartsIndex(index, component)));

  emitIf(emitIsInside(target, getShape(windows.operand)), [&] {
    apply(target);
    return Value();
  });
}

void ElementEmitter::emitScatterUpdate(mhlo::ScatterOp scatter,
                                       ArrayRef<Expr> index,
                                       ValueRange buffers) {
  forScatterTarget(scatter, index, [&](ArrayRef<Expr> target) {
    SmallVector<Value> current;
    SmallVector<Value> updates;
    for (auto [buffer, type, update] :
         llvm::zip(buffers, scatter.getResultTypes(), scatter.getUpdates())) {
      current.push_back(load(buffer, type, target));
      updates.push_back(emit(update, index));
    }
    for (auto [element, buffer, type] :
         llvm::zip(combine(scatter.getUpdateComputation(), current, updates),
                   buffers, scatter.getResultTypes()))
      store(element, buffer, type, target);
  });
}

} // namespace mlir::hlo
