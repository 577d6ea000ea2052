#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Dialect/mhlo/Window.h"
#include "mlir-hlo/Transforms/Passes.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_RECOGNIZESCANSPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

using namespace mhlo;

namespace {
/// The windows give a scan that is padded by these amounts.
struct Edges {
  int64_t low, high;
};
} // namespace

/// Succeeds if no window starts after the first element, or ends past the last,
/// and the edges take away no more than there is.
static std::optional<Edges>
matchPrefixes(const WindowDim &window, const Expr &extent, const Facts &facts) {
  std::optional<int64_t> low =
      facts.simplify(window.low + 1 - window.size).getConstant();
  std::optional<int64_t> high = facts.simplify(window.high).getConstant();
  if (!low || !high || *high > 0 || window.stride != 1 ||
      window.baseDilation != 1 || window.windowDilation != 1 ||
      !facts.isNonNegative(facts.simplify(window.size - extent - *high)) ||
      !facts.isNonNegative(facts.simplify(extent + *low + *high)))
    return std::nullopt;
  return Edges{*low, *high};
}

static std::optional<Edges> matchSuffixes(WindowDim window, const Expr &extent,
                                          const Facts &facts) {
  std::swap(window.low, window.high);
  std::optional<Edges> mirrored = matchPrefixes(window, extent, facts);
  if (mirrored)
    std::swap(mirrored->low, mirrored->high);
  return mirrored;
}

/// A scan from the end meets the elements in the opposite order.
static void swapSides(Block &body) {
  for ([[maybe_unused]] unsigned pair : llvm::seq(body.getNumArguments() / 2)) {
    BlockArgument first = body.getArgument(0);
    first.replaceAllUsesWith(body.addArgument(first.getType(), first.getLoc()));
    body.eraseArgument(0);
  }
}

static void replaceByScan(ReduceWindowOp op, int64_t dim, bool isReversed,
                          Edges edges) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  auto types = llvm::map_to_vector(op.getInputs(), [](Value input) -> Type {
    return dropLayout(input.getType());
  });
  auto scan = CumulativeReduceOp::create(builder, types, op.getInputs(),
                                         op.getInitValues(), dim, isReversed);
  scan.getBody().takeBody(op.getBody());
  if (isReversed)
    swapSides(scan.getBody().front());

  SmallVector<int64_t> none(getShape(types[0]).size()), low(none), high(none);
  low[dim] = edges.low;
  high[dim] = edges.high;
  for (auto [old, scanned, init] :
       llvm::zip(op.getResults(), scan.getResults(), op.getInitValues())) {
    bool isExact = edges.low == 0 && scanned.getType() == old.getType();
    old.replaceAllUsesWith(isExact
                               ? Value(scanned)
                               : PadOp::create(builder, old.getType(), scanned,
                                               init, low, high, none));
  }
  op.erase();
}

static void recognize(ReduceWindowOp op) {
  Window window = getWindow(op);
  auto sliding =
      llvm::filter_to_vector(llvm::seq(std::ssize(window)), [&](int64_t dim) {
        return window[dim] != WindowDim();
      });
  if (sliding.size() != 1)
    return;
  int64_t dim = sliding[0];
  Expr extent = getShape(op.getInputs()[0])[dim];
  Facts facts = getFacts(op);
  if (std::optional<Edges> edges = matchPrefixes(window[dim], extent, facts))
    replaceByScan(op, dim, /*isReversed=*/false, *edges);
  else if ((edges = matchSuffixes(window[dim], extent, facts)))
    replaceByScan(op, dim, /*isReversed=*/true, *edges);
}

namespace {
struct RecognizeScansPass : impl::RecognizeScansPassBase<RecognizeScansPass> {
  void runOnOperation() override {
    if (failed(checkSymbolicShapes(getOperation())))
      return signalPassFailure();
    getOperation().walk(recognize);
  }
};
} // namespace

} // namespace mlir::hlo
