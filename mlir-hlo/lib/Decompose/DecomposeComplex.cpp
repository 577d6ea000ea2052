// Ops are rewritten in order, and each complex value that one gives is replaced
// by an `mhlo.complex` of its parts. Its users read the parts from there, so at
// the end those ops are dead.

#include "Complex.h"
#include "mlir-hlo/Decompose/Passes.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/TypeSwitch.h"

#include <complex>

namespace mlir::hlo {

#define GEN_PASS_DEF_DECOMPOSECOMPLEXPASS
#include "mlir-hlo/Decompose/Passes.h.inc"

using namespace mhlo;

static bool isComplex(Type type) {
  return isSupportedTensor(type) &&
         isa<ComplexType>(getElementTypeOrSelf(type));
}

static RankedTensorType getTypeOfPart(Type type) {
  return cast<RankedTensorType>(type).clone(
      getPartType(getElementTypeOrSelf(type)));
}

/// A real value has an imaginary part of zero.
static Complex split(ImplicitLocOpBuilder &builder, Value value) {
  if (!isComplex(value.getType()))
    return {{builder, value}, Tensor(builder, value).constant(0)};
  auto parts = value.getDefiningOp<ComplexOp>();
  Type type = getTypeOfPart(value.getType());
  return {Tensor(builder, parts.getLhs()).withType(type),
          Tensor(builder, parts.getRhs()).withType(type)};
}

/// Gives a value of `type`. If that is real, it is the real part.
static Tensor join(Complex z, Type type) {
  Tensor re = z.re.withType(getTypeOfPart(type));
  if (!isComplex(type))
    return re;
  return re.create<ComplexOp>(type, re, z.im.withType(re.getType()));
}

//===----------------------------------------------------------------------===//
// Interleaved parts
//===----------------------------------------------------------------------===//

static RankedTensorType getInterleavedType(Type type) {
  RankedTensorType part = getTypeOfPart(type);
  SmallVector<int64_t> sizes(part.getShape());
  sizes.push_back(2);
  return RankedTensorType::get(sizes, part.getElementType());
}

static Tensor interleave(Complex z) {
  SmallVector<Value> parts = {z.re.repeatLast(1), z.im.repeatLast(1)};
  return z.re.create<ConcatenateOp>(getInterleavedType(z.re.getType()),
                                    ValueRange(parts),
                                    uint64_t(z.re.getRank()));
}

static Complex deinterleave(Tensor x) { return {x.takeLast(0), x.takeLast(1)}; }

/// Gives `value` the interleaved type, and its users the parts.
static void interleaveInPlace(ImplicitLocOpBuilder &builder, Value value) {
  SmallVector<OpOperand *> uses(llvm::make_pointer_range(value.getUses()));
  Type type = value.getType();
  value.setType(getInterleavedType(type));
  Value joined = join(deinterleave({builder, value}), type);
  for (OpOperand *use : uses)
    use->set(joined);
}

static void interleaveArgument(BlockArgument argument) {
  auto builder = ImplicitLocOpBuilder::atBlockBegin(argument.getLoc(),
                                                    argument.getOwner());
  interleaveInPlace(builder, argument);
}

static void interleaveResults(func::ReturnOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  for (OpOperand &result : op->getOpOperands())
    if (isComplex(result.get().getType()))
      result.set(interleave(split(builder, result.get())));
}

/// A library sees complex numbers as they lie in memory.
static void interleaveBuffers(LibraryCallOp call) {
  ImplicitLocOpBuilder builder(call.getLoc(), call);
  SmallVector<int64_t> positions(call.getInterleaved());
  for (OpOperand &input : call.getInputsMutable()) {
    if (!isComplex(input.get().getType()))
      continue;
    input.set(interleave(split(builder, input.get())));
    positions.push_back(input.getOperandNumber());
  }
  builder.setInsertionPointAfter(call);
  for (OpResult result : call.getResults()) {
    if (!isComplex(result.getType()))
      continue;
    interleaveInPlace(builder, result);
    positions.push_back(std::ssize(call.getInputs()) +
                        result.getResultNumber());
  }
  call.setInterleaved(positions);
}

//===----------------------------------------------------------------------===//
// Ops with one result
//===----------------------------------------------------------------------===//

static bool isSum(Region &body) {
  Operation &first = body.front().front();
  return isa<AddOp>(first) && llvm::hasNItems(body.front(), 2) &&
         llvm::all_of(first.getOperands(), llvm::IsaPred<BlockArgument>);
}

/// Whether each part of the result is the same op on that part of the operands.
/// A scatter that overwrites is not: its two halves could pick different
/// updates.
static bool isPartwise(Operation *op) {
  if (isa<DynamicReduceWindowOp, ReduceOp, ReduceWindowOp, ScatterOp>(op))
    return op->getNumResults() == 1 && isSum(op->getRegion(0));
  return isa<AddOp, BroadcastInDimOp, ConcatenateOp, CopyOp,
             DynamicBroadcastInDimOp, DynamicGatherOp, DynamicPadOp,
             DynamicReshapeOp, DynamicSliceOp, DynamicUpdateSliceOp, GatherOp,
             NegOp, PadOp, RealDynamicSliceOp, ReshapeOp, ReverseOp, SelectOp,
             ShapeCastOp, SliceOp, SubtractOp, TransposeOp>(op);
}

/// Repeats `op` in real types, on `operands`.
static Tensor cloneAsReal(ImplicitLocOpBuilder &builder, Operation *op,
                          ValueRange operands) {
  Operation *clone = builder.clone(*op);
  clone->setOperands(operands);
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [](ComplexType type) -> Type { return type.getElementType(); });
  replacer.recursivelyReplaceElementsIn(clone, /*replaceAttrs=*/false,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  return {builder, clone->getResult(0)};
}

static Tensor cloneForPart(ImplicitLocOpBuilder &builder, Operation *op,
                           Tensor Complex::*part) {
  auto operands = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
    return isComplex(operand.getType()) ? Value(split(builder, operand).*part)
                                        : operand;
  });
  return cloneAsReal(builder, op, operands);
}

