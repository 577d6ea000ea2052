// Makes the dialects and passes of mlir-hlo known to a tool.

#ifndef MLIR_HLO_REGISTRATION_H
#define MLIR_HLO_REGISTRATION_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace mlir::hlo {

/// Adds the dialects of mlir-hlo, and the upstream ones that its IR holds.
void registerDialects(DialectRegistry &registry);
void registerPasses();

} // namespace mlir::hlo

#endif // MLIR_HLO_REGISTRATION_H
