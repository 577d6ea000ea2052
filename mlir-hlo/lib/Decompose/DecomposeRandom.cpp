#include "RandomBits.h"
#include "Shaping.h"
#include "mlir-hlo/Decompose/Passes.h"
#include "mlir-hlo/Dialect/mhlo/ControlFlow.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cmath>
#include <numbers>

namespace mlir::hlo {

#define GEN_PASS_DEF_DECOMPOSERANDOMPASS
#include "mlir-hlo/Decompose/Passes.h.inc"

using namespace mhlo;

//===----------------------------------------------------------------------===//
// Bits
//===----------------------------------------------------------------------===//

/// `shape` is null where the result's type is static.
static void decomposeBits(Operation *op, RngAlgorithm algorithm, Value shape) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  auto type = cast<RankedTensorType>(op->getResult(1).getType());
  Extents extents = shape ? getGivenExtents({builder, shape}, type)
                          : Extents(type.getShape());
  Tensor words(builder, op->getOperand(0));
  int64_t count = words.getType().getDimSize(0);
  // With no third word, the key is also the high half of the counter.
  RandomState state{words.takeLast(0),
                    {words.takeLast(1), words.takeLast(count == 3 ? 2 : 0)}};
  Tensor bits =
      generateBits(algorithm, state, extents, type.getElementTypeBitWidth());
  SmallVector<Value> next = {state.key.repeatLast(1),
                             state.counter.low.repeatLast(1),
                             state.counter.high.repeatLast(1)};
  Tensor joined = words.create<ConcatenateOp>(
      words.getType(), ValueRange(next).take_front(count), uint64_t{0});
  replaceOp(op, {joined, bits.bitcast(type.getElementType())});
}

static LogicalResult decompose(RngBitGeneratorOp op) {
  if (!op.getOutput().getType().hasStaticShape())
    return op.emitOpError("needs a static shape; the custom call "
                          "'stablehlo.dynamic_rng_bit_generator' takes one");
  decomposeBits(op, op.getRngAlgorithm(), {});
  return success();
}

static LogicalResult decomposeDynamicBits(CustomCallOp op) {
  auto algorithm = op->getAttrOfType<RngAlgorithmAttr>("rng_algorithm");
  auto isTensor = llvm::IsaPred<RankedTensorType>;
  auto shape = op.getNumOperands() == 2 && op.getNumResults() == 2
                   ? dyn_cast<RankedTensorType>(op.getOperand(1).getType())
                   : nullptr;
  if (!algorithm || !shape || !llvm::all_of(op.getResultTypes(), isTensor) ||
      !isSupportedInteger(shape.getElementType()) ||
      shape.getShape() != ArrayRef(cast<ShapedType>(op.getType(1)).getRank()))
    return emitError(
        op.getLoc(),
        "stablehlo.dynamic_rng_bit_generator needs an "
        "rng_algorithm, a state, and the shape of its result (C3)");
  // All its other constraints are those of the op.
  OpBuilder builder(op.getContext());
  OwningOpRef<RngBitGeneratorOp> plain = RngBitGeneratorOp::create(
      builder, op.getLoc(), op.getResultTypes(), op.getOperand(0), algorithm);
  if (failed(plain->verifyInvariants()))
    return failure();
  decomposeBits(op, algorithm.getValue(), op.getOperand(1));
  return success();
}

/// It takes the halves of the keys and of the counters, and then any shapes.
static LogicalResult decomposeThreefry(CustomCallOp op) {
  OperandRange inputs = op.getInputs().take_front(4);
  SmallVector<Type> types(inputs.getTypes());
  llvm::append_range(types, op.getResultTypes());
  if (inputs.size() != 4 || op.getNumResults() != 2 ||
      !llvm::all_equal(types) ||
      !getElementTypeOrSelf(types.front()).isUnsignedInteger(32))
    return emitError(op.getLoc())
           << op.getCallTargetName()
           << " needs four operands and two results of one type, of ui32";
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  auto get = [&](unsigned position) {
    return Tensor(builder, inputs[position]);
  };
  auto [low, high] = threefry({get(0), get(1)}, {get(2), get(3)});
  replaceOp(op, {low, high});
  return success();
}

static LogicalResult decompose(CustomCallOp op) {
  StringRef target = op.getCallTargetName();
  if (target == "stablehlo.dynamic_rng_bit_generator")
    return decomposeDynamicBits(op);
  if (target == "cu_threefry2x32_ffi" || target == "hip_threefry2x32_ffi")
    return decomposeThreefry(op);
  return success();
}

