#include "ScatterSliceUpdates.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Dialect/mhlo/ControlFlow.h"
#include "mlir-hlo/Transforms/Passes.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_ACCUMULATEUPDATESPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

using namespace mhlo;

static Value getCombined(ScatterOp scatter) {
  return scatter.getUpdateComputation().front().getTerminator()->getOperand(0);
}

static bool isScatterAdd(Operation *op) {
  auto scatter = dyn_cast_or_null<ScatterOp>(op);
  return scatter && getReducerIdentity(scatter.getUpdateComputation()) &&
         getCombined(scatter).getDefiningOp<AddOp>();
}

//===----------------------------------------------------------------------===//
// Negative zeros
//===----------------------------------------------------------------------===//

/// Whether `value` may hold a -0, if only `suspects` do among its sources.
static bool
mayHoldNegativeZero(Value value, const DenseSet<Value> &suspects,
                    const RegionBranchInverseSuccessorMapping &flows) {
  auto isSuspect = [&](Value source) { return suspects.contains(source); };
  if (!isa<FloatType>(getElementTypeOrSelf(value)) ||
      matchPattern(value, m_PosZeroFloat()))
    return false;
  if (auto flow = flows.find(value); flow != flows.end())
    return llvm::any_of(flow->second, [&](OpOperand *source) {
      return isSuspect(source->get());
    });
  Operation *op = value.getDefiningOp();
  if (isa_and_present<AddOp>(op))
    return llvm::all_of(op->getOperands(), isSuspect);
  if (op && (isView(op) || isScatterAdd(op) || isa<ShapeCastOp>(op)))
    return isSuspect(op->getOperand(0));
  return true;
}

/// A loop's state is clear of -0 until one of its sources is found not to be.
static DenseSet<Value> findNegativeZeros(func::FuncOp function) {
  SmallVector<Value> values(function.getArguments());
  RegionBranchInverseSuccessorMapping flows;
  for (Block &block : function.getBody()) {
    for (Operation *op : getOpsThroughControlFlow(block)) {
      llvm::append_range(values, op->getResults());
      if (auto branch = dyn_cast<RegionBranchOpInterface>(op))
        branch.getSuccessorInputOperandMapping(flows);
      for (Region &region : op->getRegions())
        llvm::append_range(values, region.getArguments());
    }
  }
  DenseSet<Value> suspects;
  for (bool grew = true; std::exchange(grew, false);)
    for (Value value : values)
      if (!suspects.contains(value) &&
          mayHoldNegativeZero(value, suspects, flows))
        grew |= suspects.insert(value).second;
  return suspects;
}

//===----------------------------------------------------------------------===//
// Updates of zeros
//===----------------------------------------------------------------------===//

static bool isZeros(Value tensor) {
  if (Operation *op = tensor.getDefiningOp(); op && isView(op))
    return isZeros(op->getOperand(0));
  return matchPattern(tensor, m_Zero()) ||
         matchPattern(tensor, m_AnyZeroFloat());
}

static bool writesEachElementOnce(Operation *update) {
  auto scatter = dyn_cast<ScatterOp>(update);
  return !scatter || scatter.getUniqueIndices();
}

static bool overwrites(Operation *op) {
  if (auto update = dyn_cast<DynamicUpdateSliceOp>(op))
    return update.getType().getRank() > 0;
  auto scatter = dyn_cast<ScatterOp>(op);
  return scatter && scatter.getNumResults() == 1 && writesEachElementOnce(op) &&
         getCombined(scatter) == scatter.getUpdateComputation().getArgument(1);
}

/// Whether `term` is nothing but a sum of updates, which this appends.
static bool collectUpdates(Value term, SmallVectorImpl<Operation *> &updates) {
  if (isZeros(term))
    return true;
  Operation *op = term.getDefiningOp();
  if (!op || !term.hasOneUse())
    return false;
  if (auto add = dyn_cast<AddOp>(op))
    return collectUpdates(add.getLhs(), updates) &&
           collectUpdates(add.getRhs(), updates);
  updates.push_back(op);
  if (isScatterAdd(op))
    return collectUpdates(op->getOperand(0), updates);
  return overwrites(op) && isZeros(op->getOperand(0));
}

/// Updates that meet reach the sum one by one, and a narrow float could round
/// each of them away.
static bool staysAccurate(Value sum, ArrayRef<Operation *> updates) {
  auto type = dyn_cast<FloatType>(getElementTypeOrSelf(sum));
  return !type || type.getWidth() >= 32 ||
         (updates.size() == 1 && writesEachElementOnce(updates.front()));
}

static Value addUpdate(ImplicitLocOpBuilder &builder, Value sum,
                       Operation *update) {
  auto slice = dyn_cast<DynamicUpdateSliceOp>(update);
  ScatterOp scatter = slice ? createScatter(builder, slice)
                            : cast<ScatterOp>(builder.clone(*update));
  scatter.getInputsMutable().assign(sum);
  Block &body = scatter.getUpdateComputation().front();
  body.clear();
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(&body);
  Value total = AddOp::create(builder, body.getArgument(0).getType(),
                              body.getArgument(0), body.getArgument(1));
  ReturnOp::create(builder, total);
  return scatter.getResult(0);
}

static void scatterIntoSum(AddOp add, const DenseSet<Value> &negativeZeros) {
  for (unsigned side : {0, 1}) {
    Value sum = add->getOperand(side);
    SmallVector<Operation *> updates;
    if (!isStored(sum) || negativeZeros.contains(sum) ||
        !collectUpdates(add->getOperand(1 - side), updates) ||
        updates.empty() || !staysAccurate(sum, updates))
      continue;
    ImplicitLocOpBuilder builder(add.getLoc(), add);
    for (Operation *update : updates)
      sum = addUpdate(builder, sum, update);
    IRRewriter(add).replaceOp(add, sum);
    return;
  }
}

namespace {
struct AccumulateUpdatesPass
    : impl::AccumulateUpdatesPassBase<AccumulateUpdatesPass> {
  void runOnOperation() override {
    func::FuncOp function = getOperation();
    if (failed(checkSymbolicShapes(function)))
      return signalPassFailure();
    SmallVector<AddOp> sums;
    function.walk([&](AddOp add) {
      if (isControlFlow(add->getParentOp()) &&
          add->getParentOfType<LoopLikeOpInterface>())
        sums.push_back(add);
    });
    if (sums.empty())
      return;
    DenseSet<Value> negativeZeros = findNegativeZeros(function);
    for (AddOp add : sums)
      scatterIntoSum(add, negativeZeros);
    eraseDeadOps(function.front());
  }
};
} // namespace

} // namespace mlir::hlo
