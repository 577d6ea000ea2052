// The dialect, and the code that TableGen writes for its ops.

#include "Syntax.h"

#include "mlir-hlo/Dialect/mhlo/HloOps.h"

#include "mlir-hlo/Dialect/mhlo/HloDialect.cpp.inc"
#include "mlir-hlo/Dialect/mhlo/HloInterfaces.cpp.inc"

#define GET_OP_CLASSES
#include "mlir-hlo/Dialect/mhlo/HloOps.cpp.inc"

void mlir::mhlo::MhloDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "mlir-hlo/Dialect/mhlo/HloOps.cpp.inc"
      >();
  registerAttributes();
  registerInterfaces();
  // So that `convertSpellings` can say why it refuses one.
  allowUnknownOperations();
}
