#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"

#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"

#include "mlir-hlo/Dialect/lmhlo/LhloDialect.cpp.inc"

#define GET_OP_CLASSES
#include "mlir-hlo/Dialect/lmhlo/LhloOps.cpp.inc"

namespace mlir::lmhlo {

void LmhloDialect::initialize() {
  addOperations<FusionOp, LibraryCallOp>();
  registerTwinOps();
}

MemRefType getBufferType(RankedTensorType type) {
  if (hlo::hasShape(type))
    type =
        hlo::getTensorType(hlo::getStorageShape(type), type.getElementType());
  return MemRefType::get(type.getShape(), type.getElementType());
}

bool canHold(TypeRange buffers, TypeRange tensors) {
  return llvm::equal(buffers, tensors, [](Type buffer, Type tensor) {
    if (!mhlo::isSupportedTensor(tensor))
      return false;
    auto given = cast<MemRefType>(buffer);
    MemRefType needed = getBufferType(cast<RankedTensorType>(tensor));
    return given.getElementType() == needed.getElementType() &&
           succeeded(verifyCompatibleShape(given, needed));
  });
}

LogicalResult FusionOp::verifyRegions() {
  Block &body = getBody().front();
  if (!canHold(getInputs().getTypes(), body.getArgumentTypes()))
    return emitOpError("needs a body whose arguments match its inputs");
  if (getInPlace() &&
      (!llvm::is_contained({mhlo::FusionKind::Loop, mhlo::FusionKind::Scatter},
                           getKind()) ||
       !llvm::all_of(getOutputs(), [&](Value output) {
         return llvm::is_contained(getInputs(), output);
       })))
    return emitOpError(
        "works in place only as a loop or a scatter into an input");
  if (!isa<mhlo::ReturnOp>(body.back()) ||
      !canHold(getOutputs().getTypes(), body.back().getOperandTypes()))
    return emitOpError("needs a body that returns what its outputs hold");
  return success();
}

LogicalResult LibraryCallOp::verify() {
  return mhlo::verifyInterleaved(*this, llvm::to_vector(getOperandTypes()),
                                 getInterleaved());
}

} // namespace mlir::lmhlo
