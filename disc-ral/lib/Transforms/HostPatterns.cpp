#include "HostPatterns.h"

#include "disc-ral/Dialect/RalOps.h"
#include "disc-ral/Dialect/Sites.h"
#include "disc/abi/ral.h"
#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::disc_ral {

/// The values that stand for an op's result, if it has one.
using Lowered = FailureOr<SmallVector<Value>>;

/// Gives the values that stand for each operand of an `Op`.
template <typename Op>
using Operands = typename Op::template GenericAdaptor<ArrayRef<ValueRange>>;

constexpr size_t kWordBytes = HostBuilder::kWordBytes;

static Lowered noResult() { return SmallVector<Value>(); }

static SmallVector<Value> flatten(ArrayRef<ValueRange> scalars) {
  return llvm::map_to_vector(scalars,
                             [](ValueRange scalar) { return scalar.front(); });
}

static Value emitIndex(HostBuilder &b, uint64_t index) {
  return b.emitConstant(static_cast<int64_t>(index));
}

static Value emitMemoryKind(HostBuilder &b, MemRefType type) {
  return b.emitConstant(isInHostMemory(type) ? DISC_RAL_HOST_MEMORY
                                             : DISC_RAL_DEVICE_MEMORY);
}

//===----------------------------------------------------------------------===//
// disc_ral
//===----------------------------------------------------------------------===//

static Lowered lower(HostBuilder &b, RecvInputOp op, Operands<RecvInputOp>) {
  auto type = dyn_cast<MemRefType>(op.getType());
  if (!type)
    return failure();
  Value dims = b.getArgumentArea(type.getRank() * kWordBytes);
  Value handle =
      b.emitCall(offsetof(disc_ral_api, recv_input),
                 {emitIndex(b, op.getIndex()), dims}, b.getPointerType());
  SmallVector<Value> extents;
  for (int64_t dim = 0; dim < type.getRank(); ++dim)
    if (type.isDynamicDim(dim))
      extents.push_back(b.emitLoad(b.getI64Type(), dims, dim * kWordBytes));
  return Buffer(type, handle, b.emitConstant(0), extents).flatten();
}

static Lowered receiveStatic(HostBuilder &b, size_t field, uint64_t index,
                             MemRefType type) {
  Value handle = b.emitCall(field, emitIndex(b, index), b.getPointerType());
  return Buffer(type, handle, b.emitConstant(0), {}).flatten();
}

static Lowered lower(HostBuilder &b, RecvWeightOp op, Operands<RecvWeightOp>) {
  return receiveStatic(b, offsetof(disc_ral_api, recv_weight), op.getIndex(),
                       op.getType());
}

static Lowered lower(HostBuilder &b, RecvConstantOp op,
                     Operands<RecvConstantOp>) {
  return receiveStatic(b, offsetof(disc_ral_api, recv_constant), op.getIndex(),
                       op.getType());
}

static Lowered lower(HostBuilder &b, SendOutputOp op,
                     Operands<SendOutputOp> operands) {
  auto type = dyn_cast<MemRefType>(op.getValue().getType());
  if (!type || isInHostMemory(type))
    return failure();
  Buffer buffer(type, operands.getValue());
  Value dims = b.emitStores(b.getArgumentArea(type.getRank() * kWordBytes), 0,
                            b.emitExtents(buffer));
  b.emitCall(offsetof(disc_ral_api, send_output),
             {emitIndex(b, op.getIndex()), buffer.handle, buffer.offset,
              b.emitByteCount(buffer), dims});
  return noResult();
}

static Lowered lower(HostBuilder &b, AllocOp op, Operands<AllocOp> operands) {
  Buffer buffer(op.getType(), /*handle=*/nullptr, b.emitConstant(0),
                flatten(operands.getDynamicSizes()));
  IntegerAttr output = op.getOutputAttr();
  buffer.handle =
      b.emitCall(offsetof(disc_ral_api, alloc),
                 {b.emitByteCount(buffer), emitMemoryKind(b, buffer.type),
                  b.emitConstant(output ? output.getInt() : -1)},
                 b.getPointerType());
  return buffer.flatten();
}

