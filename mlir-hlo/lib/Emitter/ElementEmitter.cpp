#include "mlir-hlo/Emitter/ElementEmitter.h"

#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Emitter/Arithmetic.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::hlo {

ElementEmitter::Scope::Scope(ElementEmitter &emitter, Value mask)
    : emitter(emitter) {
  // A condition that the facts decide is a scalar.
  mask = mask ? emitter.indices.splat(mask) : emitter.scopes.back().mask;
  emitter.scopes.emplace_back().mask = mask;
}

void ElementEmitter::define(Value tensor, Reader reader) {
  scopes.back().readers[tensor] = std::move(reader);
}

void ElementEmitter::defineStored(Value tensor, Value buffer) {
  define(tensor, [this, tensor, buffer](ArrayRef<Expr> index) {
    return load(buffer, tensor.getType(), index);
  });
}

void ElementEmitter::remember(Value tensor, ArrayRef<Expr> index,
                              Value element) {
  scopes.back().elements[tensor][Index(index)] = element;
}

Value ElementEmitter::emit(Value tensor, ArrayRef<Expr> index) {
  Index key(index);
  Reader reader;
  for (ScopeState &scope : llvm::reverse(scopes)) {
    if (auto known = scope.elements.find(tensor); known != scope.elements.end())
      if (auto found = known->second.find(key); found != known->second.end())
        return found->second;
    if (!reader)
      reader = scope.readers.lookup(tensor);
  }
  Value element =
      reader ? reader(index) : emitOp(cast<OpResult>(tensor), index);
  remember(tensor, index, element);
  return element;
}

Value ElementEmitter::emitOp(OpResult result, ArrayRef<Expr> index) {
  Operation *op = result.getOwner();
  if (isView(op))
    return emit(op->getOperand(0), getViewedIndex(op, index));
  return TypeSwitch<Operation *, Value>(op)
      .Case([&](mhlo::ConstantOp constant) {
        return emitConstant(builder,
                            constant.getValue().getSplatValue<Attribute>());
      })
      .Case([&](mhlo::IotaOp iota) {
        return emitIndexAsData(index[iota.getIotaDimension()],
                               iota.getType().getElementType());
      })
      .Case([&](mhlo::SizesOp sizes) { return emitSizes(sizes, index); })
      .Case([&](mhlo::CopyOp copy) { return emit(copy.getOperand(), index); })
      .Case([&](mhlo::ConcatenateOp op) { return emitConcatenate(op, index); })
      .Case([&](mhlo::PadOp op) { return emitPad(op, index); })
      .Case([&](mhlo::EmbedOp op) {
        return emitEmbedded(op, op.getStarts(), op.getSteps(), index);
      })
      .Case([&](mhlo::FoldOp) { return emitFold(result, index); })
      .Case([&](mhlo::GatherOp op) { return emitGather(op, index); })
      .Case(
          [&](mhlo::DynamicSliceOp op) { return emitDynamicSlice(op, index); })
      .Case([&](mhlo::DynamicUpdateSliceOp op) {
        return emitDynamicUpdateSlice(op, index);
      })
      .Default([&](Operation *op) { return emitElementwiseOp(op, index); });
}

Value ElementEmitter::emitElementwiseOp(Operation *op, ArrayRef<Expr> index) {
  // Select and clamp also take scalar operands.
  auto operands = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
    return emit(operand, index.take_front(
                             cast<ShapedType>(operand.getType()).getRank()));
  });
  indices.splatAlike(operands);
  return emitElementwise(builder, op, operands);
}

Value ElementEmitter::emitIndexAsData(const Expr &value, Type element) {
  // Few machines convert a vector of 64-bit integers to floats.
  Interval bounds = indices.getFacts().getInterval(value);
  bool isSmall = bounds.lower.value_or(INT64_MIN) >= INT32_MIN &&
                 bounds.upper.value_or(INT64_MAX) <= INT32_MAX;
  Type integer =
      builder.getIntegerType(isSmall && isa<FloatType>(element) ? 32 : 64);
  Value index = indices.emit(value);
  auto vector = dyn_cast<VectorType>(index.getType());
  index = arith::IndexCastOp::create(
      builder, vector ? vector.clone(integer) : integer, index);
  return emitConvert(builder, index, integer, element);
}

Value ElementEmitter::emitSizes(mhlo::SizesOp op, ArrayRef<Expr> index) {
  ArrayRef<Expr> sizes = op.getValues();
  Expr chosen = sizes.empty() ? 0 : sizes.front();
  for (size_t next = 1; next < sizes.size(); ++next) {
    Expr isReached = isPositive(index[0] + 1 - static_cast<int64_t>(next));
    chosen += isReached * (sizes[next] - sizes[next - 1]);
  }
  return emitIndexAsData(chosen, op.getType().getElementType());
}

SmallVector<Value> ElementEmitter::combine(Region &reducer, ValueRange lhs,
                                           ValueRange rhs) {
  SmallVector<Value> arguments = lhs;
  llvm::append_range(arguments, rhs);
  indices.splatAlike(arguments);
  return emitRegion(builder, reducer, arguments);
}

Value ElementEmitter::selectActive(Value active, Value inactive) {
  Value mask = scopes.back().mask;
  if (!mask)
    return active;
  return arith::SelectOp::create(builder, mask, indices.splat(active),
                                 indices.splat(inactive));
}

} // namespace mlir::hlo
