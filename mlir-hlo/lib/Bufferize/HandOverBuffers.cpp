// Ownership is decided here, at compile time. Upstream's deallocation carries
// it as run-time flags and compares pointers, which opaque handles do not
// allow.

#include "mlir-hlo/Bufferize/Passes.h"
#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"
#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_HANDOVERBUFFERSPASS
#include "mlir-hlo/Bufferize/Passes.h.inc"

static bool isBuffer(Value value) { return isa<MemRefType>(value.getType()); }

static bool isCast(Operation *op) {
  return isa_and_present<memref::CastOp, memref::ReinterpretCastOp>(op);
}

static Value skipCasts(Value buffer) {
  Operation *op = buffer.getDefiningOp();
  return isCast(op) ? skipCasts(op->getOperand(0)) : buffer;
}

/// The uses of `buffer` and of its casts, at any depth.
static SmallVector<OpOperand *> getUses(Value buffer) {
  SmallVector<OpOperand *> uses;
  for (OpOperand &use : buffer.getUses()) {
    uses.push_back(&use);
    if (isCast(use.getOwner()))
      uses.append(getUses(use.getOwner()->getResult(0)));
  }
  return uses;
}

static SmallVector<OpOperand *> getUsesIn(Operation *op, Value buffer) {
  return llvm::filter_to_vector(getUses(buffer), [&](OpOperand *use) {
    return op->isAncestor(use->getOwner());
  });
}

/// The op of `block` that is or holds the last use, if there is one.
static Operation *findLastUse(Block &block, Value buffer) {
  Operation *last = nullptr;
  for (OpOperand *use : getUses(buffer))
    if (Operation *op = block.findAncestorOpInBlock(*use->getOwner());
        op && (!last || last->isBeforeInBlock(op)))
      last = op;
  return last;
}

static bool passesOperands(Operation *op) {
  return isa<scf::ConditionOp, scf::ForOp, scf::WhileOp, scf::YieldOp>(op);
}

/// Whether only the results' elements at the same index depend on an element.
static bool isReadElementwise(Value tensor) {
  SetVector<Operation *> users(llvm::from_range, tensor.getUsers());
  for (size_t next = 0; next < users.size(); ++next) {
    if (!mhlo::isElementwise(users[next]) && !isa<mhlo::ReturnOp>(users[next]))
      return false;
    users.insert_range(users[next]->getUsers());
  }
  return true;
}

/// The input that could become `result` in place: the one that a scatter starts
/// from, or a loop's state that is read only where it is written.
static OpOperand *getUpdatedInput(lmhlo::FusionOp fusion, Value result) {
  auto scatter = result.getDefiningOp<mhlo::ScatterOp>();
  for (BlockArgument tensor : fusion.getBody().getArguments()) {
    OpOperand &input = fusion.getInputsMutable()[tensor.getArgNumber()];
    bool isState = isa<BlockArgument>(input.get()) &&
                   isa<scf::ForOp, scf::WhileOp>(
                       input.get().getParentBlock()->getParentOp());
    bool isUpdated =
        scatter
            ? scatter.getInputs()[cast<OpResult>(result).getResultNumber()] ==
                      tensor &&
                  tensor.hasOneUse()
            : fusion.getKind() == mhlo::FusionKind::Loop &&
                  fusion.getOutputs().size() == 1 && isState &&
                  isReadElementwise(tensor);
    if (isUpdated && tensor.getType() == result.getType())
      return &input;
  }
  return nullptr;
}

/// Such an input for each output of `op`, or else none.
static SmallVector<OpOperand *> getUpdatedInputs(Operation *op) {
  auto fusion = dyn_cast<lmhlo::FusionOp>(op);
  if (!fusion || fusion.getInPlace())
    return {};
  SmallVector<OpOperand *> inputs;
  for (Value result : fusion.getBody().front().back().getOperands())
    inputs.push_back(getUpdatedInput(fusion, result));
  if (llvm::is_contained(inputs, nullptr))
    return {};
  return inputs;
}

namespace {
/// Follows one block, with the buffers that it owns at each op.
class Owner {
public:
  Owner(Block &block, ValueRange given) : block(block) { receive(given); }
  void run();

private:
  void receive(ValueRange values) {
    owned.insert_range(llvm::make_filter_range(values, isBuffer));
  }
  bool canGiveUp(OpOperand &use);
  void handOver(OpOperand &use);
  void updateInPlace(lmhlo::FusionOp fusion, ArrayRef<OpOperand *> inputs);
  void visitBranches(scf::IfOp op);
  void visit(Operation *op);
  void free(Value buffer);

