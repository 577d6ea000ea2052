#include "ResolveShapes.h"

#include "mlir-hlo/Analysis/ExtentSources.h"
#include "mlir-hlo/Analysis/Reify.h"
#include "mlir-hlo/Dialect/chlo/ChloOps.h"
#include "mlir-hlo/Transforms/ShapeOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Iterators.h"

namespace mlir::hlo {

using namespace mhlo;

/// An operand that has the shape of the result.
static Value findLikeOperand(OpResult result) {
  Operation *op = result.getOwner();
  if (!chlo::isRankAgnostic(op) || op->hasTrait<chlo::BroadcastingTrait>())
    return nullptr;
  // The first operand of these may be a scalar.
  return op->getOperand(isa<ClampOp, SelectOp>(op) ? 1 : 0);
}

/// `shape` as the `shape.shape_of` that it replaces gave it.
static Value castShape(ImplicitLocOpBuilder &builder, Value shape, Type type) {
  if (isa<shape::ShapeType>(type))
    return shape::FromExtentTensorOp::create(builder, shape);
  return builder.createOrFold<tensor::CastOp>(type, shape);
}

static bool isResolvable(Operation *query) {
  auto dim = dyn_cast<tensor::DimOp>(query);
  if (!dim)
    return isa<shape::ShapeOfOp>(query);
  auto rank = static_cast<uint64_t>(dim.getSource().getType().getRank());
  return static_cast<uint64_t>(dim.getConstantIndex().value_or(-1)) < rank;
}

/// Answers all `queries` about a tensor from one shape or one list of extents.
static void answer(ImplicitLocOpBuilder &builder, ArrayRef<Operation *> queries,
                   Value shape, ArrayRef<Value> extents) {
  for (Operation *query : queries) {
    Value answer;
    if (auto dim = dyn_cast<tensor::DimOp>(query)) {
      int64_t position = dim.getConstantIndex().value_or(0);
      answer = !extents.empty()
                   ? extents[position]
                   : builder.createOrFold<tensor::ExtractOp>(
                         shape, ValueRange{arith::ConstantIndexOp::create(
                                    builder, position)});
    } else {
      if (!shape)
        shape = tensor::FromElementsOp::create(builder, extents);
      answer = castShape(builder, shape, query->getResult(0).getType());
    }
    IRRewriter(query).replaceOp(query, answer);
  }
}

static void resolve(OpResult result) {
  if (!isa<RankedTensorType>(result.getType()) ||
      hasUnrankedTensors(result.getOwner()) ||
      cast<RankedTensorType>(result.getType()).getRank() == 0)
    return;
  auto queries = llvm::filter_to_vector(result.getUsers(), isResolvable);
  if (queries.empty())
    return;
  ImplicitLocOpBuilder builder(result.getLoc(), result.getOwner());
  if (Value like = findLikeOperand(result)) {
    for (Operation *query : queries)
      query->setOperand(0, like);
  } else if (Value shape = getResultShapeOperand(result.getOwner())) {
    answer(builder, queries, castToIndices(builder, shape), {});
  } else if (auto extents = reifyShape(builder, result); succeeded(extents)) {
    answer(
        builder, queries, nullptr,
        getValueOrCreateConstantIndexOp(builder, builder.getLoc(), *extents));
  }
}

/// Leaves one `shape.shape_of` of each type for `tensor`, ahead of all uses.
static void shareShapeOf(Value tensor) {
  llvm::SmallDenseMap<Type, Operation *> shared;
  for (Operation *query : llvm::filter_to_vector(
           tensor.getUsers(), llvm::IsaPred<shape::ShapeOfOp>)) {
    auto [first, isNew] =
        shared.try_emplace(query->getResult(0).getType(), query);
    if (!isNew)
      IRRewriter(query).replaceOp(query, first->second);
    else if (Operation *owner = tensor.getDefiningOp())
      query->moveAfter(owner);
    else
      query->moveBefore(tensor.getParentBlock(),
                        tensor.getParentBlock()->begin());
  }
}

static void flattenBroadcasts(Operation *op) {
  SetVector<Value> shapes;
  for (Value shape : op->getOperands()) {
    while (auto cast = shape.getDefiningOp<tensor::CastOp>())
      shape = cast.getSource();
    if (auto inner = shape.getDefiningOp<shape::BroadcastOp>())
      shapes.insert_range(inner.getShapes());
    else
      shapes.insert(shape);
  }
  // A constraint needs two operands.
  if (shapes.size() > 1)
    op->setOperands(shapes.getArrayRef());
}

void resolveShapes(Operation *root) {
  SmallVector<Value> tensors;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    for (Region &region : op->getRegions())
      for (Block &block : region)
        llvm::append_range(tensors, block.getArguments());
    llvm::append_range(tensors, op->getResults());
  });
  llvm::erase_if(tensors, [](Value value) {
    return !isa<TensorType>(value.getType()) ||
           value.getDefiningOp<shape::ShapeOfOp>();
  });
  // Users come first, so each op is resolved once, for all that ask.
  for (Value tensor : llvm::reverse(tensors)) {
    if (auto result = dyn_cast<OpResult>(tensor))
      resolve(result);
    shareShapeOf(tensor);
  }
  root->walk([](Operation *op) {
    if (isa<shape::BroadcastOp, shape::CstrBroadcastableOp>(op))
      flattenBroadcasts(op);
  });
}

void eraseDeadShapes(Operation *root) {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (isa_and_present<arith::ArithDialect, shape::ShapeDialect,
                        tensor::TensorDialect>(op->getDialect()) &&
        op->getNumRegions() == 0 && isOpTriviallyDead(op))
      op->erase();
  });
}

} // namespace mlir::hlo
