#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Transforms/Passes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_UNROLLSHORTLOOPSPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

/// Past these, one kernel would gain little and take long to compile.
constexpr int64_t kMaxIterations = 8, kMaxOps = 400;

/// Whether all iterations together would be one loop fusion.
static bool isWorthUnrolling(scf::ForOp loop, int64_t iterations) {
  auto fuses = [&](Operation &op) {
    if (auto symbol = dyn_cast<mhlo::SymbolOp>(op))
      return symbol.getValue() == loop.getInductionVar();
    return isGenerator(&op) || isView(&op) || mhlo::isElementwise(&op);
  };
  auto body = loop.getBody()->without_terminator();
  return iterations <= kMaxIterations &&
         iterations * llvm::range_size(body) <= kMaxOps &&
         llvm::all_of(body, fuses);
}

static void unroll(scf::ForOp loop) {
  std::optional<int64_t> iterations = getConstantIntValue(loop.getUpperBound());
  if (!iterations || *iterations < 0 || !isZeroInteger(loop.getLowerBound()) ||
      !isOneInteger(loop.getStep()) || !isWorthUnrolling(loop, *iterations))
    return;

  IRRewriter rewriter(loop);
  SmallVector<Value> state = loop.getInits();
  for (int64_t iteration : llvm::seq(*iterations)) {
    IRMapping copies;
    copies.map(loop.getRegionIterArgs(), state);
    DenseSet<unsigned> counters;
    for (Operation &op : loop.getBody()->without_terminator()) {
      if (auto symbol = dyn_cast<mhlo::SymbolOp>(op)) {
        counters.insert(symbol.getId());
        continue;
      }
      substituteSymbols(rewriter.clone(op, copies), [&](unsigned symbol) {
        return counters.contains(symbol) ? iteration : Expr::symbol(symbol);
      });
    }
    state = llvm::map_to_vector(loop.getYieldedValues(), [&](Value value) {
      return copies.lookupOrDefault(value);
    });
  }
  rewriter.replaceOp(loop, state);
}

namespace {
struct UnrollShortLoopsPass
    : impl::UnrollShortLoopsPassBase<UnrollShortLoopsPass> {
  void runOnOperation() override { getOperation().walk(unroll); }
};
} // namespace

} // namespace mlir::hlo
