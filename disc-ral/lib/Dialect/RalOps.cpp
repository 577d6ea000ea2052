#include "disc-ral/Dialect/RalOps.h"

#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/TypeSwitch.h"

#include "disc-ral/Dialect/RalDialect.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "disc-ral/Dialect/RalAttrs.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "disc-ral/Dialect/RalTypes.cpp.inc"

#define GET_OP_CLASSES
#include "disc-ral/Dialect/RalOps.cpp.inc"

namespace mlir::disc_ral {

void RalDialect::initialize() {
  addAttributes<HostMemoryAttr>();
  addTypes<ContextType>();
  addOperations<
#define GET_OP_LIST
#include "disc-ral/Dialect/RalOps.cpp.inc"
      >();
}

LogicalResult AllocOp::verify() {
  size_t expected = getType().getNumDynamicDims();
  if (getDynamicSizes().size() != expected)
    return emitOpError() << "has " << getDynamicSizes().size()
                         << " sizes, but its type has " << expected
                         << " dynamic extents";
  if (getOutput() && isInHostMemory(getType()))
    return emitOpError("of an output must be in device memory");
  return success();
}

LogicalResult LaunchOp::verify() {
  for (OperandRange extents : {getGrid(), getBlock()})
    if (extents.empty() || extents.size() > 3)
      return emitOpError() << "needs 1 to 3 extents in its grid and its "
                              "block, but has "
                           << extents.size();
  if (getKernel().getRootReference() != kKernelModuleName ||
      getKernel().getNestedReferences().size() != 1)
    return emitOpError() << "must name a kernel in @" << kKernelModuleName;
  for (Type type : getBuffers().getTypes())
    if (isInHostMemory(cast<MemRefType>(type)))
      return emitOpError("cannot take a buffer in host memory");
  if (getInputCount() > getBuffers().size())
    return emitOpError("has more inputs than buffers");
  return success();
}

LogicalResult CallOp::verify() {
  SmallVector<Type> buffers(getOperands().drop_front().getTypes());
  for (Type type : buffers)
    if (!isInHostMemory(cast<MemRefType>(type)))
      return emitOpError("can only take buffers in host memory");
  return mhlo::verifyInterleaved(*this, buffers, getInterleaved());
}

Value getExecutionContext(Operation *op) {
  auto function = dyn_cast<FunctionOpInterface>(op);
  if (!function)
    function = op->getParentOfType<FunctionOpInterface>();
  if (!function || function.isExternal() || function.getNumArguments() == 0)
    return {};
  Value first = function.getArgument(0);
  return isa<ContextType>(first.getType()) ? first : Value();
}

bool isInHostMemory(MemRefType type) {
  return isa_and_present<HostMemoryAttr>(type.getMemorySpace());
}

int64_t getElementBytes(Type element) {
  if (auto complex = dyn_cast<ComplexType>(element))
    return 2 * getElementBytes(complex.getElementType());
  if (auto vector = dyn_cast<VectorType>(element))
    return vector.getNumElements() * getElementBytes(vector.getElementType());
  if (element.isIndex())
    return sizeof(int64_t);
  return static_cast<int64_t>(
      llvm::PowerOf2Ceil(llvm::divideCeil(element.getIntOrFloatBitWidth(), 8)));
}

} // namespace mlir::disc_ral
