#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Import/Passes.h"
#include "mlir-hlo/Transforms/SinkConstants.h"
#include "mlir-hlo/Unranked/Parts.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_NORMALIZEPASS
#include "mlir-hlo/Import/ImportPasses.h.inc"

static LogicalResult normalize(mhlo::DotOp op) {
  IRRewriter(op).replaceOpWithNewOp<mhlo::DotGeneralOp>(
      op, op.getType(), op.getLhs(), op.getRhs(), op.getDotDimensionNumbers(),
      op.getPrecisionConfigAttr(), nullptr);
  return success();
}

static LogicalResult normalize(mhlo::CustomCallOp op) {
  StringRef target = op.getCallTargetName();
  if (target == "shape_assertion")
    return success();
  bool isUnary = op.getNumOperands() == 1 &&
                 llvm::equal(op.getOperandTypes(), op.getResultTypes());
  IRRewriter rewriter(op);
  if (isUnary && target == "mhlo.erf")
    rewriter.replaceOpWithNewOp<mhlo::ErfOp>(op, op.getOperand(0));
  else if (isUnary && target == "Sharding")
    rewriter.replaceOp(op, op.getOperands());
  else
    return emitError(op.getLoc())
           << "the custom call '" << target << "' is not supported";
  return success();
}

static LogicalResult normalize(mhlo::ConstantOp op) {
  if (isa<DenseElementsAttr>(op.getValue()))
    return success();
  auto resource = dyn_cast<DenseResourceElementsAttr>(op.getValue());
  bool isSplat = false;
  if (!resource || op.getType().getElementType().isInteger(1) ||
      !DenseElementsAttr::isValidRawBuffer(op.getType(), resource.getData(),
                                           isSplat))
    return op.emitOpError("needs a dense value, or a resource of numbers that "
                          "is in the file");
  op.setValueAttr(
      DenseElementsAttr::getFromRawBuffer(op.getType(), resource.getData()));
  return success();
}

static LogicalResult normalize(mhlo::OptimizationBarrierOp op) {
  if (!op->hasAttr(kOpaqueAttrName))
    IRRewriter(op).replaceOp(op, op.getInputs());
  return success();
}

/// Converts operand K to the element type of the body's argument K.
static void promote(MutableOperandRange operands, Region &body) {
  OpBuilder builder(body.getParentOp());
  for (auto [operand, argument] : llvm::zip(operands, body.getArguments())) {
    auto type = cast<RankedTensorType>(operand.get().getType());
    Type wide = type.clone(getElementTypeOrSelf(argument));
    if (wide != type)
      operand.set(
          mhlo::ConvertOp::create(builder, body.getLoc(), wide, operand.get()));
  }
}

static LogicalResult isolate(Region &body) {
  if (!sinkConstants(body))
    return body.getParentOp()->emitOpError(
        "has a body that uses a value from outside, which is not supported");
  return success();
}

template <typename Reduction>
static LogicalResult normalizeReduction(Reduction op) {
  promote(op.getInputsMutable(), op.getBody());
  promote(op.getInitValuesMutable(), op.getBody());
  return isolate(op.getBody());
}

static LogicalResult normalize(mhlo::SelectAndScatterOp op) {
  return failure(failed(isolate(op.getSelect())) ||
                 failed(isolate(op.getScatter())));
}

static LogicalResult normalize(mhlo::ScatterOp op) {
  promote(op.getInputsMutable(), op.getUpdateComputation());
  promote(op.getUpdatesMutable(), op.getUpdateComputation());
  return isolate(op.getUpdateComputation());
}

/// The units in the last place by which the result of `op` may be off. A narrow
/// float is computed in f32, and then rounded.
static int64_t getMaxError(Operation *op, FloatType type) {
  return isa<mhlo::SqrtOp>(op) || type.getWidth() < 32 ? 1 : 4;
}

/// Each function has one accuracy, which is the default and the highest. A
/// tolerance is met if any one of its terms is.
static LogicalResult checkAccuracy(Operation *op) {
  auto accuracy = dyn_cast_or_null<mhlo::ResultAccuracyAttr>(
      op->removeDiscardableAttr("result_accuracy"));
  if (!accuracy || op->getNumResults() != 1 ||
      accuracy.getMode().getValue() != mhlo::ResultAccuracyMode::TOLERANCE)
    return success();
  auto type = dyn_cast<FloatType>(getElementTypeOrSelf(op->getResult(0)));
  if (!type)
    return op->emitOpError("supports a tolerance only for real floats");
  int64_t ulps = getMaxError(op, type);
  auto allows = [&](FloatAttr tolerance) {
    return tolerance &&
           tolerance.getValueAsDouble() >=
               std::ldexp(ulps,
                          1 - static_cast<int>(type.getFPMantissaWidth()));
  };
  bool isAtMostOne =
      isa<mhlo::CosineOp, mhlo::LogisticOp, mhlo::SineOp, mhlo::TanhOp>(op);
  if (accuracy.getUlps() >= ulps || allows(accuracy.getRtol()) ||
      (isAtMostOne && allows(accuracy.getAtol())))
    return success();
  return op->emitOpError("cannot meet its result_accuracy: it is within ")
         << ulps << " ULP";
}

namespace {
struct Normalize : impl::NormalizePassBase<Normalize> {
  void runOnOperation() override {
    WalkResult walk = getOperation().walk([](Operation *op) -> WalkResult {
      return TypeSwitch<Operation *, LogicalResult>(op)
          .Case<mhlo::ConstantOp, mhlo::CustomCallOp, mhlo::DotOp,
                mhlo::OptimizationBarrierOp, mhlo::ScatterOp,
                mhlo::SelectAndScatterOp>(
              [](auto known) { return normalize(known); })
          .Case<mhlo::DynamicReduceWindowOp, mhlo::ReduceOp,
                mhlo::ReduceWindowOp>(
              [](auto reduction) { return normalizeReduction(reduction); })
          .Default(checkAccuracy);
    });
    if (walk.wasInterrupted())
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
