// All ops of the dialect.

#ifndef MLIR_HLO_DIALECT_MHLO_HLOOPS_TD
#define MLIR_HLO_DIALECT_MHLO_HLOOPS_TD

include "mlir-hlo/Dialect/mhlo/CompoundOps.td"
include "mlir-hlo/Dialect/mhlo/ControlFlowOps.td"
include "mlir-hlo/Dialect/mhlo/ElementwiseOps.td"
include "mlir-hlo/Dialect/mhlo/FrontendOps.td"
include "mlir-hlo/Dialect/mhlo/LibraryOps.td"
include "mlir-hlo/Dialect/mhlo/MovementOps.td"
include "mlir-hlo/Dialect/mhlo/RandomOps.td"
include "mlir-hlo/Dialect/mhlo/ReductionOps.td"
include "mlir-hlo/Dialect/mhlo/ShorthandOps.td"
include "mlir-hlo/Dialect/mhlo/SortOps.td"
include "mlir-hlo/Dialect/mhlo/SpecialOps.td"
include "mlir-hlo/Dialect/mhlo/StructuralOps.td"
include "mlir-hlo/Dialect/mhlo/TokenOps.td"
include "mlir-hlo/Dialect/mhlo/WindowOps.td"

#endif // MLIR_HLO_DIALECT_MHLO_HLOOPS_TD