static Lowered lower(HostBuilder &b, DeallocOp op,
                     Operands<DeallocOp> operands) {
  Buffer buffer(op.getBuffer().getType(), operands.getBuffer());
  b.emitCall(offsetof(disc_ral_api, dealloc), buffer.handle);
  return noResult();
}

static Lowered lower(HostBuilder &b, CopyOp op, Operands<CopyOp> operands) {
  Buffer from(op.getSource().getType(), operands.getSource());
  Buffer to(op.getTarget().getType(), operands.getTarget());
  Value area = b.getArgumentArea(2 * sizeof(disc_ral_buffer));
  b.emitCall(
      offsetof(disc_ral_api, copy),
      {b.emitStores(area, 0, {to.handle, to.offset}),
       emitMemoryKind(b, to.type),
       b.emitStores(area, sizeof(disc_ral_buffer), {from.handle, from.offset}),
       emitMemoryKind(b, from.type), b.emitByteCount(from)});
  return noResult();
}

/// The argument area holds a `disc_ral_launch` and the arrays that it points
/// to.
static Lowered lower(HostBuilder &b, LaunchOp op, Operands<LaunchOp> operands) {
  std::optional<uint64_t> inputCount = op.getInputCount();
  SmallVector<Value> buffers, sizes;
  for (auto [type, values] :
       llvm::zip(op.getBuffers().getTypes(), operands.getBuffers())) {
    Buffer buffer(cast<MemRefType>(type), values);
    buffers.append({buffer.handle, buffer.offset});
    if (inputCount)
      sizes.push_back(b.emitAllocatedByteCount(buffer));
  }
  SmallVector<Value> scalars = flatten(operands.getScalars());
  size_t buffersAt = sizeof(disc_ral_launch);
  size_t scalarsAt = buffersAt + buffers.size() * kWordBytes;
  size_t sizesAt = scalarsAt + scalars.size() * kWordBytes;
  Value area = b.getArgumentArea(sizesAt + sizes.size() * kWordBytes);

  Value one = b.emitConstant(1);
  auto padExtents = [&](ArrayRef<ValueRange> given) {
    SmallVector<Value> extents = flatten(given);
    extents.resize(3, one);
    return extents;
  };
  auto setField = [&](size_t field, ValueRange words) {
    b.emitStores(area, field, words);
  };
  using Launch = disc_ral_launch;
  setField(offsetof(Launch, kernel),
           b.getKernelIndex(op.getKernel().getLeafReference()));
  setField(offsetof(Launch, grid), padExtents(operands.getGrid()));
  setField(offsetof(Launch, block), padExtents(operands.getBlock()));
  setField(offsetof(Launch, scratch_bytes), operands.getScratchBytes());
  setField(offsetof(Launch, buffer_count),
           emitIndex(b, op.getBuffers().size()));
  setField(offsetof(Launch, buffers), b.emitStores(area, buffersAt, buffers));
  setField(offsetof(Launch, scalar_count), emitIndex(b, scalars.size()));
  setField(offsetof(Launch, scalars), b.emitStores(area, scalarsAt, scalars));
  setField(offsetof(Launch, buffer_bytes),
           inputCount ? b.emitStores(area, sizesAt, sizes) : b.emitConstant(0));
  setField(offsetof(Launch, input_count), emitIndex(b, inputCount.value_or(0)));
  if (auto site = op->getAttrOfType<DictionaryAttr>(kSiteAttrName))
    b.emitSite(site);
  b.emitCall(offsetof(disc_ral_api, launch), area);
  return noResult();
}

/// The tensor that a library sees in `buffer`.
static RankedTensorType getSeenType(MemRefType buffer, bool isInterleaved) {
  if (!isInterleaved)
    return RankedTensorType::get(buffer.getShape(), buffer.getElementType());
  return RankedTensorType::get(buffer.getShape().drop_back(),
                               ComplexType::get(buffer.getElementType()));
}

