#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"

#include "Overlap.h"
#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir/Interfaces/FoldInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"

#include "mlir-hlo/Dialect/lmhlo/LhloDialect.cpp.inc"
#include "mlir-hlo/Dialect/lmhlo/LhloInterfaces.cpp.inc"

#define GET_OP_CLASSES
#include "mlir-hlo/Dialect/lmhlo/LhloOps.cpp.inc"

namespace mlir::lmhlo {

namespace {
struct InlinerInterface : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const final {
    return true;
  }
};

/// Keeps the constants of a body inside it.
struct FoldInterface : DialectFoldInterface {
  using DialectFoldInterface::DialectFoldInterface;
  bool shouldMaterializeInto(Region *) const final { return true; }
};
} // namespace

void LmhloDialect::initialize() {
  addOperations<FusionOp, LibraryCallOp, TerminatorOp>();
  addInterfaces<InlinerInterface, FoldInterface>();
  registerTwinOps();
}

MemRefType getBufferType(RankedTensorType type) {
  if (hlo::hasShape(type))
    type =
        hlo::getTensorType(hlo::getStorageShape(type), type.getElementType());
  return MemRefType::get(type.getShape(), type.getElementType());
}

RankedTensorType getPlainTensorType(Type buffer) {
  auto type = cast<MemRefType>(buffer);
  return RankedTensorType::get(type.getShape(), type.getElementType());
}

bool canHold(TypeRange buffers, TypeRange tensors) {
  return llvm::equal(buffers, tensors, [](Type buffer, Type tensor) {
    auto ranked = dyn_cast<RankedTensorType>(tensor);
    if (!ranked || !MemRefType::isValidElementType(ranked.getElementType()))
      return false;
    auto given = cast<MemRefType>(buffer);
    MemRefType needed = getBufferType(ranked);
    return given.getElementType() == needed.getElementType() &&
           succeeded(verifyCompatibleShape(given, needed));
  });
}

LogicalResult LibraryCallOp::verify() {
  if (failed(verifyNoOverlap(*this, getInputs(), getOutputs())))
    return failure();
  return mhlo::verifyInterleaved(*this, llvm::to_vector(getOperandTypes()),
                                 getInterleaved());
}

} // namespace mlir::lmhlo
