// The `disc_ral` dialect: calls from compiled host code to the runtime.

#ifndef DISC_RAL_DIALECT_RALOPS_H
#define DISC_RAL_DIALECT_RALOPS_H

#include "mlir-hlo/Dialect/mhlo/HloAttrs.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"

#include "disc-ral/Dialect/RalDialect.h.inc"

#define GET_ATTRDEF_CLASSES
#include "disc-ral/Dialect/RalAttrs.h.inc"

#define GET_TYPEDEF_CLASSES
#include "disc-ral/Dialect/RalTypes.h.inc"

#define GET_OP_CLASSES
#include "disc-ral/Dialect/RalOps.h.inc"

namespace mlir::disc_ral {

/// The nested symbol table in which a backend leaves its kernels.
constexpr StringLiteral kKernelModuleName = "kernels";
/// A string of bytes on that op, which the device's driver loads. Lowering the
/// host code moves it to the outer module.
constexpr StringLiteral kBinaryAttrName = "disc_ral.binary";
/// On the lowered module: the kernels' names, in the order of their indices.
constexpr StringLiteral kKernelNamesAttrName = "disc_ral.kernels";
/// On the lowered module: the calls of libraries, in the order of their
/// indices. Each is an array of a `#mhlo.callee` and a function type of
/// tensors.
constexpr StringLiteral kCallsAttrName = "disc_ral.calls";
/// On the module: the values that `disc_ral.recv_constant` indexes.
constexpr StringLiteral kConstantsAttrName = "disc_ral.constants";
/// Marks the function that the runtime calls to run the model.
constexpr StringLiteral kEntryAttrName = "disc_ral.entry";
/// Marks the function that the runtime calls once, to prepare weights.
constexpr StringLiteral kInitializerAttrName = "disc_ral.initializer";

/// The context argument of the function that is or holds `op`. It is null until
/// `--disc-ral-inject-execution-context` has given that function one.
Value getExecutionContext(Operation *op);

bool isInHostMemory(MemRefType type);

/// The bytes that one element takes in a buffer. A narrow one takes a whole
/// byte.
int64_t getElementBytes(Type element);

} // namespace mlir::disc_ral

#endif // DISC_RAL_DIALECT_RALOPS_H