static Complex splitConstant(ImplicitLocOpBuilder &builder,
                             DenseElementsAttr value) {
  SmallVector<APFloat> re, im;
  for (std::complex<APFloat> element :
       value.getValues<std::complex<APFloat>>()) {
    re.push_back(element.real());
    im.push_back(element.imag());
    if (value.isSplat())
      break;
  }
  RankedTensorType type = getTypeOfPart(value.getType());
  return {{builder, DenseElementsAttr::get(type, re)},
          {builder, DenseElementsAttr::get(type, im)}};
}

static Complex contract(ImplicitLocOpBuilder &builder, Operation *op) {
  auto dot = [&](Value lhs, Value rhs) {
    SmallVector<Value> operands = {lhs, rhs};
    llvm::append_range(operands, op->getOperands().drop_front(2));
    return cloneAsReal(builder, op, operands);
  };
  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  Complex z = split(builder, lhs), w = split(builder, rhs);
  if (!isComplex(lhs.getType()))
    return {dot(z.re, w.re), dot(z.re, w.im)};
  if (!isComplex(rhs.getType()))
    return {dot(z.re, w.re), dot(z.im, w.re)};
  return {dot(z.re, w.re) - dot(z.im, w.im), dot(z.re, w.im) + dot(z.im, w.re)};
}

static Complex reinterpret(Complex z, Type type) {
  if (z.re.getElementType() == getTypeOfPart(type).getElementType())
    return z;
  return deinterleave(
      z.re.create<BitcastConvertOp>(getInterleavedType(type), interleave(z)));
}

/// The operands of an elementwise op, with the scalar bounds of a clamp spread.
static SmallVector<Complex> splitOperands(ImplicitLocOpBuilder &builder,
                                          Operation *op) {
  SmallVector<Complex> in;
  for (Value operand : op->getOperands())
    in.push_back(split(builder, operand));
  if (isa<ClampOp>(op))
    for (Complex &z : in)
      if (z.re.getRank() == 0)
        z = {z.re.broadcast(in[1].re.getExtents()),
             z.im.broadcast(in[1].re.getExtents())};
  return in;
}

static std::optional<Tensor> rewriteElementwise(ImplicitLocOpBuilder &builder,
                                                Operation *op) {
  Type type = op->getResult(0).getType();
  SmallVector<Complex> in = splitOperands(builder, op);
  if (std::optional<Complex> result = computeComplex(op, in))
    return join(*result, type);
  return TypeSwitch<Operation *, std::optional<Tensor>>(op)
      .Case([&](RealOp) { return in[0].re; })
      .Case([&](ImagOp) { return in[0].im; })
      .Case([&](AbsOp) { return abs(in[0]); })
      .Case([&](CompareOp relation) {
        return compare(relation.getComparisonDirection(), in[0], in[1]);
      })
      .Case([&](ConvertOp) { return join(in[0], type); })
      .Case([&](BitcastConvertOp) {
        return join(reinterpret(in[0], type), type);
      })
      .Default(std::nullopt);
}

static std::optional<Tensor> rewrite(ImplicitLocOpBuilder &builder,
                                     Operation *op) {
  Type type = op->getResult(0).getType();
  DenseElementsAttr constant;
  if (matchPattern(op, m_Constant(&constant)))
    return join(splitConstant(builder, constant), type);
  if (isPartwise(op))
    return join({cloneForPart(builder, op, &Complex::re),
                 cloneForPart(builder, op, &Complex::im)},
                type);
  if (isa<DynamicIotaOp, GetDimensionSizeOp, IotaOp>(op))
    return join(split(builder, cloneForPart(builder, op, &Complex::re)), type);
  if (isa<ConvolutionOp, DotGeneralOp, DynamicConvOp>(op))
    return join(contract(builder, op), type);
  return isElementwise(op) ? rewriteElementwise(builder, op) : std::nullopt;
}

