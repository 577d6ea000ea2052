#include "mlir-hlo/Decompose/Passes.h"
#include "mlir-hlo/Dialect/mhlo/HloOps.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_LEGALIZESHAPEPASS
#include "mlir-hlo/Decompose/Passes.h.inc"

namespace {
struct LegalizeShapePass : impl::LegalizeShapePassBase<LegalizeShapePass> {
  void runOnOperation() override { signalPassFailure(); }
};
} // namespace

} // namespace mlir::hlo
