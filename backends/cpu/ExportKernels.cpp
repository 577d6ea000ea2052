#include "Passes.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::disc::cpu {

#define GEN_PASS_DEF_EXPORTKERNELSPASS
#include "Passes.h.inc"

static Value loadEntry(ImplicitLocOpBuilder &builder, Value table, Type type,
                       size_t position) {
  Value address = LLVM::GEPOp::create(
      builder, table.getType(), type, table,
      ArrayRef<LLVM::GEPArg>{static_cast<int32_t>(position)});
  return LLVM::LoadOp::create(builder, type, address);
}

/// A kernel reads only the address from the descriptor of a buffer.
static Value wrapPointer(ImplicitLocOpBuilder &builder, Value pointer,
                         Type memref) {
  Location location = builder.getLoc();
  auto descriptor = MemRefDescriptor::poison(
      builder, location,
      LLVMTypeConverter(builder.getContext()).convertType(memref));
  descriptor.setAlignedPtr(builder, location, pointer);
  descriptor.setConstantOffset(builder, location, 0);
  return UnrealizedConversionCastOp::create(builder, memref, Value(descriptor))
      .getResult(0);
}

static void exportKernel(func::FuncOp kernel) {
  ImplicitLocOpBuilder builder(kernel.getLoc(), kernel);
  Type pointer = builder.getType<LLVM::LLVMPointerType>();
  Type index = builder.getIndexType();
  auto entry = func::FuncOp::create(
      builder, kernel.getName(),
      builder.getFunctionType({pointer, pointer, index, index, pointer}, {}));
  kernel.setName((entry.getName() + ".body").str());
  kernel.setPrivate();
  kernel->setAttr("llvm.linkage",
                  builder.getAttr<LLVM::LinkageAttr>(LLVM::Linkage::Internal));

  // A kernel takes buffers, the scratch buffer, scalars, and then its range.
  builder.setInsertionPointToStart(entry.addEntryBlock());
  ArrayRef<Type> types = kernel.getArgumentTypes().drop_back(2);
  ArrayRef<Type> buffers = types.take_while(llvm::IsaPred<MemRefType>);
  SmallVector<Value> arguments;
  for (auto [position, type] : llvm::enumerate(buffers)) {
    kernel.setArgAttr(position, LLVM::LLVMDialect::getNoAliasAttrName(),
                      builder.getUnitAttr());
    Value address =
        position + 1 == buffers.size()
            ? entry.getArgument(4)
            : loadEntry(builder, entry.getArgument(0), pointer, position);
    arguments.push_back(wrapPointer(builder, address, type));
  }
  for (size_t position : llvm::seq(types.size() - buffers.size()))
    arguments.push_back(
        arith::IndexCastOp::create(builder, index,
                                   loadEntry(builder, entry.getArgument(1),
                                             builder.getI64Type(), position)));
  arguments.append({entry.getArgument(2), entry.getArgument(3)});
  func::CallOp::create(builder, kernel, arguments);
  func::ReturnOp::create(builder);
}

static bool hasKernelSignature(func::FuncOp function) {
  ArrayRef<Type> types = function.getArgumentTypes();
  ArrayRef<Type> scalars = types.drop_while(llvm::IsaPred<MemRefType>);
  return scalars.size() >= 2 && scalars.size() < types.size() &&
         llvm::all_of(scalars, llvm::IsaPred<IndexType>) &&
         function.getNumResults() == 0;
}

namespace {
struct ExportKernelsPass : impl::ExportKernelsPassBase<ExportKernelsPass> {
  void runOnOperation() override {
    for (func::FuncOp kernel : getOperation().getOps<func::FuncOp>()) {
      if (!kernel.isPublic())
        continue;
      if (!hasKernelSignature(kernel)) {
        kernel.emitOpError(
            "is public, but does not take buffers and then a range");
        return signalPassFailure();
      }
      exportKernel(kernel);
    }
  }
};
} // namespace

} // namespace mlir::disc::cpu
