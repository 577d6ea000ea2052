// A cluster becomes, for inputs in groups of one shape:
//
//   if each group has as many elements as the result: compute on vectors
//   else, for each group: if all others have one element: compute on vectors
//   else merge dimensions, and for each rank: if that is enough: compute at it

#include "Specializer.h"
#include "mlir-hlo/Unranked/Passes.h"
#include "mlir/Analysis/SliceAnalysis.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_RANKSPECIALIZATIONTOSCFPASS
#include "mlir-hlo/Unranked/Passes.h.inc"

/// Each branch holds a copy of all ops. With more groups than this, the branch
/// for rank 1 serves the cases in which all but one have a single element.
constexpr size_t kMostGroupsWithOwnBranch = 3;

using Options = RankSpecializationToScfPassOptions;

namespace {

/// Each method gives the elements of the result, in the cases from its own on.
class Branches {
public:
  Branches(ImplicitLocOpBuilder &builder, Specializer &specializer,
           const Options &options)
      : builder(builder), specializer(specializer),
        maxRank(options.maxTargetRank), maxCommonRank(options.maxCommonRank) {}

  Value emitEqual();

private:
  Value emitSingle(size_t group);
  Value emitMerged();
  Value emitRank(int64_t rank);

  Value emitIf(Value condition, function_ref<Value()> emitThen,
               function_ref<Value()> emitElse);
  Value haveCount(Value count, std::optional<size_t> except = {});

  ImplicitLocOpBuilder &builder;
  Specializer &specializer;
  int64_t maxRank, maxCommonRank;
  /// The number of elements in each group.
  SmallVector<Value> counts;
  SmallVector<Value> mergedShapes;
  Value mergedRank;
};

} // namespace

Value Branches::emitIf(Value condition, function_ref<Value()> emitThen,
                       function_ref<Value()> emitElse) {
  // The callbacks get `builder` itself, moved into the region.
  return scf::IfOp::create(
             builder, condition,
             [&](OpBuilder &, Location) {
               scf::YieldOp::create(builder, emitThen());
             },
             [&](OpBuilder &, Location) {
               scf::YieldOp::create(builder, emitElse());
             })
      .getResult(0);
}

Value Branches::haveCount(Value count, std::optional<size_t> except) {
  Value all;
  for (auto [group, own] : llvm::enumerate(counts)) {
    if (group == except)
      continue;
    Value one =
        arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, own, count);
    all = all ? arith::AndIOp::create(builder, all, one) : one;
  }
  return all;
}

Value Branches::emitEqual() {
  if (specializer.getGroupCount() <= 1)
    return specializer.emitFlat();
  for (Value shape : specializer.getGroupShapes())
    counts.push_back(shape::NumElementsOp::create(builder, shape));
  return emitIf(
      haveCount(specializer.getResultCount()),
      [&] { return specializer.emitFlat(); }, [&] { return emitSingle(0); });
}

Value Branches::emitSingle(size_t group) {
  if (group == counts.size() || counts.size() > kMostGroupsWithOwnBranch)
    return emitMerged();
  if (!specializer.mayOthersBeSingle(group))
    return emitSingle(group + 1);
  return emitIf(
      haveCount(arith::ConstantIndexOp::create(builder, 1), group),
      [&] { return specializer.emitFlat(group); },
      [&] { return emitSingle(group + 1); });
}

Value Branches::emitMerged() {
  SmallVector<Type> types(counts.size(),
                          shape::getExtentTensorType(builder.getContext()));
  mergedShapes = chlo::MinimumBroadcastShapesOp::create(
                     builder, types, specializer.getGroupShapes())
                     .getResults();
  for (Value shape : mergedShapes) {
    Value rank = shape::RankOp::create(builder, shape);
    mergedRank =
        mergedRank ? arith::MaxSIOp::create(builder, mergedRank, rank) : rank;
  }
  maxRank = std::clamp<int64_t>(
      specializer.getMergedRankLimit().value_or(maxRank), 1, maxRank);
  // Two shapes that merge into rank 1 have taken an earlier branch.
  return emitRank(std::min<int64_t>(counts.size() == 2 ? 2 : 1, maxRank));
}

Value Branches::emitRank(int64_t rank) {
  if (rank > maxCommonRank)
    rank = maxRank;
  auto emitBody = [&] {
    MLIRContext *context = builder.getContext();
    Value ones = shape::ConstShapeOp::create(
        builder, builder.getIndexTensorAttr(SmallVector<int64_t>(rank, 1)));
    auto extend = [&](Value shape) -> Value {
      return tensor::CastOp::create(
          builder, shape::getExtentTensorType(context, rank),
          shape::BroadcastOp::create(builder,
                                     shape::getExtentTensorType(context), shape,
                                     ones, /*error=*/nullptr));
    };
    return specializer.emitAtRank(rank,
                                  llvm::map_to_vector(mergedShapes, extend));
  };
  Value isEnough =
      arith::CmpIOp::create(builder, arith::CmpIPredicate::sle, mergedRank,
                            arith::ConstantIndexOp::create(builder, rank));
  if (rank < maxRank)
    return emitIf(isEnough, emitBody, [&] { return emitRank(rank + 1); });
  std::string message = llvm::formatv(
      "these shapes need a rank above {0} to broadcast, even with their "
      "dimensions merged",
      rank);
  return emitAssuming(builder,
                      shape::CstrRequireOp::create(builder, isEnough, message),
                      emitBody);
}

/// Results may differ in shape, so each is computed apart, from the ops that
/// lead to it.
static Value emitResult(ImplicitLocOpBuilder &builder, Value result,
                        const Options &options) {
  if (isa<BlockArgument>(result))
    return result;
  BackwardSliceOptions slicing;
  slicing.inclusive = true;
  slicing.omitBlockArguments = true;
  SetVector<Operation *> ops;
  // A slice that omits block arguments cannot fail.
  (void)getBackwardSlice(result, &ops, slicing);
  Specializer specializer(builder, ops.getArrayRef());
  return specializer.emitResult(
      [&] { return Branches(builder, specializer, options).emitEqual(); });
}

static void lower(chlo::RankSpecializationClusterOp cluster,
                  const Options &options) {
  Block &body = cluster.getBody().front();
  Operation *yield = body.getTerminator();
  SmallVector<Operation *> ops =
      llvm::to_vector(llvm::make_pointer_range(body));
  ImplicitLocOpBuilder builder(cluster.getLoc(), yield);
  for (OpOperand &result : yield->getOpOperands())
    result.set(emitResult(builder, result.get(), options));

  IRRewriter rewriter(builder);
  rewriter.inlineBlockBefore(&body, cluster, cluster.getInputs());
  rewriter.replaceOp(cluster, yield->getOperands());
  for (Operation *op : llvm::reverse(ops))
    op->erase();
}

namespace {
struct RankSpecializationToScfPass
    : impl::RankSpecializationToScfPassBase<RankSpecializationToScfPass> {
  using Base::Base;

  void runOnOperation() override {
    constexpr int64_t kHighest = 64;
    if (maxTargetRank < 1 || maxTargetRank > kHighest) {
      emitError(getOperation().getLoc(), "max-target-rank must be from 1 to ")
          << kHighest;
      return signalPassFailure();
    }
    getOperation().walk([&](chlo::RankSpecializationClusterOp cluster) {
      lower(cluster, {maxTargetRank, maxCommonRank});
    });
  }
};
} // namespace

} // namespace mlir::hlo
