#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Raise/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_LHLOLEGALIZETOHLOPASS
#include "mlir-hlo/Raise/Passes.h.inc"

namespace {
struct LhloLegalizeToHloPass
    : impl::LhloLegalizeToHloPassBase<LhloLegalizeToHloPass> {
  void runOnOperation() override {
    getOperation().emitError("buffers cannot be raised yet");
    signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