//===----------------------------------------------------------------------===//
// Ops with regions, and their terminators
//===----------------------------------------------------------------------===//

static void splitArguments(Block &block) {
  for (BlockArgument whole : llvm::to_vector(block.getArguments())) {
    if (!isComplex(whole.getType()))
      continue;
    auto builder = ImplicitLocOpBuilder::atBlockBegin(whole.getLoc(), &block);
    auto insert = [&] {
      return Tensor(builder,
                    block.insertArgument(whole.getArgNumber(),
                                         getTypeOfPart(whole.getType()),
                                         whole.getLoc()));
    };
    whole.replaceAllUsesWith(join({insert(), insert()}, whole.getType()));
    block.eraseArgument(whole.getArgNumber());
  }
}

/// A comparator takes the left and the right element of each input in turn. So
/// where `op` has a complex input, the two middle ones of its four parts swap.
static void pairParts(SortOp op, Block &comparator) {
  unsigned first = 0;
  for (Type type : op.getOperandTypes()) {
    if (isComplex(type)) {
      Value leftImag = comparator.getArgument(first + 1);
      leftImag.replaceAllUsesWith(comparator.insertArgument(
          first + 3, leftImag.getType(), leftImag.getLoc()));
      comparator.eraseArgument(first + 1);
    }
    first += isComplex(type) ? 4 : 2;
  }
}

/// Replaces `op` by one that has two parts in the place of each complex value.
static Operation *passBothParts(ImplicitLocOpBuilder &builder, Operation *op) {
  OperationState state(op->getLoc(), op->getName());
  state.addAttributes(op->getAttrDictionary().getValue());
  for (Value operand : op->getOperands()) {
    if (isComplex(operand.getType())) {
      Complex z = split(builder, operand);
      state.addOperands({Value(z.re), Value(z.im)});
    } else {
      state.addOperands(operand);
    }
  }
  for (Type type : op->getResultTypes())
    if (isComplex(type))
      state.types.append(2, getTypeOfPart(type));
    else
      state.addTypes(type);
  for (Region &region : op->getRegions()) {
    llvm::for_each(region, splitArguments);
    if (auto sort = dyn_cast<SortOp>(op))
      pairParts(sort, region.front());
    state.addRegion()->takeBody(region);
  }

  Operation *expanded = builder.create(state);
  auto result = expanded->result_begin();
  auto next = [&] { return Tensor(builder, *result++); };
  replaceOp(op, llvm::map_to_vector(op->getResultTypes(), [&](Type type) {
              return isComplex(type) ? join({next(), next()}, type) : next();
            }));
  return expanded;
}

static bool needsRewriting(Operation *op) {
  return !isa<ComplexOp>(op) &&
         (isa<ImagOp, RealOp>(op) ||
          llvm::any_of(op->getOperandTypes(), isComplex) ||
          llvm::any_of(op->getResultTypes(), isComplex));
}

static LogicalResult decompose(Region &region);

static LogicalResult decompose(Operation *op) {
  if (needsRewriting(op)) {
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    if (auto results = dyn_cast<func::ReturnOp>(op)) {
      interleaveResults(results);
    } else if (auto call = dyn_cast<LibraryCallOp>(op)) {
      interleaveBuffers(call);
    } else if (auto result = op->getNumResults() == 1 ? rewrite(builder, op)
                                                      : std::nullopt) {
      replaceOp(op, *result);
      return success();
    } else if (op->getNumRegions() > 0 || isa<ReturnOp>(op)) {
      op = passBothParts(builder, op);
    } else {
      return op->emitOpError("is not supported on complex numbers");
    }
  }
  return success(llvm::all_of(op->getRegions(), [](Region &region) {
    return succeeded(decompose(region));
  }));
}

static LogicalResult decompose(Region &region) {
  for (Operation &op : llvm::make_early_inc_range(region.getOps()))
    if (failed(decompose(&op)))
      return failure();
  return success();
}

namespace {
struct DecomposeComplexPass
    : impl::DecomposeComplexPassBase<DecomposeComplexPass> {
  void runOnOperation() override {
    func::FuncOp function = getOperation();
    // The shape analysis refuses any other.
    if (!function.getBody().hasOneBlock())
      return;
    Block &body = function.front();
    for (BlockArgument argument : body.getArguments())
      if (isComplex(argument.getType()))
        interleaveArgument(argument);
    if (failed(decompose(function.getBody())))
      return signalPassFailure();
    function.walk([](ComplexOp op) { op.erase(); });
    auto results =
        llvm::map_to_vector(function.getResultTypes(), [](Type type) {
          return isComplex(type) ? getInterleavedType(type) : type;
        });
    function.setType(
        FunctionType::get(&getContext(), body.getArgumentTypes(), results));
  }
};
} // namespace

} // namespace mlir::hlo
