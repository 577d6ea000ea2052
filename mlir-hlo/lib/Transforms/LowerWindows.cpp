#include "TensorBuilder.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Emitter/Arithmetic.h"
#include "mlir-hlo/Symbolic/Indexing.h"
#include "mlir-hlo/Transforms/Passes.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_LOWERWINDOWSPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

using namespace mhlo;
using Values = TensorBuilder::Values;

/// From this length on, a contiguous run of a window is worth vectors of its
/// own, and a window is worth cutting.
constexpr int64_t kLongRun = 16;

namespace {
/// The dimensions that number the windows, and those within one.
struct WindowAxes {
  WindowAxes(const Window &window, ArrayRef<Expr> counts) {
    for (int64_t dim : llvm::seq<int64_t>(std::ssize(window))) {
      positions.push_back({counts[dim], dim, window[dim].stride});
      if (window[dim].size != 1)
        offsets.push_back({window[dim].size, dim, window[dim].windowDilation});
    }
  }

  SmallVector<Axis> positions, offsets;
};

/// Tensors of one shape that are combined together, each with its start.
struct Operands {
  void add(Value input, Value init) {
    inputs.push_back(input);
    inits.push_back(init);
  }

  Values inputs, inits;
};
} // namespace

static Values unfoldAll(TensorBuilder &builder, ValueRange tensors,
                        ArrayRef<Axis> leading, ArrayRef<Axis> trailing) {
  SmallVector<Axis> axes(leading);
  llvm::append_range(axes, trailing);
  return llvm::map_to_vector(
      tensors, [&](Value tensor) { return builder.unfold(tensor, axes); });
}

static Values selectAll(TensorBuilder &builder, Value condition,
                        ValueRange onTrue, ValueRange onFalse) {
  Values chosen;
  for (auto [lhs, rhs] : llvm::zip_equal(onTrue, onFalse))
    chosen.push_back(
        SelectOp::create(builder, lhs.getType(), condition, lhs, rhs));
  return chosen;
}

//===----------------------------------------------------------------------===//
// Padding that does not count
//===----------------------------------------------------------------------===//

/// Pads the inputs, and adds one that is true where they are not padding.
static Operands padAndFlag(TensorBuilder &builder, const Operands &given,
                           const Window &window, bool doInitsCount) {
  Operands padded;
  for (auto [input, init] : llvm::zip_equal(given.inputs, given.inits))
    padded.add(builder.embed(input, init, window), init);
  auto flag = [&](bool is) { return builder.scalar(builder.getBoolAttr(is)); };
  Value elements = builder.splat(flag(true), getShape(given.inputs.front()));
  Value flags = builder.embed(elements, flag(false), window);
  padded.add(flags, flag(doInitsCount));
  return padded;
}

/// Combines two lists that end in such a flag. One that is padding is ignored.
static Values combineFlagged(TensorBuilder &builder,
                             TensorBuilder::Combiner combine, ValueRange lhs,
                             ValueRange rhs) {
  Values both = combine(lhs.drop_back(), rhs.drop_back());
  Values results = selectAll(
      builder, rhs.back(),
      selectAll(builder, lhs.back(), both, rhs.drop_back()), lhs.drop_back());
  results.push_back(
      OrOp::create(builder, lhs.back().getType(), lhs.back(), rhs.back()));
  return results;
}

//===----------------------------------------------------------------------===//
// reduce_window
//===----------------------------------------------------------------------===//

/// Whether neighbouring windows are a long contiguous run apart, so that each
/// is better read as a row.
static bool hasLongRows(const Window &window, ArrayRef<Expr> counts) {
  size_t first = window.size();
  Expr run = 1;
  while (first > 0 && counts[first - 1] == 1)
    run *= window[--first].size;
  if (first > 0 && window[first - 1].stride != 1)
    run *= window[--first].size;
  return run.getConstant().value_or(kLongRun) >= kLongRun;
}

