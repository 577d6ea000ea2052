// From the last op to the first, each asks its operands for the broadcasts that
// were asked of it. From the first to the last, those are then made.

#include "MergeAssuming.h"
#include "ResolveShapes.h"
#include "mlir-hlo/Analysis/ExtentSources.h"
#include "mlir-hlo/Dialect/chlo/ChloOps.h"
#include "mlir-hlo/Transforms/Passes.h"
#include "mlir-hlo/Transforms/ShapeOps.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Iterators.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_BROADCASTPROPAGATIONPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

using namespace mhlo;

/// An op is made once for each broadcast of it. This bounds the growth.
constexpr size_t maxCopies = 4;

namespace {
/// The broadcasts in one block that have one shape.
struct Target {
  SourceList shape;
  /// It gives the shape, so nothing is broadcast to that before it.
  DynamicBroadcastInDimOp first;
};

/// A broadcast of some tensor.
struct Request {
  Target *target;
  SmallVector<int64_t> dims;

  bool operator==(const Request &) const = default;
};

class Propagation {
public:
  explicit Propagation(Operation *root) : root(root), sources(root) {}
  void run();

private:
  Request getOwnRequest(DynamicBroadcastInDimOp op);
  Value &getAnswer(Value tensor, const Request &request);
  void plan(Operation *op);
  void broadcastLeaves(Operation *op, const Request &request);
  Value copy(Operation *op, const Request &request);
  void keepChecks(Operation *op);

  Operation *root;
  ExtentSources sources;
  CheckedBroadcasts checked;
  std::map<std::tuple<SourceList, const void *, Block *>, Target> targets;
  /// What is asked of each tensor, and the value that gives it.
  DenseMap<Value, SmallVector<std::pair<Request, Value>, 1>> answers;
  /// What each op hands on to its operands, from the last op to the first.
  llvm::MapVector<Operation *, SmallVector<Request, 1>> handed;
  /// The ops that go, each with the request that replaces it if it is used.
  DenseMap<Operation *, std::optional<Request>> doomed;
};
} // namespace

static RankedTensorType getType(Value tensor) {
  return cast<RankedTensorType>(tensor.getType());
}

static bool isBroadcast(Operation *op) {
  return isa<BroadcastInDimOp, DynamicBroadcastInDimOp>(op);
}

static ArrayRef<int64_t> getDims(Operation *broadcast) {
  return broadcast->getAttrOfType<DenseI64ArrayAttr>("broadcast_dimensions")
      .asArrayRef();
}

static bool isMovable(Operation *op) {
  return isBroadcast(op) ||
         (chlo::isRankAgnostic(op) && !hasUnrankedTensors(op) &&
          !op->hasTrait<chlo::BroadcastingTrait>());
}

/// Whether a broadcast of an op's result is one of this operand. It is not for
/// a shape, or for a scalar that `select` or `clamp` takes among tensors.
static bool follows(OpOperand &use) {
  if (isBroadcast(use.getOwner()))
    return use.getOperandNumber() == 0;
  return getType(use.get()).getRank() ==
         getType(use.getOwner()->getResult(0)).getRank();
}

static Request getOperandRequest(Operation *op, Request request) {
  if (isBroadcast(op))
    request.dims = llvm::map_to_vector(
        getDims(op), [&](int64_t dim) { return request.dims[dim]; });
  return request;
}

//===----------------------------------------------------------------------===//
// Planning
//===----------------------------------------------------------------------===//

/// The request that the result of `op` is the answer to.
Request Propagation::getOwnRequest(DynamicBroadcastInDimOp op) {
  SourceList shape = sources.getElements(op.getOutputDimensions())
                         .value_or(sources.getShape(op));
  Type type = op.getType().clone(IntegerType::get(op.getContext(), 1));
  Target &target = targets[{shape, type.getAsOpaquePointer(), op->getBlock()}];
  target = {shape, op};
  return {&target, llvm::to_vector(llvm::seq(op.getType().getRank()))};
}

Value &Propagation::getAnswer(Value tensor, const Request &request) {
  auto &known = answers[tensor];
  for (auto &[asked, answer] : known)
    if (asked == request)
      return answer;
  return known.emplace_back(request, nullptr).second;
}

void Propagation::plan(Operation *op) {
  Value result = op->getResult(0);
  auto requests = llvm::to_vector<1>(llvm::make_first_range(answers[result]));
  // Work does not move into a loop or a branch.
  bool passes = requests.size() <= maxCopies &&
                llvm::all_of(requests, [&](const Request &request) {
                  return getBlockAroundAssuming(request.target->first) ==
                         getBlockAroundAssuming(op);
                });
  bool isUsed = !passes || llvm::any_of(result.getUses(), [&](OpOperand &use) {
    return !doomed.contains(use.getOwner()) || !follows(use);
  });
  if (!passes || (isUsed && !isBroadcast(op)))
    requests.clear();

  if (!isUsed) {
    doomed[op] = std::nullopt;
  } else if (auto broadcast = dyn_cast<DynamicBroadcastInDimOp>(op)) {
    Request own = getOwnRequest(broadcast);
    doomed[op] = own;
    if (!llvm::is_contained(requests, own))
      requests.push_back(own);
  }
  for (OpOperand &use : op->getOpOperands())
    if (follows(use))
      for (const Request &request : requests)
        getAnswer(use.get(), getOperandRequest(op, request));
  handed[op] = requests;
}

//===----------------------------------------------------------------------===//
// Rewriting
//===----------------------------------------------------------------------===//

/// A builder at the first place that has both `tensor` and the target's shape.
static ImplicitLocOpBuilder getBuilder(Value tensor, const Target &target,
                                       Location loc) {
  Operation *first = target.first, *owner = tensor.getDefiningOp();
  ImplicitLocOpBuilder builder(loc, first);
  if (owner && owner->getBlock() == first->getBlock() &&
      !owner->isBeforeInBlock(first))
    builder.setInsertionPointAfter(owner);
  return builder;
}

