#include "disc/Kernels/Work.h"

#include "disc-ral/Dialect/RalOps.h"
#include "mlir-hlo/Analysis/OpKinds.h"

namespace mlir::disc {

using hlo::Expr;
using hlo::getElementCount;

static bool isArithmetic(Operation &op) {
  return mhlo::isElementwise(&op) &&
         isa<FloatType>(getElementTypeOrSelf(op.getResult(0))) &&
         !isa<mhlo::BitcastConvertOp, mhlo::ConvertOp, mhlo::CopyOp,
              mhlo::SelectOp>(op);
}

static Expr countFlops(Operation &op) {
  if (auto dot = dyn_cast<mhlo::DotGeneralOp>(op)) {
    Expr flops = 2 * getElementCount(dot);
    for (int64_t dim :
         dot.getDotDimensionNumbers().getLhsContractingDimensions())
      flops *= hlo::getShape(dot.getLhs())[dim];
    return flops;
  }
  if (op.getNumRegions() == 0)
    return isArithmetic(op) ? getElementCount(op.getResult(0)) : 0;
  // The region combines each update of a scatter, or each element of an input.
  Value combined =
      op.getOperands()[isa<mhlo::ScatterOp>(op) ? op.getNumOperands() - 1 : 0];
  return llvm::count_if(op.getRegion(0).front(), isArithmetic) *
         getElementCount(combined);
}

Expr countFlops(lmhlo::FusionOp fusion) {
  Expr flops;
  for (Operation &op : fusion.getBody().front())
    flops += countFlops(op);
  return flops;
}

/// The updates, if `op` is one that changes a part of its first operands.
static Value getUpdates(Operation *op) {
  if (auto slice = dyn_cast_if_present<mhlo::DynamicUpdateSliceOp>(op))
    return slice.getUpdate();
  auto scatter = dyn_cast_if_present<mhlo::ScatterOp>(op);
  return scatter ? scatter.getUpdates().front() : Value();
}

/// A gather or a slice reads only a part of its operand, and an update in place
/// passes over the rest.
static Expr countElementsRead(Value tensor, bool isInPlace) {
  Expr whole = getElementCount(tensor), read;
  for (OpOperand &use : tensor.getUses()) {
    Operation *user = use.getOwner();
    if (use.getOperandNumber() != 0)
      return whole;
    if (isa<mhlo::DynamicSliceOp, mhlo::GatherOp>(user))
      read += getElementCount(user->getResult(0));
    else if (hlo::isView(user))
      read += countElementsRead(user->getResult(0), isInPlace);
    else if (!isInPlace || !getUpdates(user))
      return whole;
  }
  return min(read, whole);
}

Expr countBytes(lmhlo::FusionOp fusion) {
  auto getSize = [](Value tensor) {
    return disc_ral::getElementBytes(getElementTypeOrSelf(tensor));
  };
  Block &body = fusion.getBody().front();
  Expr bytes;
  for (auto [tensor, buffer] :
       llvm::zip(body.getArguments(), fusion.getInputs()))
    bytes += getSize(tensor) *
             countElementsRead(tensor,
                               llvm::is_contained(fusion.getOutputs(), buffer));
  for (auto [tensor, buffer] :
       llvm::zip(body.getTerminator()->getOperands(), fusion.getOutputs())) {
    Value updates = getUpdates(tensor.getDefiningOp());
    bool isInPlace = updates && llvm::is_contained(fusion.getInputs(), buffer);
    bytes += getSize(tensor) * getElementCount(isInPlace ? updates : tensor);
  }
  return bytes;
}

Location findSource(lmhlo::FusionOp fusion) {
  for (Operation &op : fusion.getBody().front().without_terminator())
    if (!hlo::isEmittable(&op) && !isa<UnknownLoc>(op.getLoc()))
      return op.getLoc();
  return fusion.getLoc();
}

} // namespace mlir::disc
