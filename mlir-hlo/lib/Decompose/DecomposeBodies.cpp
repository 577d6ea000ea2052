#include "Branches.h"
#include "Tensor.h"
#include "mlir-hlo/Decompose/Passes.h"
#include "mlir-hlo/Dialect/mhlo/ControlFlow.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_DECOMPOSEBODIESPASS
#include "mlir-hlo/Decompose/Passes.h.inc"

using namespace mhlo;

static bool isScalar(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.getRank() == 0;
}

/// Moves the ops of `branch` ahead of its owner, and gives what it returns.
static SmallVector<Value> speculate(Region &branch) {
  for (Operation &op :
       llvm::make_early_inc_range(branch.front().without_terminator()))
    op.moveBefore(branch.getParentOp());
  return branch.front().back().getOperands();
}

SmallVector<Value> selectBranch(ImplicitLocOpBuilder &builder, Operation *op) {
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(op);
  SmallVector<Value> chosen = speculate(op->getRegions().back());
  for (Region &branch : op->getRegions().drop_back()) {
    SmallVector<Value> results = speculate(branch);
    Tensor isTaken(builder, op->getOperand(0));
    if (isa<CaseOp>(op))
      isTaken = isTaken == branch.getRegionNumber();
    for (auto [result, value] : llvm::zip_equal(results, chosen))
      value = select(isTaken, Tensor(builder, result), Tensor(builder, value));
  }
  return chosen;
}

static void flatten(Operation *op) {
  if (!llvm::all_of(op->getOperandTypes(), isScalar) ||
      !llvm::all_of(op->getResultTypes(), isScalar))
    return;
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  // No op on scalars traps, so all branches may run.
  if (isa<CaseOp, IfOp>(op) && isMemoryEffectFree(op))
    IRRewriter(op).replaceOp(op, selectBranch(builder, op));
  else if (isa<BroadcastInDimOp, CopyOp, ReshapeOp, ReverseOp, SliceOp,
               TransposeOp>(op))
    IRRewriter(op).replaceOp(op, op->getOperands());
}

/// Moves out what does not depend on the arguments.
static void hoistInvariants(Region &body) {
  auto isInside = [&](Value value) {
    return body.isAncestor(value.getParentRegion());
  };
  for (Operation &op :
       llvm::make_early_inc_range(body.front().without_terminator())) {
    SetVector<Value> used(op.operand_begin(), op.operand_end());
    getUsedValuesDefinedAbove(op.getRegions(), used);
    if (isMemoryEffectFree(&op) && llvm::none_of(used, isInside))
      op.moveBefore(body.getParentOp());
  }
}

/// The position of the last operand in each list that has one for each result.
static SmallVector<unsigned> findLastOfLists(Operation *op) {
  unsigned count = op->getNumResults();
  if (isa<ScatterOp>(op))
    return {count - 1, 2 * count};
  if (isa<SelectAndScatterOp>(op))
    return {count - 1, 2 * count - 1, 3 * count - 1};
  return {count - 1, 2 * count - 1};
}

/// Gives a reduction or a scatter one more input, all of whose elements are
/// `scalar`. The bodies read it there, and leave it as it is.
static Operation *passAsInput(Operation *op, Value scalar) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  SmallVector<Value> operands = op->getOperands();
  SmallVector<unsigned> lasts = findLastOfLists(op);
  for (unsigned last : llvm::reverse(lasts)) {
    Extents extents = Tensor(builder, operands[last]).getExtents();
    operands.insert(operands.begin() + last + 1,
                    Tensor(builder, scalar).broadcast(extents));
  }
  SmallVector<Type> types(op->getResultTypes());
  types.push_back(
      cast<ShapedType>(types[0]).clone(getElementTypeOrSelf(scalar)));

  unsigned count = op->getNumResults();
  for (Region &body : op->getRegions()) {
    body.addArgument(scalar.getType(), op->getLoc());
    Value inside = body.insertArgument(count, scalar.getType(), op->getLoc());
    replaceAllUsesInRegionWith(scalar, inside, body);
    // A `select` comes first, and gives only its choice.
    if (&body == &op->getRegions().back())
      body.front().back().insertOperands(count, inside);
  }

  OperationState state(op->getLoc(), op->getName(), operands, types,
                       op->getAttrDictionary().getValue());
  for (Region &body : op->getRegions())
    state.addRegion()->takeBody(body);
  Operation *wider = builder.create(state);
  IRRewriter(op).replaceOp(op, wider->getResults().drop_back());
  return wider;
}

static void decompose(Operation *op) {
  if (op->getNumRegions() == 0 || isControlFlow(op) ||
      !isa_and_present<MhloDialect>(op->getDialect()) || isa<FusionOp>(op))
    return;
  for (Region &body : op->getRegions())
    body.walk(flatten);
  if (!isa<DynamicReduceWindowOp, ReduceOp, ReduceWindowOp, ScatterOp,
           SelectAndScatterOp>(op))
    return;
  for (Region &body : op->getRegions())
    hoistInvariants(body);
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(op->getRegions(), captured);
  for (Value value : captured)
    if (isScalar(value.getType()) && !matchPattern(value, m_Constant()))
      op = passAsInput(op, value);
}

namespace {
struct DecomposeBodiesPass
    : impl::DecomposeBodiesPassBase<DecomposeBodiesPass> {
  void runOnOperation() override { getOperation().walk(decompose); }
};
} // namespace

} // namespace mlir::hlo
