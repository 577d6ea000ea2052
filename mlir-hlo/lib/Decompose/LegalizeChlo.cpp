#include "Broadcaster.h"
#include "Groups.h"
#include "TopK.h"
#include "mlir-hlo/Decompose/Passes.h"
#include "mlir-hlo/Dialect/chlo/ChloOps.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cmath>
#include <complex>

namespace mlir::hlo {

#define GEN_PASS_DEF_LEGALIZECHLOPASS
#include "mlir-hlo/Decompose/Passes.h.inc"

/// Makes the `mhlo` op that `op` was generated from.
static Tensor createSource(ImplicitLocOpBuilder &builder, Operation *op,
                           ValueRange operands) {
  StringRef name = op->getName().stripDialect();
  name.consume_front("broadcast_");
  OperationState state(op->getLoc(), ("mhlo." + name).str(), operands,
                       op->getResultTypes());
  for (StringAttr attribute : state.name.getAttributeNames())
    if (Attribute value = op->getAttr(attribute))
      state.addAttribute(attribute, value);
  return {builder, builder.create(state)->getResult(0)};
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
  return Tensor(like.getBuilder(), value).broadcast(like.getExtents());
}

static Tensor compute(ImplicitLocOpBuilder &builder, Operation *op,
                      ValueRange operands) {
  Tensor x(builder, operands.front());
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
      .Default(
          [&](Operation *) { return createSource(builder, op, operands); });
}

static void legalize(Operation *op, Broadcaster &broadcaster) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  if (auto dot = dyn_cast<chlo::RaggedDotOp>(op))
    return decomposeRaggedDot(dot);
  if (auto scan = dyn_cast<chlo::ScanOp>(op))
    return decomposeScan(scan);
  if (isa<chlo::ConstantOp>(op))
    return replaceOp(op, createSource(builder, op, {}));
  if (auto topK = dyn_cast<chlo::TopKOp>(op))
    return replaceOp(
        op, emitTopK({builder, topK.getOperand()}, topK.getKAttr().getInt()));
  SmallVector<Value> operands = op->getOperands();
  if (op->hasTrait<chlo::BroadcastingTrait>())
    operands = broadcaster.broadcastOperands(builder, op);
  Tensor result =
      compute(builder, op, operands).withType(op->getResult(0).getType());
  broadcaster.alias(result, operands.front());
  replaceOp(op, result);
}

namespace {
struct LegalizeChloPass : impl::LegalizeChloPassBase<LegalizeChloPass> {
  void runOnOperation() override {
    Dialect *dialect = getContext().getLoadedDialect<chlo::ChloDialect>();
    if (!dialect)
      return;
    Broadcaster broadcaster;
    getOperation()->walk([&](Operation *op) {
      if (op->getDialect() == dialect)
        legalize(op, broadcaster);
      else
        broadcaster.visit(op);
    });
  }
};
} // namespace

} // namespace mlir::hlo
