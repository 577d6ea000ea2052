// A fold is a loop nest within one element. Its innermost few steps are written
// out, so that their offsets are constants.

#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Emitter/ElementEmitter.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::hlo {

constexpr int64_t kMaxUnrolled = 9;

/// Folds into `running` along the first dimensions of the inputs, of which
/// `outer` has fixed some.
SmallVector<Value> ElementEmitter::emitFoldSteps(mhlo::FoldOp op, Index outer,
                                                 ArrayRef<Expr> index,
                                                 SmallVector<Value> running) {
  Shape shape = getShape(op.getInputs().front());
  ArrayRef<Expr> left =
      ArrayRef(shape).drop_front(outer.size()).drop_back(index.size());
  if (left.empty()) {
    llvm::append_range(outer, index);
    auto next = llvm::map_to_vector(
        op.getInputs(), [&](Value input) { return emit(input, outer); });
    return combine(op.getBody(), running, next);
  }

  auto step = [&](const Expr &at, ValueRange now) {
    Index inner = outer;
    inner.push_back(at);
    return emitFoldSteps(op, inner, index, now);
  };
  std::optional<int64_t> steps = product(left).getConstant();
  if (steps == 0)
    return running;
  if (left.front() == 1 || (steps && *steps <= kMaxUnrolled)) {
    for (int64_t at : llvm::seq(*left.front().getConstant()))
      running = step(at, running);
    return running;
  }
  Value begin = indices.emit(0);
  Value end = indices.emit(left.front());
  auto loop =
      scf::ForOp::create(builder, begin, end, indices.emit(1), running,
                         [](OpBuilder &, Location, Value, ValueRange) {});
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(loop.getBody());
  Scope scope(*this);
  scf::YieldOp::create(
      builder, step(indices.bindIndex(loop.getInductionVar(), left.front()),
                    loop.getRegionIterArgs()));
  return loop.getResults();
}

Value ElementEmitter::emitFold(OpResult result, ArrayRef<Expr> index) {
  auto op = cast<mhlo::FoldOp>(result.getOwner());
  bool isUniform = llvm::all_of(
      index, [&](const Expr &at) { return indices.isUniform(at); });
  auto inits = llvm::map_to_vector(op.getInitValues(), [&](Value init) {
    Value start = emit(init, {});
    return isUniform ? start : indices.splat(start);
  });
  SmallVector<Value> folded = emitFoldSteps(op, {}, index, inits);
  for (auto [tensor, element] : llvm::zip_equal(op.getResults(), folded))
    remember(tensor, index, element);
  return folded[result.getResultNumber()];
}

} // namespace mlir::hlo