/// The dimensions at which a large window is cut into smaller ones, and then
/// the rank. Dimensions with only one window stay together, as they may be one
/// run.
static SmallVector<size_t> findCuts(const Window &window,
                                    ArrayRef<Expr> counts) {
  Expr size = 1;
  SmallVector<size_t> cuts;
  for (auto [dim, slide] : llvm::enumerate(window)) {
    if (size != 1 && slide.size != 1 &&
        (counts[dim - 1] != 1 || counts[dim] != 1))
      cuts.push_back(dim);
    size *= slide.size;
  }
  if (size.getConstant().value_or(kLongRun) < kLongRun)
    cuts.clear();
  cuts.push_back(window.size());
  return cuts;
}

/// Reduces the windows of `tensor` by the binary op `name`, in the type of
/// `init`.
static Value reduceByOp(TensorBuilder &builder, OperationName name,
                        Value tensor, Value init, const Window &window,
                        ArrayRef<Expr> counts) {
  auto combine = [&](ValueRange lhs, ValueRange rhs) -> Values {
    return builder
        .create(builder.getLoc(), name.getIdentifier(), {lhs[0], rhs[0]},
                init.getType())
        ->getResults();
  };
  auto unfold = [&](ArrayRef<Axis> leading, ArrayRef<Axis> trailing) {
    return builder.convert(unfoldAll(builder, tensor, leading, trailing)[0],
                           getElementTypeOrSelf(init));
  };
  WindowAxes axes(window, counts);
  if (!hasLongRows(window, counts))
    return builder.reduceLeading(unfold(axes.offsets, axes.positions), init,
                                 axes.offsets.size(), combine)[0];
  auto dims = llvm::to_vector(llvm::seq<int64_t>(
      std::ssize(counts), std::ssize(counts) + std::ssize(axes.offsets)));
  return builder.reduce(unfold(axes.positions, axes.offsets), init, dims,
                        combine)[0];
}

/// A reducer with an identity is commutative too, so a window can be reduced
/// along one dimension after another. That costs the sum of its sizes, and not
/// their product.
static Value reduceWithIdentity(TensorBuilder &builder, ReduceWindowOp op,
                                TypedAttr identity) {
  OperationName name =
      op.getBody().front().back().getOperand(0).getDefiningOp()->getName();
  Type element = identity.getType();
  Window window = getWindow(op);
  Shape counts = getShape(op.getResult(0));
  Value tensor = op.getInputs()[0];
  SmallVector<size_t> cuts = findCuts(window, counts);
  // What is stored between the steps must not be rounded.
  Type wide = cuts.size() > 1 && isa<FloatType>(element)
                  ? getComputeType(element)
                  : element;
  size_t done = 0;
  for (size_t cut : cuts) {
    Window part(window.size());
    Shape shape = getShape(tensor);
    for (; done < cut; ++done) {
      part[done] = window[done];
      shape[done] = counts[done];
    }
    Value neutral = builder.scalar(identity);
    tensor = builder.embed(
        tensor, builder.convert(neutral, getElementTypeOrSelf(tensor)), part);
    Value init = cut == window.size() ? op.getInitValues()[0] : neutral;
    tensor = reduceByOp(builder, name, tensor, builder.convert(init, wide),
                        part, shape);
  }
  return builder.convert(tensor, element);
}

static Values reduceInOrder(TensorBuilder &builder, ReduceWindowOp op) {
  auto combine =
      std::bind_front(&TensorBuilder::apply, &builder, std::ref(op.getBody()));
  Window window = getWindow(op);
  WindowAxes axes(window, getShape(op.getResult(0)));
  auto reduce = [&](const Operands &operands, TensorBuilder::Combiner how) {
    return builder.reduceLeading(
        unfoldAll(builder, operands.inputs, axes.offsets, axes.positions),
        operands.inits, axes.offsets.size(), how);
  };
  Operands given{op.getInputs(), op.getInitValues()};
  if (!hasPadding(window))
    return reduce(given, combine);
  Values results = reduce(padAndFlag(builder, given, window, true),
                          [&](ValueRange lhs, ValueRange rhs) {
                            return combineFlagged(builder, combine, lhs, rhs);
                          });
  results.pop_back();
  return results;
}

