#include "Broadcaster.h"
#include "Groups.h"
#include "TopK.h"
#include "mlir-hlo/Decompose/Passes.h"
#include "mlir-hlo/Dialect/chlo/ChloOps.h"
#include "mlir-hlo/Transforms/ShapeOps.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cmath>
#include <complex>

namespace mlir::hlo {

#define GEN_PASS_DEF_LEGALIZECHLOPASS
#include "mlir-hlo/Decompose/Passes.h.inc"

/// The `mhlo` op that `op` was generated from.
static OperationName getSourceName(Operation *op) {
  StringRef name = op->getName().stripDialect();
  name.consume_front("broadcast_");
  return {("mhlo." + name).str(), op->getContext()};
}

static Value createSource(OpBuilder &builder, Operation *op,
                          ValueRange operands) {
  OperationState state(op->getLoc(), getSourceName(op), operands,
                       op->getResultTypes(),
                       op->getDiscardableAttrDictionary().getValue());
  for (StringAttr attribute : state.name.getAttributeNames())
    if (Attribute value = op->getAttr(attribute))
      state.attributes.set(attribute, value);
  return builder.create(state)->getResult(0);
}

static Tensor conjugate(Tensor z) {
  Type part = z.getType().clone(mhlo::getPartType(z.getElementType()));
  if (part == z.getType())
    return z;
  Tensor re = z.create<mhlo::RealOp>(part, z);
  return z.create<mhlo::ComplexOp>(z.getType(), re,
                                   -z.create<mhlo::ImagOp>(part, z));
}

/// The real part comes from square roots, which do not cancel as the cosine of
/// an angle near a right one would.
static Tensor getAsinAcosKernel(Tensor z) {
  Type part = z.getType().clone(mhlo::getPartType(z.getElementType()));
  Tensor re = z.create<mhlo::RealOp>(part, z);
  Tensor im = z.create<mhlo::ImagOp>(part, z);
  auto join = [&](Tensor x, Tensor y) {
    return z.create<mhlo::ComplexOp>(z.getType(), x, y);
  };
  Tensor below = sqrt(join(1 - re, -im));
  Tensor cosine = z.create<mhlo::RealOp>(part, below * sqrt(join(1 + re, im)));
  return join(cosine, abs(z.create<mhlo::ImagOp>(part, map<mhlo::AsinOp>(z))));
}

/// Compares in a type that has infinities, as f8E4M3FN does not.
static Tensor isPlusInfinity(Tensor x) {
  if (x.getElementType().isFloat(8))
    x = x.convert(x.getBuilder().getF32Type());
  return x == INFINITY;
}

static Tensor fillLike(Tensor like, TypedAttr number) {
  auto scalar = RankedTensorType::get({}, number.getType());
  auto parts = dyn_cast<complex::NumberAttr>(number);
  DenseElementsAttr value =
      parts ? DenseElementsAttr::get(
                  scalar, ArrayRef(std::complex<APFloat>(parts.getReal(),
                                                         parts.getImag())))
            : DenseElementsAttr::get(scalar, Attribute(number));
  ImplicitLocOpBuilder &builder = like.getBuilder();
  Tensor constant(builder, value);
  if (like.getRank() == 0)
    return constant;
  Value shape;
  if (!hasShape(like.getType()))
    shape = shape::ShapeOfOp::create(builder, like);
  return {builder,
          createBroadcast(builder, constant, like.getType(), shape, {})};
}

static Tensor compute(ImplicitLocOpBuilder &builder, Operation *op) {
  Tensor x(builder, op->getOperand(0));
  return TypeSwitch<Operation *, Tensor>(op)
      .Case([&](chlo::ConstantLikeOp like) {
        return fillLike(x, like.getValue());
      })
      .Case([&](chlo::ConjOp) { return conjugate(x); })
      .Case([&](chlo::AsinAcosKernelOp) { return getAsinAcosKernel(x); })
      .Case([&](chlo::SquareOp) { return x * x; })
      .Case([&](chlo::IsInfOp) { return isPlusInfinity(abs(x)); })
      .Case([&](chlo::IsNegInfOp) { return isPlusInfinity(-x); })
      .Case([&](chlo::IsPosInfOp) { return isPlusInfinity(x); })
      .Default([&](Operation *) {
        return Tensor(builder, createSource(builder, op, op->getOperands()));
      });
}

static void legalize(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  if (auto dot = dyn_cast<chlo::RaggedDotOp>(op))
    return decomposeRaggedDot(dot);
  if (auto scan = dyn_cast<chlo::ScanOp>(op))
    return decomposeScan(scan);
  if (auto topK = dyn_cast<chlo::TopKOp>(op))
    return replaceOp(
        op, emitTopK({builder, topK.getOperand()}, topK.getKAttr().getInt()));
  if (isa<chlo::ConstantOp>(op) || mhlo::hasUnrankedTensors(op))
    return IRRewriter(op).replaceOp(
        op, createSource(builder, op, op->getOperands()));
  replaceOp(op, compute(builder, op));
}

static void legalize(Operation *op, const Broadcaster &broadcaster) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Value result = broadcaster.emit(builder, [&](ValueRange operands) {
    return createSource(builder, op, operands);
  });
  IRRewriter(op).replaceOp(op, result);
}

/// All that waits for a rank is left to the passes that give one.
static bool canLegalize(Operation *op) {
  if (!op->isRegistered() || !isa<chlo::ChloDialect>(op->getDialect()) ||
      isa<chlo::MinimumBroadcastShapesOp, chlo::RankSpecializationClusterOp>(
          op) ||
      isa<chlo::RankSpecializationClusterOp>(op->getParentOp()))
    return false;
  return !mhlo::hasUnrankedTensors(op) ||
         (!op->hasTrait<chlo::BroadcastingTrait>() &&
          getSourceName(op).hasTrait<mhlo::ElementwiseTrait>());
}

namespace {
struct LegalizeChloPass : impl::LegalizeChloPassBase<LegalizeChloPass> {
  void runOnOperation() override {
    SmallVector<std::pair<Operation *, Broadcaster>> broadcasting;
    SmallVector<Operation *> others;
    std::optional<ExtentSources> sources;
    getOperation()->walk([&](Operation *op) {
      if (!canLegalize(op))
        return;
      if (!op->hasTrait<chlo::BroadcastingTrait>())
        return others.push_back(op);
      if (!sources)
        sources.emplace(getOperation());
      broadcasting.emplace_back(op, Broadcaster(op, *sources));
    });
    for (auto &[op, broadcaster] : broadcasting)
      legalize(op, broadcaster);
    for (Operation *op : others)
      legalize(op);
  }
};
} // namespace

} // namespace mlir::hlo
