#include "Specializer.h"
#include "mlir-hlo/Unranked/Passes.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_REFINERANKSPASS
#include "mlir-hlo/Unranked/Passes.h.inc"

static std::optional<int64_t> getRank(Value tensor) {
  auto type = dyn_cast<RankedTensorType>(tensor.getType());
  return type ? std::optional(type.getRank()) : std::nullopt;
}

/// Gives the ranked tensor that `value` is a cast of, or else `value`.
static Value skipCast(Value value) {
  auto cast = value.getDefiningOp<tensor::CastOp>();
  return cast && !getRank(value) ? skipCast(cast.getSource()) : value;
}

static std::optional<int64_t> inferBroadcastRank(Operation *op) {
  int64_t highest = 0;
  for (Value operand : op->getOperands()) {
    std::optional<int64_t> rank = getRank(skipCast(operand));
    if (!rank)
      return std::nullopt;
    highest = std::max(highest, *rank);
  }
  return highest;
}

/// Where ranks clash, the op stays, and fails at run time.
static std::optional<int64_t> inferElementwiseRank(Operation *op) {
  std::optional<int64_t> rank = getRank(op->getResult(0));
  for (OpOperand &operand : op->getOpOperands())
    if (!rank && needsResultShape(operand))
      rank = getRank(skipCast(operand.get()));
  for (OpOperand &operand : op->getOpOperands()) {
    std::optional<int64_t> own = getRank(skipCast(operand.get()));
    if (own != rank && (needsResultShape(operand) ? own.has_value() : own != 0))
      return std::nullopt;
  }
  return rank;
}

static std::optional<int64_t> inferRank(Operation *op) {
  if (auto reshape = dyn_cast<mhlo::DynamicReshapeOp>(op)) {
    RankedTensorType shape = reshape.getOutputShape().getType();
    if (shape.hasStaticShape())
      return shape.getNumElements();
  } else if (op->hasTrait<chlo::BroadcastingTrait>()) {
    return inferBroadcastRank(op);
  } else if (chlo::isRankAgnostic(op)) {
    return inferElementwiseRank(op);
  }
  return std::nullopt;
}

static void refine(Operation *op, int64_t rank) {
  OpBuilder builder(op);
  for (OpOperand &operand : op->getOpOperands()) {
    Value tensor = skipCast(operand.get());
    if (!getRank(tensor) && !isa<mhlo::DynamicReshapeOp>(op))
      tensor = tensor::CastOp::create(
          builder, op->getLoc(),
          getDynamicType(rank, getElementTypeOrSelf(tensor)), tensor);
    operand.set(tensor);
  }
  Value result = op->getResult(0);
  if (getRank(result))
    return;
  builder.setInsertionPointAfter(op);
  auto cast =
      tensor::CastOp::create(builder, op->getLoc(), result.getType(), result);
  result.setType(getDynamicType(rank, getElementTypeOrSelf(result)));
  result.replaceAllUsesExcept(cast, cast);
}

namespace {
struct RefineRanksPass : impl::RefineRanksPassBase<RefineRanksPass> {
  void runOnOperation() override {
    getOperation().walk([](Operation *op) {
      if (!mhlo::hasUnrankedTensors(op) ||
          isa<chlo::RankSpecializationClusterOp>(op->getParentOp()))
        return;
      if (std::optional<int64_t> rank = inferRank(op))
        refine(op, *rank);
    });
  }
};
} // namespace

} // namespace mlir::hlo
