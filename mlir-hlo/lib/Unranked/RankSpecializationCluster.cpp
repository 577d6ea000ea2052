#include "Specializer.h"
#include "mlir-hlo/Unranked/Passes.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_RANKSPECIALIZATIONCLUSTERPASS
#include "mlir-hlo/Unranked/Passes.h.inc"

/// The ops of a cluster, from the one that gives its result back to the first.
using Cluster = SmallVector<Operation *>;

static std::vector<Cluster> findClusters(Block &block) {
  std::vector<Cluster> clusters;
  DenseMap<Operation *, size_t> positions;
  for (Operation &op : llvm::reverse(block)) {
    if (!needsRank(&op))
      continue;
    auto wanted = llvm::map_range(op.getUsers(), [&](Operation *user) {
      return positions.lookup_or(user, clusters.size());
    });
    size_t position = !wanted.empty() && llvm::all_equal(wanted)
                          ? *wanted.begin()
                          : clusters.size();
    if (position == clusters.size())
      clusters.emplace_back();
    clusters[position].push_back(&op);
    positions[&op] = position;
  }
  return clusters;
}

static void createCluster(const Cluster &ops) {
  Operation *last = ops.front();
  IRRewriter rewriter(last);
  auto cluster = chlo::RankSpecializationClusterOp::create(
      rewriter, last->getLoc(), last->getResultTypes(), ValueRange());
  rewriter.replaceAllOpUsesWith(last, cluster);
  Block *body = rewriter.createBlock(&cluster.getBody());
  for (Operation *op : ops)
    op->moveBefore(body, body->begin());
  rewriter.setInsertionPointToEnd(body);
  chlo::RankSpecializationClusterYieldOp::create(rewriter, last->getLoc(),
                                                 last->getResults());
  cluster->setOperands(
      makeRegionIsolatedFromAbove(rewriter, cluster.getBody()));
}

namespace {
struct RankSpecializationClusterPass
    : impl::RankSpecializationClusterPassBase<RankSpecializationClusterPass> {
  void runOnOperation() override {
    getOperation().walk([](Block *block) {
      if (!isa<chlo::RankSpecializationClusterOp>(block->getParentOp()))
        llvm::for_each(findClusters(*block), createCluster);
    });
  }
};
} // namespace

} // namespace mlir::hlo
