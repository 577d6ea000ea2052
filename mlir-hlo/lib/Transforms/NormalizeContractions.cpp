#include "TensorBuilder.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Symbolic/Indexing.h"
#include "mlir-hlo/Transforms/Passes.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_NORMALIZECONTRACTIONSPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

/// Views `tensor` with one dimension for each group of its dimensions.
static Value collapse(TensorBuilder &builder, Value tensor,
                      ArrayRef<ArrayRef<int64_t>> groups) {
  Shape shape = getShape(tensor);
  SmallVector<int64_t> permutation;
  Shape collapsed;
  for (ArrayRef<int64_t> group : groups) {
    llvm::append_range(permutation, group);
    collapsed.push_back(product(select(shape, group)));
  }
  return builder.reshape(builder.transpose(tensor, permutation), collapsed);
}

/// Contracts [B, M, K] with [B, K, 1].
static Value multiplyByColumn(TensorBuilder &builder, mhlo::DotGeneralOp dot,
                              Value lhs, Value rhs) {
  Type accumulator = getAccumulatorType(dot);
  Shape shape = getShape(lhs);
  Type type = getTensorType(shape, accumulator);
  Value column = builder.reshape(rhs, {shape[0], shape[2]});
  Value repeated = mhlo::BroadcastInDimOp::create(
      builder, type, builder.convert(column, accumulator),
      ArrayRef<int64_t>{0, 2});
  Value products = mhlo::MulOp::create(
      builder, type, builder.convert(lhs, accumulator), repeated);
  Value zero = builder.scalar(builder.getZeroAttr(accumulator));
  Value sums = builder.reduce(
      products, zero, 2, std::bind_front(&TensorBuilder::add, &builder))[0];
  return builder.convert(sums, getElementTypeOrSelf(dot.getType()));
}

namespace {
/// An operand of a contraction, with its dimensions sorted by their role.
struct Factor {
  Factor(Value tensor, ArrayRef<int64_t> batch, ArrayRef<int64_t> depth)
      : tensor(tensor), batch(batch), depth(depth),
        free(getOtherDims(getShape(tensor).size(), batch, depth)) {}

  Value tensor;
  ArrayRef<int64_t> batch;
  ArrayRef<int64_t> depth;
  SmallVector<int64_t> free;
};
} // namespace

static Value contract(TensorBuilder &builder, mhlo::DotGeneralOp dot,
                      const Factor &left, const Factor &right) {
  Value lhs =
      collapse(builder, left.tensor, {left.batch, left.free, left.depth});
  Value rhs =
      collapse(builder, right.tensor, {right.batch, right.depth, right.free});
  Value result =
      getShape(rhs)[2] == 1
          ? multiplyByColumn(builder, dot, lhs, rhs)
          : builder.multiplyMatrices(lhs, rhs, dot.getType().getElementType());
  Shape shape = select(getShape(left.tensor), left.batch);
  shape.append(select(getShape(left.tensor), left.free));
  shape.append(select(getShape(right.tensor), right.free));
  return builder.reshape(result, shape);
}

/// Whether the only user moves the last of the result's rows to the end, as
/// `einsum` does when it has put the operands in the other order.
static bool isWantedTransposed(mhlo::DotGeneralOp dot, const Factor &left) {
  auto transpose = dot->hasOneUse()
                       ? dyn_cast<mhlo::TransposeOp>(*dot->user_begin())
                       : nullptr;
  return transpose && !left.free.empty() &&
         transpose.getPermutation().back() + 1 ==
             std::ssize(left.batch) + std::ssize(left.free);
}

static void normalize(mhlo::DotGeneralOp dot) {
  TensorBuilder builder(dot);
  mhlo::DotDimensionNumbersAttr dims = dot.getDotDimensionNumbers();
  Factor left(dot.getLhs(), dims.getLhsBatchingDimensions(),
              dims.getLhsContractingDimensions());
  Factor right(dot.getRhs(), dims.getRhsBatchingDimensions(),
               dims.getRhsContractingDimensions());
  Value result;
  if (isWantedTransposed(dot, left)) {
    auto permutation = llvm::to_vector(llvm::seq(dot.getType().getRank()));
    std::rotate(permutation.begin() + std::ssize(left.batch),
                permutation.end() - std::ssize(left.free), permutation.end());
    result = mhlo::TransposeOp::create(builder, dot.getType(),
                                       contract(builder, dot, right, left),
                                       permutation);
  } else {
    result = contract(builder, dot, left, right);
  }
  dot.replaceAllUsesWith(result);
  dot.erase();
}

/// An algorithm is a lower bound on precision, and ours is that of the sums.
static WalkResult checkAlgorithm(mhlo::DotGeneralOp dot) {
  mhlo::DotAlgorithmAttr algorithm = dot.getAlgorithmAttr();
  Type ours = getAccumulatorType(dot);
  if (!algorithm || !algorithm.getAccumulationType().isF64() || ours.isF64())
    return WalkResult::advance();
  return dot.emitOpError("asks for sums in f64, which is not supported for ")
         << ours << " operands; convert them to f64";
}

namespace {
struct NormalizeContractionsPass
    : impl::NormalizeContractionsPassBase<NormalizeContractionsPass> {
  void runOnOperation() override {
    if (failed(checkSymbolicShapes(getOperation())))
      return signalPassFailure();
    if (getOperation().walk(checkAlgorithm).wasInterrupted())
      return signalPassFailure();
    getOperation().walk(normalize);
  }
};
} // namespace

} // namespace mlir::hlo
