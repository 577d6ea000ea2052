#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Transforms/Passes.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_SIMPLIFYPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

/// Given that the result has the operand's type, whether it is the operand.
static bool isIdentity(Operation *op) {
  return TypeSwitch<Operation *, bool>(op)
      .Case([](mhlo::BroadcastInDimOp broadcast) {
        return llvm::is_sorted(broadcast.getBroadcastDimensions());
      })
      .Case([](mhlo::TransposeOp transpose) {
        return llvm::is_sorted(transpose.getPermutation());
      })
      .Default(true);
}

template <typename Op>
static LogicalResult removeIdentity(Op op, PatternRewriter &rewriter) {
  if (op.getType() != op.getOperand().getType() || !isIdentity(op))
    return rewriter.notifyMatchFailure(op, "changes its operand");
  rewriter.replaceOp(op, op.getOperand());
  return success();
}

static LogicalResult mergeReshapes(mhlo::ReshapeOp op,
                                   PatternRewriter &rewriter) {
  Operation *inner = op.getOperand().getDefiningOp();
  if (!inner || !isReshape(inner))
    return rewriter.notifyMatchFailure(op, "does not follow a reshape");
  rewriter.replaceOpWithNewOp<mhlo::ReshapeOp>(op, op.getType(),
                                               inner->getOperand(0));
  return success();
}

static SmallVector<int64_t> compose(ArrayRef<int64_t> outer,
                                    ArrayRef<int64_t> inner) {
  return llvm::map_to_vector(inner, [&](int64_t dim) { return outer[dim]; });
}

static LogicalResult mergeBroadcasts(mhlo::BroadcastInDimOp op,
                                     PatternRewriter &rewriter) {
  auto inner = op.getOperand().getDefiningOp<mhlo::BroadcastInDimOp>();
  if (!inner)
    return rewriter.notifyMatchFailure(op, "does not follow a broadcast");
  rewriter.replaceOpWithNewOp<mhlo::BroadcastInDimOp>(
      op, op.getType(), inner.getOperand(),
      compose(op.getBroadcastDimensions(), inner.getBroadcastDimensions()));
  return success();
}

static LogicalResult mergeTransposes(mhlo::TransposeOp op,
                                     PatternRewriter &rewriter) {
  auto inner = op.getOperand().getDefiningOp<mhlo::TransposeOp>();
  if (!inner)
    return rewriter.notifyMatchFailure(op, "does not follow a transpose");
  rewriter.replaceOpWithNewOp<mhlo::TransposeOp>(
      op, op.getType(), inner.getOperand(),
      compose(inner.getPermutation(), op.getPermutation()));
  return success();
}

namespace {
struct SimplifyPass : impl::SimplifyPassBase<SimplifyPass> {
  void runOnOperation() override {
    if (failed(checkSymbolicShapes(getOperation())))
      return signalPassFailure();
    RewritePatternSet patterns(&getContext());
    patterns.add(removeIdentity<mhlo::BroadcastInDimOp>)
        .add(removeIdentity<mhlo::ConvertOp>)
        .add(removeIdentity<mhlo::ReshapeOp>)
        .add(removeIdentity<mhlo::TransposeOp>)
        .add(mergeBroadcasts)
        .add(mergeReshapes)
        .add(mergeTransposes);
    // Merging constants would move those of a reducer out of its body.
    if (failed(applyPatternsGreedily(
            getOperation(), std::move(patterns),
            GreedyRewriteConfig().setUseTopDownTraversal().enableConstantCSE(
                false))))
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
