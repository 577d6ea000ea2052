// The ops of the `mhlo` dialect.

#ifndef MLIR_HLO_DIALECT_MHLO_HLOOPS_H
#define MLIR_HLO_DIALECT_MHLO_HLOOPS_H

#include "mlir-hlo/Dialect/mhlo/HloAttrs.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::mhlo {

class ShapeContext;

bool isSupportedFloat(Type type);
/// False for i1, which is the boolean type.
bool isSupportedInteger(Type type);
bool isSupportedComplex(Type type);
bool isSupportedTensor(Type type);
/// Gives an unranked tensor type rank 0, and leaves any other type as it is.
Type withSomeRank(Type type);
/// Whether an operand or a result is unranked. Only the verifier can apply the
/// shape rule of such an op.
bool hasUnrankedTensors(Operation *op);
/// The type of `operand` with no layout.
Type getElementwiseType(Value operand);
/// What `!mhlo.token` stands for.
RankedTensorType getTokenType(MLIRContext *context);

/// The type of the parts of a complex `element`. Any other is its own.
Type getPartType(Type element);
/// The bits of an element, which may be complex.
unsigned getBitWidth(Type element);

/// Checks that the tensors or buffers of a library call at `positions` can hold
/// the parts of complex numbers.
LogicalResult verifyInterleaved(Operation *call, TypeRange types,
                                ArrayRef<int64_t> positions);

/// Applies the shape rule of `op` to what its types say.
LogicalResult verifyShapeRule(Operation *op);
/// The rule of an op whose operands all have the shape of its result.
LogicalResult applyElementwiseRule(Operation *op, ShapeContext &context,
                                   StringRef label);
/// The rule of one whose operands have its element type too.
LogicalResult applySameTypeRule(Operation *op, ShapeContext &context,
                                StringRef label);

/// Each result element depends only on the operand elements at the same index.
template <typename ConcreteOp>
class ElementwiseTrait
    : public OpTrait::TraitBase<ConcreteOp, ElementwiseTrait> {};

inline bool isElementwise(Operation *op) {
  return op->hasTrait<ElementwiseTrait>();
}

} // namespace mlir::mhlo

#include "mlir-hlo/Dialect/mhlo/HloInterfaces.h.inc"

#define GET_OP_CLASSES
#include "mlir-hlo/Dialect/mhlo/HloOps.h.inc"

#endif // MLIR_HLO_DIALECT_MHLO_HLOOPS_H