/// Broadcasts those operands of `op` that do not hand the request on.
void Propagation::broadcastLeaves(Operation *op, const Request &request) {
  Request asked = getOperandRequest(op, request);
  DynamicBroadcastInDimOp first = asked.target->first;
  for (OpOperand &use : op->getOpOperands()) {
    Value leaf = use.get();
    if (!follows(use) || getAnswer(leaf, asked) ||
        llvm::is_contained(handed.lookup(leaf.getDefiningOp()), asked))
      continue;
    ImplicitLocOpBuilder builder =
        getBuilder(leaf, *asked.target, op->getLoc());
    RankedTensorType type = first.getType().clone(getElementTypeOrSelf(leaf));
    SourceList shape = sources.getShape(leaf);
    checked.add(first, shape, sources.getShape(first), asked.dims);
    Value &answer = getAnswer(leaf, asked) = leaf;
    if (shape != asked.target->shape || !llvm::is_sorted(asked.dims))
      answer = createBroadcast(builder, leaf, type, first.getOutputDimensions(),
                               asked.dims);
    else if (type != leaf.getType())
      answer = ConvertOp::create(builder, type, leaf);
  }
}

/// Makes what `op` is in the shape of the target, of its operands' answers.
Value Propagation::copy(Operation *op, const Request &request) {
  if (isBroadcast(op))
    return getAnswer(op->getOperand(0), getOperandRequest(op, request));
  Operation *copy =
      getBuilder(op->getResult(0), *request.target, op->getLoc()).clone(*op);
  for (OpOperand &use : op->getOpOperands())
    if (follows(use))
      copy->setOperand(use.getOperandNumber(), getAnswer(use.get(), request));
  Value result = copy->getResult(0);
  result.setType(
      request.target->first.getType().clone(getElementTypeOrSelf(result)));
  return result;
}

/// The shape of `tensor`, in which resolving it leaves the static extents.
static Value createDeclaredShape(ImplicitLocOpBuilder &builder, Value tensor) {
  RankedTensorType type = getType(tensor);
  if (std::cmp_equal(type.getNumDynamicDims(), type.getRank()))
    return shape::ShapeOfOp::create(builder, tensor);
  return tensor::FromElementsOp::create(
      builder, llvm::map_to_vector(llvm::seq(type.getRank()), [&](int64_t dim) {
        return builder.createOrFold<tensor::DimOp>(tensor, dim);
      }));
}

/// Makes constraints of what `op` checks, and nothing else will.
void Propagation::keepChecks(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op->getNextNode());
  Value result = op->getResult(0), operand = op->getOperand(0);
  SourceList shape = sources.getShape(result);
  Value declared;
  auto getDeclared = [&] {
    return declared ? declared
                    : declared = createDeclaredShape(builder, result);
  };
  auto requireResultShape = [&](Value given) {
    shape::CstrEqOp::create(builder, ValueRange{given, getDeclared()});
  };
  if (!isBroadcast(op)) {
    for (OpOperand &use : op->getOpOperands())
      if (follows(use) && sources.getShape(use.get()) != shape)
        requireResultShape(shape::ShapeOfOp::create(builder, use.get()));
    return;
  }
  if (auto dynamic = dyn_cast<DynamicBroadcastInDimOp>(op);
      dynamic && !doomed[op] &&
      sources.getElements(dynamic.getOutputDimensions()) != shape)
    requireResultShape(castToIndices(builder, dynamic.getOutputDimensions()));
  if (!checked.covers(op, sources.getShape(operand), shape, getDims(op))) {
    SmallVector<Value> shapes = {
        createAlignedShape(builder, operand, getDims(op), std::ssize(shape)),
        getDeclared()};
    shape::CstrBroadcastableOp::create(builder, shapes);
    requireResultShape(
        createBroadcastShape(builder, shapes, std::ssize(shape)));
    checked.add(op, sources.getShape(operand), shape, getDims(op));
  }
}

/// A broadcast that had nowhere to go keeps its hints and other attributes.
static void replaceBroadcast(Operation *op, Value answer) {
  auto made = answer.getDefiningOp<DynamicBroadcastInDimOp>();
  if (made && made.getOperand() == op->getOperand(0))
    made->setAttrs(op->getAttrDictionary());
  op->getResult(0).replaceAllUsesWith(answer);
}

void Propagation::run() {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (isa<shape::CstrBroadcastableOp>(op))
      checked.addConstraint(op, sources);
    else if (isMovable(op))
      plan(op);
  });
  for (auto &[op, requests] : llvm::reverse(handed))
    for (const Request &request : requests)
      broadcastLeaves(op, request);
  for (auto &[op, requests] : llvm::reverse(handed)) {
    for (const Request &request : requests) {
      Value answer = copy(op, request);
      getAnswer(op->getResult(0), request) = answer;
    }
    if (doomed.contains(op))
      keepChecks(op);
  }

  for (Operation *op : handed.keys())
    if (std::optional<Request> own = doomed.lookup(op))
      replaceBroadcast(op, getAnswer(op->getResult(0), *own));
  resolveShapes(root);
  for (Operation *op : handed.keys())
    if (doomed.contains(op))
      op->erase();
}

namespace {
struct BroadcastPropagation
    : impl::BroadcastPropagationPassBase<BroadcastPropagation> {
  void runOnOperation() override {
    mergeAssumingRegions(getOperation());
    eraseDeadShapes(getOperation());
    Propagation(getOperation()).run();
    eraseDeadShapes(getOperation());
  }
};
} // namespace

} // namespace mlir::hlo
