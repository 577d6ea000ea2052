#include "HostBuilder.h"

#include "Overflow.h"
#include "disc-ral/Dialect/RalOps.h"
#include "disc/abi/ral.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

namespace mlir::disc_ral {

// Offsets are taken from the C structs as this compiler sees them.
static_assert(sizeof(void *) == HostBuilder::kWordBytes);

void Buffer::getFlatTypes(MemRefType type, SmallVectorImpl<Type> &types) {
  types.push_back(LLVM::LLVMPointerType::get(type.getContext()));
  types.append(1 + type.getNumDynamicDims(),
               IntegerType::get(type.getContext(), 64));
}

SmallVector<Value> Buffer::flatten() const {
  SmallVector<Value> values = {handle, offset};
  values.append(dynamicExtents);
  return values;
}

HostBuilder::HostBuilder(RewriterBase &rewriter, Operation *op,
                         HostModuleState &state)
    : ImplicitLocOpBuilder(op->getLoc(), op, rewriter.getListener()),
      rewriter(rewriter), state(state),
      function(op->getParentOfType<func::FuncOp>()) {}

Value HostBuilder::emitConstant(int64_t value) {
  return LLVM::ConstantOp::create(*this, getI64IntegerAttr(value));
}

Value HostBuilder::emitString(StringRef text) {
  std::string bytes = text.str() + '\0';
  LLVM::GlobalOp global;
  {
    InsertionGuard guard(*this);
    setInsertionPoint(function);
    global = LLVM::GlobalOp::create(
        *this, LLVM::LLVMArrayType::get(getI8Type(), bytes.size()),
        /*isConstant=*/true, LLVM::Linkage::Private,
        "disc.message." + std::to_string(state.messageCount++),
        getStringAttr(bytes));
  }
  return LLVM::AddressOfOp::create(*this, global);
}

Value HostBuilder::emitRngCounterAddress() {
  return emitLoad(getPointerType(), function.getArgument(0),
                  offsetof(disc_ral_context, rng_counter));
}

Value HostBuilder::emitAddress(Value base, size_t byteOffset) {
  if (byteOffset == 0)
    return base;
  return LLVM::GEPOp::create(*this, getPointerType(), getI8Type(), base,
                             LLVM::GEPArg(static_cast<int32_t>(byteOffset)));
}

Value HostBuilder::emitLoad(Type type, Value base, size_t byteOffset) {
  return LLVM::LoadOp::create(*this, type, emitAddress(base, byteOffset));
}

Value HostBuilder::emitStores(Value base, size_t byteOffset, ValueRange words) {
  Value first = emitAddress(base, byteOffset);
  for (auto [index, word] : llvm::enumerate(words))
    LLVM::StoreOp::create(*this, word, emitAddress(first, index * kWordBytes));
  return first;
}

Value HostBuilder::getArgumentArea(size_t bytes) {
  auto type = LLVM::LLVMArrayType::get(getI64Type(), bytes / kWordBytes);
  LLVM::AllocaOp &area = state.argumentAreas[function];
  if (!area) {
    InsertionGuard guard(*this);
    setInsertionPointToStart(&function.front());
    area =
        LLVM::AllocaOp::create(*this, getPointerType(), type, emitConstant(1));
  }
  if (cast<LLVM::LLVMArrayType>(area.getElemType()).getNumElements() <
      type.getNumElements())
    rewriter.modifyOpInPlace(area, [&] { area.setElemType(type); });
  return area;
}

Value HostBuilder::getKernelIndex(StringAttr name) {
  return emitConstant(
      state.kernels.try_emplace(name, state.kernels.size()).first->second);
}

Value HostBuilder::getCallIndex(Attribute call) {
  return emitConstant(
      state.calls.try_emplace(call, state.calls.size()).first->second);
}

void HostBuilder::emitSite(DictionaryAttr site) {
  int64_t index =
      state.sites.try_emplace(site, state.sites.size()).first->second;
  emitStores(function.getArgument(0), offsetof(disc_ral_context, site),
             emitConstant(index));
}

SmallVector<Value> HostBuilder::emitExtents(const Buffer &buffer) {
  ArrayRef<Value> dynamic = buffer.dynamicExtents;
  return llvm::map_to_vector(buffer.type.getShape(), [&](int64_t extent) {
    return ShapedType::isDynamic(extent) ? dynamic.consume_front()
                                         : emitConstant(extent);
  });
}

/// Gives the bytes that `type` has if its dynamic extents are 1.
static int64_t getStaticBytes(MemRefType type) {
  uint64_t bytes = getElementBytes(type.getElementType());
  for (int64_t extent : type.getShape())
    if (ShapedType::isStatic(extent))
      bytes = llvm::SaturatingMultiply<uint64_t>(bytes, extent);
  return static_cast<int64_t>(std::min<uint64_t>(bytes, INT64_MAX));
}

Value HostBuilder::emitAllocatedByteCount(const Buffer &buffer) {
  Value bytes = emitConstant(getStaticBytes(buffer.type));
  for (Value extent : buffer.dynamicExtents)
    bytes = LLVM::MulOp::create(*this, bytes, extent);
  return bytes;
}

Value HostBuilder::emitByteCount(const Buffer &buffer) {
  Value bytes = emitConstant(getStaticBytes(buffer.type));
  for (Value extent : buffer.dynamicExtents)
    bytes =
        CheckedValue::compute<LLVM::SMulWithOverflowOp>(*this, bytes, extent)
            .saturate(*this);
  return bytes;
}

Value HostBuilder::emitCall(size_t field, ValueRange arguments, Type result) {
  Value context = function.getArgument(0);
  Value api =
      emitLoad(getPointerType(), context, offsetof(disc_ral_context, api));
  SmallVector<Value> operands = {emitLoad(getPointerType(), api, field),
                                 context};
  llvm::append_range(operands, arguments);
  auto type = LLVM::LLVMFunctionType::get(
      result ? result : getType<LLVM::LLVMVoidType>(),
      llvm::to_vector(ValueRange(operands).drop_front().getTypes()));
  return LLVM::CallOp::create(*this, type, operands).getResult();
}

Value HostBuilder::emitHasNotFailed() {
  Value failed = emitLoad(getI64Type(), function.getArgument(0),
                          offsetof(disc_ral_context, failed));
  return LLVM::ICmpOp::create(*this, LLVM::ICmpPredicate::eq, failed,
                              emitConstant(0));
}

void HostBuilder::emitReturnUnless(Value condition,
                                   function_ref<void()> emitBeforeReturn) {
  Block *before = getInsertionBlock();
  Block *after = rewriter.splitBlock(before, getInsertionPoint());

  // A caller goes on with these zeros, which is safe since it too can neither
  // reach the device nor read a buffer after a failure.
  Block *exit = createBlock(&function.getBody(), function.getBody().end());
  if (emitBeforeReturn)
    emitBeforeReturn();
  SmallVector<Value> zeros;
  for (Type type : function.getResultTypes())
    zeros.push_back(LLVM::ZeroOp::create(*this, type));
  func::ReturnOp::create(*this, zeros);

  setInsertionPointToEnd(before);
  cf::CondBranchOp::create(*this, condition, after, exit);
  setInsertionPointToStart(after);
}

} // namespace mlir::disc_ral