static Lowered lower(HostBuilder &b, CallOp op, Operands<CallOp> operands) {
  SmallVector<Type> types;
  SmallVector<Value> buffers, dims;
  for (auto [type, values] : llvm::drop_begin(
           llvm::zip(op.getOperandTypes(), operands.getOperands()))) {
    Buffer buffer(cast<MemRefType>(type), values);
    RankedTensorType seen = getSeenType(
        buffer.type, llvm::is_contained(op.getInterleaved(), types.size()));
    types.push_back(seen);
    buffers.append({buffer.handle, buffer.offset});
    llvm::append_range(
        dims, ArrayRef(b.emitExtents(buffer)).take_front(seen.getRank()));
  }
  size_t inputCount = op.getInputs().size();
  Type signature = b.getFunctionType(ArrayRef(types).take_front(inputCount),
                                     ArrayRef(types).drop_front(inputCount));
  b.emitSite(Site{op.getLoc()}.getAttribute());
  Value area = b.getArgumentArea((buffers.size() + dims.size()) * kWordBytes);
  b.emitCall(offsetof(disc_ral_api, call),
             {b.getCallIndex(
                  b.getArrayAttr({op.getCallee(), TypeAttr::get(signature)})),
              b.emitStores(area, 0, buffers),
              b.emitStores(area, buffers.size() * kWordBytes, dims)});
  return noResult();
}

static Lowered lower(HostBuilder &b, CheckOp op, Operands<CheckOp> operands) {
  b.emitReturnUnless(operands.getCondition().front(), [&] {
    SmallVector<Value> values = flatten(operands.getValues());
    Value area = b.getArgumentArea(values.size() * kWordBytes);
    b.emitCall(offsetof(disc_ral_api, fail),
               {b.emitString(op.getMessage()), emitIndex(b, values.size()),
                b.emitStores(area, 0, values)});
  });
  return noResult();
}

static Lowered lower(HostBuilder &b, ReturnIfFailedOp,
                     Operands<ReturnIfFailedOp>) {
  b.emitReturnUnless(b.emitHasNotFailed());
  return noResult();
}

//===----------------------------------------------------------------------===//
// memref
//===----------------------------------------------------------------------===//

static Lowered lower(HostBuilder &b, memref::ViewOp op,
                     Operands<memref::ViewOp> operands) {
  Buffer source(op.getSource().getType(), operands.getSource());
  Value offset =
      LLVM::AddOp::create(b, source.offset, operands.getByteShift().front());
  return Buffer(op.getType(), source.handle, offset,
                flatten(operands.getSizes()))
      .flatten();
}

static Lowered lower(HostBuilder &b, memref::CastOp op,
                     Operands<memref::CastOp> operands) {
  Buffer source(cast<MemRefType>(op.getSource().getType()),
                operands.getSource());
  Buffer result(cast<MemRefType>(op.getType()), source.handle, source.offset,
                {});
  for (auto [dim, extent] : llvm::enumerate(b.emitExtents(source)))
    if (result.type.isDynamicDim(dim))
      result.dynamicExtents.push_back(extent);
  return result.flatten();
}

static Lowered lower(HostBuilder &, memref::ReinterpretCastOp op,
                     Operands<memref::ReinterpretCastOp> operands) {
  if (op.getStaticSizes() != op.getType().getShape() ||
      !op.getType().getLayout().isIdentity())
    return failure();
  Buffer source(cast<MemRefType>(op.getSource().getType()),
                operands.getSource());
  return Buffer(op.getType(), source.handle, source.offset,
                flatten(operands.getSizes()))
      .flatten();
}

static Lowered lower(HostBuilder &, memref::MemorySpaceCastOp,
                     Operands<memref::MemorySpaceCastOp> operands) {
  return llvm::to_vector_of<Value>(operands.getSource());
}

static Lowered lower(HostBuilder &b, memref::DimOp op,
                     Operands<memref::DimOp> operands) {
  Buffer source(cast<MemRefType>(op.getSource().getType()),
                operands.getSource());
  std::optional<int64_t> dim = op.getConstantIndex();
  if (!dim || *dim < 0 || *dim >= source.type.getRank())
    return failure();
  return SmallVector<Value>{b.emitExtents(source)[*dim]};
}

