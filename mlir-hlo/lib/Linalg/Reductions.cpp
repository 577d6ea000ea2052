// Reductions and contractions. Each fills its accumulators, and then is one
// `linalg.generic` with reduction loops.

#include "BodyLowering.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Emitter/Arithmetic.h"
#include "mlir-hlo/Emitter/Number.h"

namespace mlir::hlo {

using namespace mhlo;

Value BodyLowering::convert(Value computed, Type from, Type to) {
  return from == to ? computed : emitConvert(builder, computed, from, to);
}

Value BodyLowering::emitAs(Type element, Value tensor, ArrayRef<Expr> index) {
  return convert(elements.emit(tensor, index), getElementTypeOrSelf(tensor),
                 element);
}

/// `target` itself, unless sums have another type.
Buffer BodyLowering::getAccumulator(const Buffer &target, Type element) {
  return element == target.getElementType()
             ? target
             : buffers.allocate(target.shape, element);
}

void BodyLowering::round(const Buffer &sums, const Buffer &target) {
  if (sums.memref == target.memref)
    return;
  emitLoops(target.shape, [&](GenericBuilder &loops) -> SmallVector<Value> {
    loops.addOutput(target, loops.getIndex());
    Value sum = loops.read(sums, loops.getIndex());
    // Storing rounds what is already of the compute type.
    Type element = target.getElementType();
    return {sum.getType() == getComputeType(element)
                ? sum
                : emitConvert(builder, sum, sum.getType(), element)};
  });
}

/// Lets `accumulate` combine into the initial values, which then become the
/// results of `op`.
void BodyLowering::reduceFrom(Operation *op, ValueRange inits,
                              function_ref<void(ArrayRef<Buffer>)> accumulate) {
  SmallVector<Buffer> targets, sums;
  for (auto [result, init] : llvm::zip_equal(op->getResults(), inits)) {
    Type element = getElementTypeOrSelf(result);
    targets.push_back(getDestination(result));
    sums.push_back(getAccumulator(
        targets.back(), element.isFloat() ? getComputeType(element) : element));
    buffers.fill(emitAs(element, init, {}), sums.back());
  }
  accumulate(sums);
  for (auto [sum, target] : llvm::zip_equal(sums, targets))
    round(sum, target);
}

void BodyLowering::emitReduce(ReduceOp op) {
  Shape shape = getShape(op.getInputs().front());
  SmallVector<int64_t> kept = getOtherDims(shape.size(), op.getDimensions());
  reduceFrom(op, op.getInitValues(), [&](ArrayRef<Buffer> sums) {
    emitLoops(shape, [&](GenericBuilder &loops) {
      ArrayRef<Expr> index = loops.getIndex();
      SmallVector<Value> running, next;
      for (auto [sum, input, result] :
           llvm::zip_equal(sums, op.getInputs(), op.getResults())) {
        running.push_back(loops.addOutput(sum, select(index, kept)));
        next.push_back(emitAs(getElementTypeOrSelf(result), input, index));
      }
      return elements.combine(op.getBody(), running, next);
    });
  });
}

//===----------------------------------------------------------------------===//
// Contractions
//===----------------------------------------------------------------------===//

static Type getSumType(Operation *op) {
  Type type = getAccumulatorType(op);
  auto dot = dyn_cast<DotGeneralOp>(op);
  DotAlgorithmAttr algorithm = dot ? dot.getAlgorithmAttr() : nullptr;
  bool asksForMore =
      type.isF32() && algorithm && algorithm.getAccumulationType().isF64();
  return asksForMore ? algorithm.getAccumulationType() : type;
}

/// Lets `accumulate` add to zeros, which then become the result of `op`.
void BodyLowering::sumProducts(Operation *op,
                               function_ref<void(const Buffer &)> accumulate) {
  Buffer target = getDestination(op->getResult(0));
  Buffer sums = getAccumulator(target, getSumType(op));
  buffers.fill(builder.getZeroAttr(sums.getElementType()), sums);
  accumulate(sums);
  round(sums, target);
}

/// Upstream knows a contraction by a product and a sum, and not by an `fma`.
Value BodyLowering::addProduct(Value sum, Value lhs, Value rhs) {
  if (!sum.getType().isFloat())
    return emitMultiplyAdd(builder, lhs, rhs, sum);
  Number product = Number(builder, lhs) * Number(builder, rhs);
  return emitSum(builder, sum, product.getValue());
}

/// The index of an operand of a contraction. Its free dimensions take the first
/// counters of `free`, which this consumes.
static Index getFactorIndex(Value factor, ArrayRef<int64_t> batchDims,
                            ArrayRef<int64_t> summedDims, ArrayRef<Expr> loops,
                            ArrayRef<Expr> &free) {
  Index index(getShape(factor).size());
  for (auto [dim, counter] : llvm::zip(batchDims, loops))
    index[dim] = counter;
  for (auto [dim, counter] :
       llvm::zip_equal(summedDims, loops.take_back(summedDims.size())))
    index[dim] = counter;
  for (int64_t dim : getOtherDims(index.size(), batchDims, summedDims))
    index[dim] = free.consume_front();
  return index;
}

/// The loops are those of the result, and then the contracted ones.
void BodyLowering::emitDot(DotGeneralOp op) {
  DotDimensionNumbersAttr dims = op.getDotDimensionNumbers();
  Shape extents = getShape(op.getType());
  extents.append(
      select(getShape(op.getLhs()), dims.getLhsContractingDimensions()));
  sumProducts(op, [&](const Buffer &sums) {
    emitLoops(extents, [&](GenericBuilder &loops) -> SmallVector<Value> {
      ArrayRef<Expr> index = loops.getIndex();
      ArrayRef<Expr> free =
          index.drop_front(dims.getLhsBatchingDimensions().size());
      auto emitFactor = [&](Value factor, ArrayRef<int64_t> batch,
                            ArrayRef<int64_t> summed) {
        return emitAs(sums.getElementType(), factor,
                      getFactorIndex(factor, batch, summed, index, free));
      };
      Value sum = loops.addOutput(sums, index.take_front(sums.shape.size()));
      Value lhs = emitFactor(op.getLhs(), dims.getLhsBatchingDimensions(),
                             dims.getLhsContractingDimensions());
      Value rhs = emitFactor(op.getRhs(), dims.getRhsBatchingDimensions(),
                             dims.getRhsContractingDimensions());
      return {addProduct(sum, lhs, rhs)};
    });
  });
}

} // namespace mlir::hlo
