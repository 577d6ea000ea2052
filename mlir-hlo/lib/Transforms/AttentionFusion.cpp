// Finds attention by its structure, since no framework marks it. Any function
// of a row may stand where softmax usually does.

#include "FusionPlan.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"

namespace mlir::hlo {

using mhlo::FusionKind;

/// With larger heads the contractions dominate, and do better on their own.
constexpr int64_t kMaxHeadSize = 256;

template <typename Op>
static Op findFirst(const FusionGroup &group) {
  return cast<Op>(*llvm::find_if(group.ops, llvm::IsaPred<Op>));
}

static bool isHeadSize(const Expr &extent) {
  return extent.getConstant().value_or(INT64_MAX) <= kMaxHeadSize;
}

static bool haveAttentionShapes(mhlo::DotGeneralOp first,
                                mhlo::DotGeneralOp second) {
  return getShape(first.getType()) == getShape(second.getLhs()) &&
         isHeadSize(getShape(first.getLhs())[2]) &&
         isHeadSize(getShape(second.getType())[2]) &&
         getLayout(first.getRhs().getType()).isRowMajor() &&
         getLayout(second.getRhs().getType()).isRowMajor();
}

/// Whether `accepts` holds for each use in `group` of `source`, and of what is
/// computed from it up to a contraction.
static bool allUsesFrom(Value source, const FusionGroup &group,
                        function_ref<bool(OpOperand &)> accepts) {
  DenseSet<Value> reached = {source};
  for (Operation *op : group.ops) {
    for (OpOperand &operand : op->getOpOperands()) {
      if (!reached.contains(operand.get()))
        continue;
      if (!accepts(operand))
        return false;
      if (!isa<mhlo::DotGeneralOp>(op))
        reached.insert_range(op->getResults());
    }
  }
  return true;
}

static bool isAttention(const FusionGroup &scores, const FusionGroup &weights,
                        const FusionGroup &values) {
  auto first = findFirst<mhlo::DotGeneralOp>(scores);
  auto second = findFirst<mhlo::DotGeneralOp>(values);
  Shape shape = getShape(first.getType());
  Expr rows = shape[0] * shape[1];
  auto isInRow = [&](OpOperand &use) { return staysInRow(use, rows); };
  auto leadsToLhs = [&](OpOperand &use) {
    Operation *user = use.getOwner();
    return &use == &second.getLhsMutable() || (isReshape(user) && isInRow(use));
  };
  return haveAttentionShapes(first, second) &&
         getElementCount(findFirst<mhlo::ReduceOp>(weights).getResult(0)) ==
             rows &&
         allUsesFrom(first, scores, isInRow) &&
         allUsesFrom(scores.results[0], weights, isInRow) &&
         allUsesFrom(weights.results[0], values, leadsToLhs) &&
         skipReshapes(second.getLhs()) == skipReshapes(weights.results[0]);
}

void mergeAttention(std::deque<FusionGroup> &groups) {
  DenseMap<Operation *, SmallVector<FusionGroup *, 1>> computers;
  for (FusionGroup &group : groups)
    for (Operation *op : group.ops)
      computers[op].push_back(&group);

  // The one group that reads the one result of `group`, if it is of `kind`.
  auto getOnlyReader = [&](FusionGroup &group,
                           FusionKind kind) -> FusionGroup * {
    if (group.results.size() != 1)
      return nullptr;
    SetVector<FusionGroup *> readers;
    for (Operation *user : group.results[0].getUsers()) {
      if (!computers.contains(user))
        return nullptr;
      readers.insert_range(computers[user]);
    }
    return readers.size() == 1 && readers[0]->kind == kind ? readers[0]
                                                           : nullptr;
  };

  for (FusionGroup &scores : groups) {
    if (scores.kind != FusionKind::Contraction)
      continue;
    FusionGroup *weights = getOnlyReader(scores, FusionKind::Row);
    FusionGroup *values =
        weights ? getOnlyReader(*weights, FusionKind::Contraction) : nullptr;
    if (!values || !isAttention(scores, *weights, *values))
      continue;
    values->kind = FusionKind::Attention;
    for (FusionGroup *merged : {weights, &scores}) {
      values->ops.insert(values->ops.begin(), merged->ops.begin(),
                         merged->ops.end());
      merged->results.clear();
    }
  }
  std::erase_if(groups,
                [](const FusionGroup &group) { return group.results.empty(); });
}

} // namespace mlir::hlo
