// Data movement whose parts are views. An op that chooses between operands for
// each element is one copy for each operand, where it gives a whole buffer.

#include "BodyLowering.h"

namespace mlir::hlo {

using namespace mhlo;

/// The starts are read ahead of all loops, so that the slice can be a view.
void BodyLowering::defineSlice(Operation *op) {
  Value operand = op->getOperand(0);
  Shape shape = getShape(operand);
  Shape sizes = getShape(op->getResult(0));
  Shape steps(shape.size(), 1);
  auto real = dyn_cast<RealDynamicSliceOp>(op);
  if (real)
    steps = emitExtents(real.getStrides());
  else if (std::optional strides = cast<DynamicSliceOp>(op).getStrides())
    steps = Shape(*strides);

  Index starts;
  for (int64_t dim : llvm::seq(std::ssize(shape)))
    starts.push_back(elements.emitClampedStart(
        op->getOperand(real ? 1 : 1 + dim), real ? Index{dim} : Index(),
        shape[dim], sizes[dim], steps[dim]));
  elements.define(op->getResult(0), [=, this](ArrayRef<Expr> index) {
    Index inner = starts;
    for (auto [at, offset, step] : llvm::zip_equal(inner, index, steps))
      at += offset * step;
    return elements.emit(operand, inner);
  });
}

void BodyLowering::writeAt(Value tensor, const Buffer &target,
                           ArrayRef<Expr> starts) {
  Shape shape = getShape(tensor);
  write(tensor, buffers.slice(target, starts, shape, Shape(shape.size(), 1)));
}

void BodyLowering::writeConcatenation(ConcatenateOp op, const Buffer &target) {
  Index starts(target.shape.size());
  for (Value input : op.getInputs()) {
    writeAt(input, target, starts);
    starts[op.getDimension()] += getShape(input)[op.getDimension()];
  }
}

void BodyLowering::writeUpdate(DynamicUpdateSliceOp op, const Buffer &target) {
  Index starts;
  for (auto [start, extent, size] : llvm::zip_equal(
           op.getStartIndices(), target.shape, getShape(op.getUpdate())))
    starts.push_back(elements.emitClampedStart(start, {}, extent, size));
  write(op.getOperand(), target);
  writeAt(op.getUpdate(), target, starts);
}

/// Writes element `i` of `tensor` at `start + i * step`, unless that is
/// outside.
void BodyLowering::writeEmbedded(Value tensor, const Buffer &target,
                                 ArrayRef<Expr> starts, ArrayRef<Expr> steps) {
  Shape firsts, counts, offsets;
  for (auto [from, to, start, step] :
       llvm::zip_equal(getShape(tensor), target.shape, starts, steps)) {
    Expr first = indices.simplify(max(ceilDiv(-start, step), 0));
    Expr end = min(from, ceilDiv(to - start, step));
    counts.push_back(indices.simplify(max(end - first, 0)));
    offsets.push_back(start + first * step);
    firsts.push_back(first);
  }
  Buffer kept = buffers.slice(target, offsets, counts, steps);
  emitLoops(counts, [&](GenericBuilder &loops) -> SmallVector<Value> {
    loops.addOutput(kept, loops.getIndex());
    for (auto [at, counter] : llvm::zip_equal(firsts, loops.getIndex()))
      at += counter;
    return {emitAs(target.getElementType(), tensor, firsts)};
  });
}

/// Writes all of `tensor` to `target`, in row-major order.
void BodyLowering::write(Value tensor, const Buffer &target) {
  Operation *op = tensor.getDefiningOp();
  auto byElement = [&](Operation *) {
    if (stored.lookup(tensor) != target.memref)
      writeElements(tensor, target, dropLayout(tensor.getType()));
  };
  if (stored.contains(tensor))
    return byElement(op);
  TypeSwitch<Operation *>(op)
      .Case([&](ConstantOp splat) {
        buffers.fill(splat.getValue().getSplatValue<TypedAttr>(), target);
      })
      .Case([&](ConcatenateOp join) { writeConcatenation(join, target); })
      .Case([&](DynamicUpdateSliceOp update) { writeUpdate(update, target); })
      .Case([&](EmbedOp embed) {
        buffers.fill(elements.emit(embed.getBackground(), {}), target);
        writeEmbedded(embed.getOperand(), target, embed.getStarts(),
                      embed.getSteps());
      })
      .Default(byElement);
}

/// Updates may meet, which no linalg op allows. They are applied in plain
/// loops.
void BodyLowering::emitScatter(ScatterOp op) {
  SmallVector<Buffer> targets;
  for (auto [result, input] :
       llvm::zip_equal(op.getResults(), op.getInputs())) {
    Buffer target = targets.emplace_back(getDestination(result));
    if (target.getElementType() == getElementTypeOrSelf(input))
      write(input, target);
    else
      writeElements(input, target, result.getType());
  }

  OpBuilder::InsertionGuard guard(builder);
  ElementEmitter::Scope scope(elements);
  Index index;
  for (const Expr &extent : getShape(op.getUpdates().front())) {
    Value begin = indices.emit(0);
    Value end = indices.emit(extent);
    auto loop = scf::ForOp::create(builder, begin, end, indices.emit(1));
    builder.setInsertionPointToStart(loop.getBody());
    index.push_back(indices.bindIndex(loop.getInductionVar(), extent));
  }
  elements.forScatterTarget(op, index, [&](ArrayRef<Expr> at) {
    SmallVector<Value> current, updates;
    for (auto [target, update] : llvm::zip_equal(targets, op.getUpdates())) {
      current.push_back(buffers.load(target, at));
      updates.push_back(emitAs(target.getElementType(), update, index));
    }
    for (auto [element, target] : llvm::zip_equal(
             elements.combine(op.getUpdateComputation(), current, updates),
             targets))
      buffers.store(element, target, at);
  });
}

} // namespace mlir::hlo
