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

static Value skipCasts(Value buffer) {
  auto cast = buffer.getDefiningOp<memref::CastOp>();
  return cast ? skipCasts(cast.getSource()) : buffer;
}

/// The uses of `buffer` and of its casts, at any depth.
static SmallVector<OpOperand *> getUses(Value buffer) {
  SmallVector<OpOperand *> uses;
  for (OpOperand &use : buffer.getUses()) {
    uses.push_back(&use);
    if (auto cast = dyn_cast<memref::CastOp>(use.getOwner()))
      uses.append(getUses(cast));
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

/// The input that `op` could update in place: the one that a scatter starts
/// from, or a loop's state that is read only where it is written.
static OpOperand *getUpdatedInput(Operation *op) {
  auto fusion = dyn_cast<lmhlo::FusionOp>(op);
  if (!fusion || fusion.getOutputs().size() != 1 || fusion.getInPlace())
    return nullptr;
  Block &body = fusion.getBody().front();
  Value result = body.getTerminator()->getOperand(0);
  auto scatter = result.getDefiningOp<mhlo::ScatterOp>();
  for (BlockArgument tensor : body.getArguments()) {
    OpOperand &input = fusion.getInputsMutable()[tensor.getArgNumber()];
    bool isState = isa<BlockArgument>(input.get()) &&
                   isa<scf::ForOp, scf::WhileOp>(
                       input.get().getParentBlock()->getParentOp());
    bool isUpdated =
        scatter ? scatter.getInputs()[0] == tensor && tensor.hasOneUse()
                : fusion.getKind() == mhlo::FusionKind::Loop && isState &&
                      isReadElementwise(tensor);
    if (isUpdated && tensor.getType() == result.getType())
      return &input;
  }
  return nullptr;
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
  void updateInPlace(lmhlo::FusionOp fusion, OpOperand &input);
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

void Owner::updateInPlace(lmhlo::FusionOp fusion, OpOperand &input) {
  auto output = fusion.getOutputs()[0].getDefiningOp<memref::AllocOp>();
  if (!output || output->getBlock() != &block ||
      output.getType() != input.get().getType() || !canGiveUp(input))
    return;
  owned.remove(output);
  IRRewriter(output).replaceOp(output, input.get());
  fusion.setInPlace(true);
}

/// A buffer that ends here goes to both branches, if one can make use of that.
void Owner::visitBranches(scf::IfOp op) {
  auto takesOver = [](OpOperand *use) {
    return passesOperands(use->getOwner()) ||
           getUpdatedInput(use->getOwner()) == use;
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
  if (OpOperand *input = getUpdatedInput(op))
    updateInPlace(cast<lmhlo::FusionOp>(op), *input);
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
