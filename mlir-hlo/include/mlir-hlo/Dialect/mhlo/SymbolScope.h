#ifndef MLIR_HLO_DIALECT_MHLO_SYMBOLSCOPE_H
#define MLIR_HLO_DIALECT_MHLO_SYMBOLSCOPE_H

#include "mlir/IR/OpDefinition.h"

namespace mlir::mhlo {

/// The op's body may have symbols of its own, so no fact from outside holds in
/// it. An op that is isolated from above needs no such mark.
template <typename ConcreteOp>
class SymbolScopeTrait
    : public OpTrait::TraitBase<ConcreteOp, SymbolScopeTrait> {};

} // namespace mlir::mhlo

#endif // MLIR_HLO_DIALECT_MHLO_SYMBOLSCOPE_H