static void lowerReduceWindow(ReduceWindowOp op) {
  TensorBuilder builder(op);
  TypedAttr identity = getReducerIdentity(op.getBody());
  op.replaceAllUsesWith(identity
                            ? Values{reduceWithIdentity(builder, op, identity)}
                            : reduceInOrder(builder, op));
  op.erase();
}

//===----------------------------------------------------------------------===//
// select_and_scatter
//===----------------------------------------------------------------------===//

/// For each window, the row-major position of the element that it selects. One
/// that is all padding has -1, which a scatter drops.
static Value selectPositions(TensorBuilder &builder, SelectAndScatterOp op) {
  Shape shape = getShape(op.getInputs().front());
  Value positions = IotaOp::create(
      builder, getTensorType(product(shape), builder.getI64Type()), 0);
  Operands candidates{op.getInputs(), op.getInitValues()};
  candidates.add(builder.reshape(positions, shape),
                 builder.scalar(builder.getI64IntegerAttr(-1)));
  auto choose = [&](ValueRange held, ValueRange next) {
    Value stays =
        builder.apply(op.getSelect(), held.drop_back(), next.drop_back())[0];
    return selectAll(builder, stays, held, next);
  };

  Window window = getWindow(op);
  WindowAxes axes(window, getShape(op.getSources().front()));
  Operands padded = padAndFlag(builder, candidates, window, false);
  // `select` need not be associative, and `>=` is not where there are NaNs.
  Values chosen = builder.fold(
      unfoldAll(builder, padded.inputs, axes.offsets, axes.positions),
      padded.inits, axes.offsets.size(), [&](ValueRange lhs, ValueRange rhs) {
        return combineFlagged(builder, choose, lhs, rhs);
      });
  // With this, no other result of the fold is stored.
  return builder.copy(chosen[op.getInputs().size()]);
}

static void lowerSelectAndScatter(SelectAndScatterOp op) {
  TensorBuilder builder(op);
  Value positions = selectPositions(builder, op);
  Shape shape = getShape(op.getResult(0));
  Values inputs, updates;
  for (auto [init, source, result] :
       llvm::zip_equal(op.getInitValues(), op.getSources(), op.getResults())) {
    Type wide = getElementTypeOrSelf(result);
    inputs.push_back(
        builder.splat(builder.convert(init, wide), product(shape)));
    updates.push_back(builder.convert(source, wide));
  }
  auto dims = ScatterDimensionNumbersAttr::get(op.getContext(), {}, {0}, {}, {},
                                               {0}, std::ssize(shape));
  bool areDisjoint = llvm::all_of(getWindow(op), [](const WindowDim &dim) {
    return Facts().isAtMost(dim.size, dim.stride);
  });
  auto scatter =
      ScatterOp::create(builder, ValueRange(inputs).getTypes(), inputs,
                        positions, updates, dims, false, areDisjoint);
  scatter.getUpdateComputation().takeBody(op.getScatter());
  for (auto [old, flat] : llvm::zip(op.getResults(), scatter.getResults()))
    old.replaceAllUsesWith(builder.reshape(flat, shape));
  op.erase();
}

namespace {
struct LowerWindowsPass : impl::LowerWindowsPassBase<LowerWindowsPass> {
  void runOnOperation() override {
    if (failed(checkSymbolicShapes(getOperation())))
      return signalPassFailure();
    getOperation().walk(lowerReduceWindow);
    getOperation().walk(lowerSelectAndScatter);
  }
};
} // namespace

} // namespace mlir::hlo
