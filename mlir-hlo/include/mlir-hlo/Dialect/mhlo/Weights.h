// The attributes that mark weights, and the function that prepares them.

#ifndef MLIR_HLO_DIALECT_MHLO_WEIGHTS_H
#define MLIR_HLO_DIALECT_MHLO_WEIGHTS_H

#include "llvm/ADT/StringRef.h"

namespace mlir::mhlo {

/// On an argument that is bound at load. Its value is the weight's name.
constexpr llvm::StringLiteral kWeightAttrName = "mhlo.weight";

/// On the function that takes the weights, and runs once per context.
constexpr llvm::StringLiteral kInitializerAttrName = "mhlo.initializer";

/// On an argument that is a result of the initializer. Its value says which.
constexpr llvm::StringLiteral kPreparedAttrName = "mhlo.prepared";

} // namespace mlir::mhlo

#endif // MLIR_HLO_DIALECT_MHLO_WEIGHTS_H
