#include "mlir-hlo/Dialect/lmhlo/BufferBodies.h"

#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"
#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::lmhlo {

/// The tensor that each buffer holds.
using Contents = DenseMap<Value, Value>;

static LogicalResult restate(OpBuilder &builder, Operation *op,
                             Contents &contents) {
  if (isa<memref::AllocOp, memref::AllocaOp, memref::DeallocOp>(op))
    return success();
  auto twin = dyn_cast<TwinOpInterface>(op);
  if (!twin && !isa<memref::CopyOp>(op))
    return op->emitOpError("is not supported in a body on buffers");
  ValueRange inputs = twin ? twin.getInputs() : op->getOperands().take_front();
  SmallVector<Value> values = llvm::map_to_vector(
      inputs, [&](Value buffer) { return contents.lookup(buffer); });
  if (llvm::is_contained(values, nullptr))
    return op->emitOpError("reads a buffer that its body has not written");
  if (twin && op->getName().stripDialect() != "copy")
    values = createTensorOp(builder, twin, values)->getResults();
  for (auto [buffer, value] :
       llvm::zip_equal(op->getOperands().drop_front(inputs.size()), values)) {
    if (buffer.getParentBlock() != op->getBlock())
      return op->emitOpError("writes a buffer from outside its body");
    contents[buffer] = value;
  }
  return success();
}

static bool isWritten(Value buffer) {
  return llvm::any_of(buffer.getUsers(), [&](Operation *user) {
    return hasEffect<MemoryEffects::Write>(user, buffer);
  });
}

static LogicalResult moveToTensors(Region &region) {
  Block &old = region.front();
  Location loc = old.back().getLoc();
  if (!llvm::all_of(old.getArgumentTypes(), llvm::IsaPred<MemRefType>))
    return emitError(loc, "this ends only a body whose arguments are buffers");
  OpBuilder builder(region.getContext());
  Block *body = builder.createBlock(&region, region.end());
  Contents contents;
  auto inputs = old.getArguments().take_until(isWritten);
  for (Value input : inputs)
    contents[input] =
        body->addArgument(getPlainTensorType(input.getType()), input.getLoc());
  for (Operation &op : old.without_terminator())
    if (failed(restate(builder, &op, contents)))
      return failure();

  auto results = llvm::map_to_vector(
      old.getArguments().drop_front(inputs.size()),
      [&](Value buffer) { return contents.lookup(buffer); });
  if (llvm::is_contained(results, nullptr))
    return emitError(loc, "a body on buffers must write its last arguments, "
                          "and no others");
  mhlo::ReturnOp::create(builder, loc, results);
  old.dropAllReferences();
  old.erase();
  return success();
}

LogicalResult moveBodiesToTensors(Operation *op) {
  for (Region &region : op->getRegions())
    if (region.hasOneBlock() && !region.front().empty() &&
        isa<TerminatorOp>(region.front().back()) &&
        failed(moveToTensors(region)))
      return failure();
  return success();
}

void moveAllBodiesToTensors(Operation *root) {
  root->walk([](TwinOpInterface twin) { (void)moveBodiesToTensors(twin); });
}

} // namespace mlir::lmhlo