  Block &block;
  SetVector<Value> owned;
};
} // namespace

bool Owner::canGiveUp(OpOperand &use) {
  Value buffer = skipCasts(use.get());
  return owned.contains(buffer) &&
         findLastUse(block, buffer) == use.getOwner() &&
         getUsesIn(use.getOwner(), buffer).size() == 1;
}

void Owner::handOver(OpOperand &use) {
  Value buffer = use.get();
  if (canGiveUp(use)) {
    owned.remove(skipCasts(buffer));
    return;
  }
  ImplicitLocOpBuilder builder(use.getOwner()->getLoc(), use.getOwner());
  auto type = cast<MemRefType>(buffer.getType());
  SmallVector<Value> sizes;
  for (int64_t dim : llvm::seq(type.getRank()))
    if (type.isDynamicDim(dim))
      sizes.push_back(memref::DimOp::create(builder, buffer, dim));
  Value copy = memref::AllocOp::create(builder, type, sizes);
  memref::CopyOp::create(builder, buffer, copy);
  use.set(copy);
}

void Owner::updateInPlace(lmhlo::FusionOp fusion,
                          ArrayRef<OpOperand *> inputs) {
  SmallVector<Value> outputs = fusion.getOutputs();
  for (auto [output, input] : llvm::zip_equal(outputs, inputs))
    if (!output.getDefiningOp<memref::AllocOp>() ||
        output.getParentBlock() != &block ||
        output.getType() != input->get().getType() || !canGiveUp(*input))
      return;
  for (auto [output, input] : llvm::zip_equal(outputs, inputs)) {
    owned.remove(output);
    IRRewriter(fusion).replaceOp(output.getDefiningOp(), input->get());
  }
  fusion.setInPlace(true);
}

/// A buffer that ends here goes to both branches, if one can make use of that.
void Owner::visitBranches(scf::IfOp op) {
  auto takesOver = [](OpOperand *use) {
    return passesOperands(use->getOwner()) ||
           llvm::is_contained(getUpdatedInputs(use->getOwner()), use);
  };
  SmallVector<Value> given;
  for (Value buffer : owned)
    if (llvm::any_of(getUsesIn(op, buffer), takesOver) &&
        findLastUse(block, buffer) == op)
      given.push_back(buffer);
  owned.set_subtract(given);
  if (!given.empty() && !op.elseBlock()) {
    OpBuilder builder(op);
    builder.createBlock(&op.getElseRegion());
    scf::YieldOp::create(builder, op.getLoc());
  }
  for (Region *branch : op.getRegions())
    for (Block &nested : *branch)
      Owner(nested, given).run();
}

void Owner::visit(Operation *op) {
  if (auto inputs = getUpdatedInputs(op); !inputs.empty())
    updateInPlace(cast<lmhlo::FusionOp>(op), inputs);
  if (passesOperands(op))
    for (OpOperand &operand : op->getOpOperands())
      if (isBuffer(operand.get()))
        handOver(operand);
  if (auto branches = dyn_cast<scf::IfOp>(op))
    visitBranches(branches);
  if (isa<scf::ForOp, scf::WhileOp>(op))
    for (Region &region : op->getRegions())
      Owner(region.front(), region.getArguments()).run();
  if (isa<memref::AllocOp, scf::ForOp, scf::IfOp, scf::WhileOp>(op))
    receive(op->getResults());
}

void Owner::free(Value buffer) {
  Operation *definition = buffer.getDefiningOp();
  bool isLocal = definition && definition->getBlock() == &block;
  Operation *last = findLastUse(block, buffer);
  // Memory planning frees temporaries, and the caller frees results.
  if ((isLocal && isa<memref::AllocOp>(definition)) ||
      (last && last->hasTrait<OpTrait::IsTerminator>()))
    return;
  auto builder = OpBuilder::atBlockBegin(&block);
  if (last || isLocal)
    builder.setInsertionPointAfter(last ? last : definition);
  memref::DeallocOp::create(builder, buffer.getLoc(), buffer);
}

void Owner::run() {
  for (Operation &op : block)
    visit(&op);
  for (Value buffer : owned)
    free(buffer);
}

namespace {
struct HandOverBuffersPass
    : impl::HandOverBuffersPassBase<HandOverBuffersPass> {
  void runOnOperation() override {
    // With several blocks, a use in another one could come later.
    if (getOperation().getBody().hasOneBlock())
      Owner(getOperation().front(), {}).run();
  }
};
} // namespace

} // namespace mlir::hlo
