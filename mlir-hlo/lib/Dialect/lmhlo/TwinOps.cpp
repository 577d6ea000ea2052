// The generated ops that mirror mhlo's. No other file names their classes.

#include "Twins.h"

#define GET_OP_CLASSES
#include "mlir-hlo/Dialect/lmhlo/TwinOps.h.inc"

#define GET_OP_CLASSES
#include "mlir-hlo/Dialect/lmhlo/TwinOps.cpp.inc"

namespace mlir::lmhlo {

LogicalResult CustomCallOp::verify() { return verifyTwin(*this); }

/// Either region may run, and no value passes into or out of one.
void SelectAndScatterOp::getSuccessorRegions(
    RegionBranchPoint point, SmallVectorImpl<RegionSuccessor> &successors) {
  successors.emplace_back(*this, getOperation()->getResults());
  if (point.isParent())
    for (Region *region : getRegions())
      successors.emplace_back(region);
}

void LmhloDialect::registerTwinOps() {
  addOperations<
#define GET_OP_LIST
#include "mlir-hlo/Dialect/lmhlo/TwinOps.cpp.inc"
      >();
}

} // namespace mlir::lmhlo
