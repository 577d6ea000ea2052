// The generated ops that mirror mhlo's. No other file names their classes.

#include "Twins.h"

#define GET_OP_CLASSES
#include "mlir-hlo/Dialect/lmhlo/TwinOps.h.inc"

#define GET_OP_CLASSES
#include "mlir-hlo/Dialect/lmhlo/TwinOps.cpp.inc"

namespace mlir::lmhlo {

LogicalResult CustomCallOp::verify() { return verifyTwin(*this); }

void LmhloDialect::registerTwinOps() {
  addOperations<
#define GET_OP_LIST
#include "mlir-hlo/Dialect/lmhlo/TwinOps.cpp.inc"
      >();
}

} // namespace mlir::lmhlo
