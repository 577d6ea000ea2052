// The `mhlo` dialect and its attributes.

#ifndef MLIR_HLO_DIALECT_MHLO_HLOATTRS_H
#define MLIR_HLO_DIALECT_MHLO_HLOATTRS_H

#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/TensorEncoding.h"

#include "mlir-hlo/Dialect/mhlo/HloDialect.h.inc"
#include "mlir-hlo/Dialect/mhlo/HloEnums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "mlir-hlo/Dialect/mhlo/HloAttrs.h.inc"

#endif // MLIR_HLO_DIALECT_MHLO_HLOATTRS_H