static Lowered lower(HostBuilder &b, memref::LoadOp op,
                     Operands<memref::LoadOp> operands) {
  Buffer buffer(op.getMemRefType(), operands.getMemref());
  Type element = op.getType();
  if (!isInHostMemory(buffer.type) || !element.isIntOrIndexOrFloat())
    return failure();
  // After a failure the handle is null, or the buffer was never written.
  b.emitReturnUnless(b.emitHasNotFailed());

  Value position = b.emitConstant(0);
  for (auto [extent, index] :
       llvm::zip(b.emitExtents(buffer), flatten(operands.getIndices())))
    position =
        LLVM::AddOp::create(b, LLVM::MulOp::create(b, position, extent), index);
  Type stored = b.getIntegerType(8 * getElementBytes(element));
  Value start = LLVM::GEPOp::create(b, b.getPointerType(), b.getI8Type(),
                                    buffer.handle, buffer.offset);
  Value address =
      LLVM::GEPOp::create(b, b.getPointerType(), stored, start, position);
  if (element.isFloat() && LLVM::isCompatibleType(element))
    stored = element;
  Value value = LLVM::LoadOp::create(b, stored, address);
  if (!element.isIndex() &&
      element.getIntOrFloatBitWidth() < stored.getIntOrFloatBitWidth())
    value = LLVM::TruncOp::create(
        b, b.getIntegerType(element.getIntOrFloatBitWidth()), value);
  return SmallVector<Value>{value};
}

//===----------------------------------------------------------------------===//
// mhlo
//===----------------------------------------------------------------------===//

static Lowered lower(HostBuilder &b, mhlo::AdvanceRngOp op,
                     Operands<mhlo::AdvanceRngOp>) {
  Value delta = emitIndex(b, op.getDelta());
  return SmallVector<Value>{LLVM::AtomicRMWOp::create(
      b, LLVM::AtomicBinOp::add, b.emitRngCounterAddress(), delta,
      LLVM::AtomicOrdering::monotonic)};
}

namespace {

/// Applies the overload of `lower` for `Op`.
template <typename Op>
class HostPattern : public OpConversionPattern<Op> {
public:
  HostPattern(const TypeConverter &converter, MLIRContext *context,
              HostModuleState &state)
      : OpConversionPattern<Op>(converter, context), state(state) {}

  LogicalResult
  matchAndRewrite(Op op, Operands<Op> operands,
                  ConversionPatternRewriter &rewriter) const override {
    SmallVector<Type> resultTypes;
    if (failed(this->getTypeConverter()->convertTypes(op->getResultTypes(),
                                                      resultTypes)))
      return rewriter.notifyMatchFailure(op, "the result is not contiguous");
    HostBuilder builder(rewriter, op, state);
    Lowered lowered = lower(builder, op, operands);
    if (failed(lowered))
      return rewriter.notifyMatchFailure(op, "host code cannot use this type");
    if (lowered->empty())
      rewriter.eraseOp(op);
    else
      rewriter.replaceOpWithMultiple(op, {std::move(*lowered)});
    return success();
  }

private:
  HostModuleState &state;
};

} // namespace

void populateHostPatterns(const TypeConverter &converter,
                          HostModuleState &state, RewritePatternSet &patterns) {
  patterns
      .add<HostPattern<RecvInputOp>, HostPattern<RecvWeightOp>,
           HostPattern<RecvConstantOp>, HostPattern<SendOutputOp>,
           HostPattern<AllocOp>, HostPattern<DeallocOp>, HostPattern<CopyOp>,
           HostPattern<LaunchOp>, HostPattern<CallOp>, HostPattern<CheckOp>,
           HostPattern<ReturnIfFailedOp>, HostPattern<memref::ViewOp>,
           HostPattern<memref::CastOp>, HostPattern<memref::MemorySpaceCastOp>,
           HostPattern<memref::ReinterpretCastOp>, HostPattern<memref::DimOp>,
           HostPattern<memref::LoadOp>, HostPattern<mhlo::AdvanceRngOp>>(
          converter, patterns.getContext(), state);
}

} // namespace mlir::disc_ral
