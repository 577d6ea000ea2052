#include "Context.h"
#include "disc-ral/Transforms/Passes.h"
#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::disc_ral {

#define GEN_PASS_DEF_PLACEBUFFERSPASS
#include "disc-ral/Transforms/Passes.h.inc"

namespace {

/// Gives each distinct value an index in the module's table of constants.
class ConstantTable {
public:
  explicit ConstantTable(ModuleOp module) : module(module), symbols(module) {
    if (auto known = module->getAttrOfType<ArrayAttr>(kConstantsAttrName))
      for (Attribute value : known)
        getIndex(value);
  }

  LogicalResult receive(memref::GetGlobalOp op);
  /// Writes the table to the module, in place of the globals.
  void finish();

private:
  uint64_t getIndex(Attribute value) {
    return indices.try_emplace(value, indices.size()).first->second;
  }

  ModuleOp module;
  SymbolTable symbols;
  llvm::MapVector<Attribute, uint64_t> indices;
};

struct PlaceBuffersPass : impl::PlaceBuffersPassBase<PlaceBuffersPass> {
  using Base::Base;
  void runOnOperation() override;
  Value getHostBuffer(ImplicitLocOpBuilder &builder, Value buffer);
  Value bringToHost(ImplicitLocOpBuilder &builder, Value context, Value buffer);
  LogicalResult placeCall(lmhlo::LibraryCallOp call);
  LogicalResult placeLoads(Block &block);
};

} // namespace

LogicalResult ConstantTable::receive(memref::GetGlobalOp op) {
  Value context = getExecutionContextOrError(op);
  if (!context)
    return failure();
  ElementsAttr value =
      symbols.lookup<memref::GlobalOp>(op.getName()).getConstantInitValue();
  if (!value)
    return op.emitError("only constant globals are supported");
  IRRewriter rewriter(op);
  rewriter.replaceOpWithNewOp<RecvConstantOp>(op, op.getType(), context,
                                              getIndex(value));
  return success();
}

void ConstantTable::finish() {
  for (auto global :
       llvm::make_early_inc_range(module.getOps<memref::GlobalOp>()))
    global.erase();
  if (!indices.empty())
    module->setAttr(
        kConstantsAttrName,
        ArrayAttr::get(module.getContext(), llvm::to_vector(indices.keys())));
}

/// The memory that stands for `buffer` on the host.
Value PlaceBuffersPass::getHostBuffer(ImplicitLocOpBuilder &builder,
                                      Value buffer) {
  auto host = HostMemoryAttr::get(builder.getContext());
  auto type = cast<MemRefType>(buffer.getType());
  if (sharedMemory)
    return memref::MemorySpaceCastOp::create(
        builder, MemRefType(MemRefType::Builder(type).setMemorySpace(host)),
        buffer);
  return memref::AllocOp::create(
      builder, memref::getMixedSizes(builder, builder.getLoc(), buffer),
      type.getElementType(), host);
}

Value PlaceBuffersPass::bringToHost(ImplicitLocOpBuilder &builder,
                                    Value context, Value buffer) {
  Value onHost = getHostBuffer(builder, buffer);
  if (!sharedMemory)
    CopyOp::create(builder, context, buffer, onHost);
  return onHost;
}

/// Libraries give outputs that few programs want, such as their scratch.
static bool isEverRead(Value buffer) {
  return !buffer.getDefiningOp<memref::AllocOp>() ||
         !llvm::all_of(buffer.getUsers(), llvm::IsaPred<memref::DimOp>);
}

LogicalResult PlaceBuffersPass::placeCall(lmhlo::LibraryCallOp call) {
  Value context = getExecutionContextOrError(call);
  if (!context)
    return failure();
  ImplicitLocOpBuilder builder(call.getLoc(), call->getNextNode());
  SmallVector<Value> inputs, outputs;
  for (Value input : call.getInputs())
    inputs.push_back(bringToHost(builder, context, input));
  for (Value output : call.getOutputs())
    outputs.push_back(getHostBuffer(builder, output));
  CallOp::create(builder, context, call.getCallee(), inputs, outputs,
                 call.getInterleaved());
  SmallVector<Value> targets = call.getOutputs();
  call.erase();
  for (auto [from, to] : llvm::zip_equal(outputs, targets))
    if (!sharedMemory && isEverRead(to))
      CopyOp::create(builder, context, from, to);
  return success();
}

static WalkResult placeCopy(memref::CopyOp op) {
  Value context = getExecutionContextOrError(op);
  if (!context)
    return WalkResult::interrupt();
  IRRewriter(op).replaceOpWithNewOp<CopyOp>(op, context, op.getSource(),
                                            op.getTarget());
  return WalkResult::advance();
}

LogicalResult PlaceBuffersPass::placeLoads(Block &block) {
  // A copy waits for the device, so loads share one until something may write.
  DenseMap<Value, Value> hostBuffers;
  for (Operation &op : block) {
    if (mightHaveEffect<MemoryEffects::Write>(&op) &&
        (op.getNumRegions() > 0 ||
         llvm::any_of(op.getOperandTypes(), llvm::IsaPred<MemRefType>)))
      hostBuffers.clear();
    auto load = dyn_cast<memref::LoadOp>(op);
    if (!load || isInHostMemory(load.getMemRefType()))
      continue;
    Value context = getExecutionContextOrError(load);
    if (!context)
      return failure();
    ImplicitLocOpBuilder builder(load.getLoc(), load);
    Value &hostBuffer = hostBuffers[load.getMemref()];
    if (!hostBuffer)
      hostBuffer = bringToHost(builder, context, load.getMemref());
    load.getMemrefMutable().assign(hostBuffer);
  }
  return success();
}

void PlaceBuffersPass::runOnOperation() {
  ConstantTable constants(getOperation());
  for (auto function : getOperation().getOps<func::FuncOp>()) {
    auto receive = [&](memref::GetGlobalOp op) -> WalkResult {
      return constants.receive(op);
    };
    auto call = [&](lmhlo::LibraryCallOp op) -> WalkResult {
      return placeCall(op);
    };
    auto place = [&](Block *block) -> WalkResult { return placeLoads(*block); };
    if (function.walk(receive).wasInterrupted() ||
        function.walk(placeCopy).wasInterrupted() ||
        function.walk(call).wasInterrupted() ||
        function.walk(place).wasInterrupted())
      return signalPassFailure();
  }
  constants.finish();
}

} // namespace mlir::disc_ral
