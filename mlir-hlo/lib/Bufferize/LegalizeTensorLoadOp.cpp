#include "Aliasing.h"
#include "Bridges.h"
#include "TensorReads.h"
#include "mlir-hlo/Bufferize/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_LEGALIZETENSORLOADOPPASS
#include "mlir-hlo/Bufferize/Passes.h.inc"

static void generateShape(shape::ShapeOfOp shape, Value buffer) {
  IRRewriter rewriter(shape);
  auto type = cast<RankedTensorType>(shape.getType());
  SmallVector<Value> length;
  if (!type.hasStaticShape())
    length.push_back(memref::RankOp::create(rewriter, shape.getLoc(), buffer));
  rewriter.replaceOpWithNewOp<tensor::GenerateOp>(
      shape, type, length, [&](OpBuilder &body, Location loc, ValueRange dim) {
        tensor::YieldOp::create(
            body, loc, memref::DimOp::create(body, loc, buffer, dim.front()));
      });
}

/// Upstream folds an element of the shape of a buffer to a `tensor.dim` of the
/// buffer, which is invalid. So a shape that an op may look into is spelled
/// out.
static void readShapeFromBuffer(shape::ShapeOfOp shape, Value buffer) {
  for (Operation *user : llvm::to_vector(shape->getUsers()))
    if (auto extract = dyn_cast<tensor::ExtractOp>(user))
      IRRewriter(user).replaceOpWithNewOp<memref::DimOp>(
          user, buffer, extract.getIndices().front());
  if (shape->use_empty())
    shape.erase();
  else if (!isa<TensorType>(shape.getType()) ||
           llvm::all_of(shape->getUsers(), llvm::IsaPred<func::ReturnOp>))
    shape.setOperand(buffer);
  else if (!expandShapeOf(shape))
    generateShape(shape, buffer);
}

void readFromBuffer(bufferization::ToTensorOp tensor,
                    function_ref<bool(Operation *)> isCurrent) {
  Value buffer = tensor.getBuffer();
  // These come first, since they may leave a `tensor.dim` for each extent.
  for (Operation *user : llvm::to_vector(tensor->getUsers()))
    if (auto shape = dyn_cast<shape::ShapeOfOp>(user))
      readShapeFromBuffer(shape, buffer);
  for (Operation *user : llvm::to_vector(tensor->getUsers())) {
    auto extract = dyn_cast<tensor::ExtractOp>(user);
    if (extract && !isCurrent(extract))
      continue;
    IRRewriter rewriter(user);
    if (extract)
      rewriter.replaceOpWithNewOp<memref::LoadOp>(user, buffer,
                                                  extract.getIndices());
    else if (auto dim = dyn_cast<tensor::DimOp>(user))
      rewriter.replaceOp(user, rewriter.createOrFold<memref::DimOp>(
                                   user->getLoc(), buffer, dim.getIndex()));
    else if (isa<tensor::RankOp>(user))
      rewriter.replaceOpWithNewOp<memref::RankOp>(user, buffer);
  }
  if (tensor->use_empty())
    tensor.erase();
}

/// Whether `op` does more than access buffers, as an assertion or a call does.
static bool mayStop(Operation &op) {
  auto effects = getEffectsRecursively(&op);
  return !effects ||
         llvm::any_of(*effects, [](MemoryEffects::EffectInstance &effect) {
           return !effect.getValue();
         });
}

/// Moves `op` ahead of `other` in its block, if its operands allow, and nothing
/// from there on may be what keeps its indices in range.
static bool moveAhead(Operation *op, Operation *other) {
  if (std::any_of(other->getIterator(), op->getIterator(), mayStop))
    return false;
  auto late = llvm::filter_to_vector(op->getOperands(), [&](Value operand) {
    Operation *source = operand.getDefiningOp();
    return source && source->getBlock() == other->getBlock() &&
           !source->isBeforeInBlock(other);
  });
  if (!llvm::all_of(
          late, [](Value value) { return matchPattern(value, m_Constant()); }))
    return false;
  for (Value constant : late)
    constant.getDefiningOp()->moveBefore(other);
  op->moveBefore(other);
  return true;
}

/// Whether no write comes between `tensor` and `extract`, or now comes after.
static bool makeCurrent(bufferization::ToTensorOp tensor, Operation *extract,
                        const Aliasing &aliasing) {
  Operation *user = tensor->getBlock()->findAncestorOpInBlock(*extract);
  if (!user)
    return !aliasing.mayAccess(tensor->getParentOp(), tensor.getBuffer(),
                               Access::Write);
  Operation *write =
      aliasing.findAccess(tensor, user, tensor.getBuffer(), Access::Write);
  // In a region, a condition may be what keeps its indices in range.
  return !write || (user == extract && moveAhead(extract, write));
}

namespace {
struct LegalizeTensorLoadOpPass
    : impl::LegalizeTensorLoadOpPassBase<LegalizeTensorLoadOpPass> {
  void runOnOperation() override {
    SmallVector<bufferization::ToTensorOp> tensors;
    getOperation()->walk([&](bufferization::ToTensorOp tensor) {
      if (isa<BaseMemRefType>(tensor.getBuffer().getType()))
        tensors.push_back(tensor);
    });
    Aliasing aliasing(getOperation());
    for (bufferization::ToTensorOp tensor : tensors)
      readFromBuffer(tensor, [&](Operation *extract) {
        return makeCurrent(tensor, extract, aliasing);
      });
  }
};
} // namespace

} // namespace mlir::hlo
