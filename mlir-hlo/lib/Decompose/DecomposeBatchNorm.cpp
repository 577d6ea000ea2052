#include "Shaping.h"
#include "mlir-hlo/Decompose/Passes.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_DECOMPOSEBATCHNORMPASS
#include "mlir-hlo/Decompose/Passes.h.inc"

using namespace mhlo;

namespace {
/// Moves between tensors like the operand, and those with one element for each
/// of its features.
class Batch {
public:
  template <typename Op>
  explicit Batch(Op op)
      : builder(op.getLoc(), op), operand(widen(op.getOperand())),
        feature(static_cast<int64_t>(op.getFeatureIndex())),
        epsilon(op.getEpsilon().convertToDouble()) {}

  Tensor widen(Value value) {
    Tensor x(builder, value);
    return x.getElementType().isF64() ? x : x.convert(builder.getF32Type());
  }
  Tensor spread(Tensor perFeature);
  Tensor sum(Tensor x) const { return hlo::sum(x, getBatchDims()); }
  Tensor average(Tensor total);
  Tensor centre(Tensor mean) { return operand - spread(mean); }
  Tensor getDeviation(Tensor variance) const {
    return sqrt(variance + epsilon);
  }
  Tensor normalize(Tensor centred, Tensor variance, Value scale, Value offset) {
    return centred * spread(widen(scale) / getDeviation(variance)) +
           spread(widen(offset));
  }

  ImplicitLocOpBuilder builder;
  Tensor operand;

private:
  SmallVector<int64_t> getBatchDims() const {
    return llvm::filter_to_vector(llvm::seq(operand.getRank()),
                                  [&](int64_t dim) { return dim != feature; });
  }

  int64_t feature;
  double epsilon;
};
} // namespace

// The features keep their own extent, so that the op that reads them checks it.
// A broadcast would let an extent of 1 pass.
Tensor Batch::spread(Tensor perFeature) {
  Extents extents = operand.getExtents();
  extents[feature] = perFeature.getExtent(0);
  return perFeature.broadcast(extents, feature);
}

Tensor Batch::average(Tensor total) {
  Tensor count(builder, Extent(1));
  for (int64_t dim : getBatchDims())
    count = count * Tensor(builder, operand.getExtent(dim));
  return total /
         count.convert(total.getElementType()).broadcast(total.getExtents());
}

static void decompose(BatchNormInferenceOp op) {
  Batch batch(op);
  replaceOp(op, batch.normalize(batch.centre(batch.widen(op.getMean())),
                                batch.widen(op.getVariance()), op.getScale(),
                                op.getOffset()));
}

static void decompose(BatchNormTrainingOp op) {
  Batch batch(op);
  Tensor mean = batch.average(batch.sum(batch.operand));
  Tensor centred = batch.centre(mean);
  Tensor variance = batch.average(batch.sum(centred * centred));
  replaceOp(op,
            {batch.normalize(centred, variance, op.getScale(), op.getOffset()),
             mean, variance});
}

// The gradient loses its components along the two things that normalizing
// fixes: a shift, and a scaling of the centred operand.
static void decompose(BatchNormGradOp op) {
  Batch batch(op);
  Tensor gradient = batch.widen(op.getGradOutput());
  Tensor centred = batch.centre(batch.widen(op.getMean()));
  Tensor deviation = batch.getDeviation(batch.widen(op.getVariance()));
  Tensor ofOffset = batch.sum(gradient);
  Tensor ofScale = batch.sum(gradient * centred) / deviation;
  Tensor rest = gradient - batch.spread(batch.average(ofOffset)) -
                centred * batch.spread(batch.average(ofScale) / deviation);
  Tensor ofOperand =
      rest * batch.spread(batch.widen(op.getScale()) / deviation);
  replaceOp(op, {ofOperand, ofScale, ofOffset});
}

namespace {
struct DecomposeBatchNormPass
    : impl::DecomposeBatchNormPassBase<DecomposeBatchNormPass> {
  void runOnOperation() override {
    getOperation().walk([](Operation *op) {
      TypeSwitch<Operation *>(op)
          .Case<BatchNormGradOp, BatchNormInferenceOp, BatchNormTrainingOp>(
              [](auto norm) { decompose(norm); });
    });
  }
};
} // namespace

} // namespace mlir::hlo