//===----------------------------------------------------------------------===//
// Distributions
//===----------------------------------------------------------------------===//

static Tensor widenFloat(Tensor x) {
  return x.getElementType().isF64() ? x
                                    : x.convert(x.getBuilder().getF32Type());
}

/// A multiple of the least power of 2 that `type` has all multiples of in
/// [0, 1). Gives that power too.
static std::pair<Tensor, double> getFraction(Tensor bits, FloatType type) {
  int digits = static_cast<int>(type.getFPMantissaWidth());
  double unit = std::ldexp(1, -digits);
  Tensor top = bits >> (type.getWidth() - digits);
  // A signed conversion is the faster one.
  Type integer = bits.getBuilder().getIntegerType(type.getWidth());
  return {top.bitcast(integer).convert(type) * unit, unit};
}

static Tensor drawFloats(RngDistribution distribution, Tensor a, Tensor b,
                         Tensor bits) {
  Extents extents = bits.getExtents();
  Tensor x = widenFloat(a).broadcast(extents);
  Tensor y = widenFloat(b).broadcast(extents);
  auto [u, unit] = getFraction(bits, cast<FloatType>(x.getElementType()));
  if (distribution == RngDistribution::NORMAL) {
    Tensor normal = map<ErfInvOp>(2 * u - (1 - unit)) * std::numbers::sqrt2;
    return (x + y * normal).convert(a.getElementType());
  }
  // This form cannot overflow. Rounding may still leave the interval.
  Tensor mixed = x * (1 - u) + y * u;
  return a.create<ClampOp>(bits.getType().clone(a.getElementType()), a,
                           mixed.convert(a.getElementType()),
                           map<NextAfterOp>(b, a));
}

static Tensor drawIntegers(Tensor a, Tensor b, Tensor bits) {
  Tensor first = a.convert(bits.getElementType());
  Tensor count = b.convert(bits.getElementType()) - first;
  Tensor offset = multiplyHigh(bits, count.broadcast(bits.getExtents()));
  return (offset + first.broadcast(bits.getExtents()))
      .convert(a.getElementType());
}

/// Each run takes the next value of the model's counter as its key.
static LogicalResult decompose(RngOp op) {
  for (Operation *parent = op->getParentOp(); !isa<func::FuncOp>(parent);
       parent = parent->getParentOp())
    if (!isControlFlow(parent))
      return op.emitOpError("is not supported in the body of ")
             << parent->getName();
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Tensor a(builder, op.getA()), b(builder, op.getB());
  auto words = RankedTensorType::get(2, builder.getIntegerType(64, false));
  Tensor key = a.create<RngGetAndUpdateStateOp>(words, uint64_t{1}).takeLast(0);
  RandomState state{key, {key.constant(0), key.constant(0)}};
  Extents extents = getGivenExtents({builder, op.getShape()}, op.getType());
  bool isFloat = isa<FloatType>(a.getElementType());
  Tensor bits = generateBits(RngAlgorithm::PHILOX, state, extents,
                             isFloat && !a.getElementType().isF64() ? 32 : 64);
  replaceOp(op, isFloat ? drawFloats(op.getRngDistribution(), a, b, bits)
                        : drawIntegers(a, b, bits));
  return success();
}

static LogicalResult decompose(StochasticConvertOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Tensor x = widenFloat({builder, op.getOperand()});
  Tensor random(builder, op.getRandom());
  Tensor whole = map<FloorOp>(abs(x));
  double range =
      std::ldexp(1, static_cast<int>(getBitWidth(random.getElementType())));
  Tensor fraction = ((abs(x) - whole) * range).convert(random.getElementType());
  Tensor rounded = select(random < fraction, whole + 1, whole);
  replaceOp(op, select(x < 0, -rounded, rounded));
  return success();
}

namespace {
struct DecomposeRandomPass
    : impl::DecomposeRandomPassBase<DecomposeRandomPass> {
  void runOnOperation() override {
    WalkResult walk = getOperation().walk([](Operation *op) -> WalkResult {
      return TypeSwitch<Operation *, LogicalResult>(op)
          .Case<CustomCallOp, RngBitGeneratorOp, RngOp, StochasticConvertOp>(
              [](auto known) { return decompose(known); })
          .Default(success());
    });
    if (walk.wasInterrupted())
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
