// Builds the LLVM dialect ops with which host code speaks to the runtime.

#ifndef DISC_RAL_LIB_TRANSFORMS_HOSTBUILDER_H
#define DISC_RAL_LIB_TRANSFORMS_HOSTBUILDER_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::disc_ral {

/// What a `memref` is to host code.
struct Buffer {
  Buffer(MemRefType type, Value handle, Value offset, ValueRange dynamicExtents)
      : type(type), handle(handle), offset(offset),
        dynamicExtents(dynamicExtents) {}
  /// From the values that `flatten` gives.
  Buffer(MemRefType type, ValueRange values)
      : Buffer(type, values[0], values[1], values.drop_front(2)) {}

  static void getFlatTypes(MemRefType type, SmallVectorImpl<Type> &types);
  SmallVector<Value> flatten() const;

  MemRefType type;
  Value handle;
  /// In bytes.
  Value offset;
  SmallVector<Value> dynamicExtents;
};

/// What the lowering of one module has gathered so far.
struct HostModuleState {
  /// Each launched kernel's name and index.
  llvm::MapVector<StringAttr, int64_t> kernels;
  /// Each entry of `disc_ral.calls`, and its index.
  llvm::MapVector<Attribute, int64_t> calls;
  /// Each entry of `disc_ral.sites`, and its index.
  llvm::MapVector<Attribute, int64_t> sites;
  /// The one stack area of each function, in which calls pass their arrays.
  DenseMap<Operation *, LLVM::AllocaOp> argumentAreas;
  unsigned messageCount = 0;
};

/// Emits code in place of one op.
class HostBuilder : public ImplicitLocOpBuilder {
public:
  /// Every field of the ABI's structs is a pointer or an `int64_t`.
  static constexpr size_t kWordBytes = 8;

  HostBuilder(RewriterBase &rewriter, Operation *op, HostModuleState &state);

  Type getPointerType() { return getType<LLVM::LLVMPointerType>(); }
  Value emitConstant(int64_t value);
  Value emitString(StringRef text);
  Value emitRngCounterAddress();
  Value emitAddress(Value base, size_t byteOffset);
  Value emitLoad(Type type, Value base, size_t byteOffset);
  /// Stores `words` one after another, and gives the address of the first.
  Value emitStores(Value base, size_t byteOffset, ValueRange words);

  /// Gives stack memory that is valid until the next op's code.
  Value getArgumentArea(size_t bytes);
  Value getKernelIndex(StringAttr name);
  Value getCallIndex(Attribute call);
  /// Tells a profile where the next call of RAL comes from.
  void emitSite(DictionaryAttr site);

  SmallVector<Value> emitExtents(const Buffer &buffer);
  /// Gives INT64_MAX if the size overflows.
  Value emitByteCount(const Buffer &buffer);
  /// Is cheaper, for a buffer that exists, whose size therefore fits.
  Value emitAllocatedByteCount(const Buffer &buffer);

  /// Calls the function at `field` of `disc_ral_api`, with the context and
  /// `arguments`. `result` is null for one that returns nothing.
  Value emitCall(size_t field, ValueRange arguments, Type result = {});

  Value emitHasNotFailed();
  /// Unless `condition` holds, runs the code that `emitBeforeReturn` builds and
  /// leaves the function.
  void emitReturnUnless(Value condition,
                        function_ref<void()> emitBeforeReturn = {});

private:
  RewriterBase &rewriter;
  HostModuleState &state;
  func::FuncOp function;
};

} // namespace mlir::disc_ral

#endif // DISC_RAL_LIB_TRANSFORMS_HOSTBUILDER_H
