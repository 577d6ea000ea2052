#include "disc-ral/Dialect/RalOps.h"
#include "disc-ral/Transforms/Passes.h"
#include "mlir-hlo/Dialect/mhlo/Weights.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::disc_ral {

#define GEN_PASS_DEF_INJECTEXECUTIONCONTEXTPASS
#include "disc-ral/Transforms/Passes.h.inc"

namespace {

/// A call of a function that has a body.
struct Call {
  func::CallOp op;
  func::FuncOp caller;
  func::FuncOp callee;
};

struct InjectExecutionContextPass
    : impl::InjectExecutionContextPassBase<InjectExecutionContextPass> {
  using Base::Base;
  void runOnOperation() override;
};

} // namespace

static SmallVector<Call> collectCalls(ModuleOp module, SymbolTable &symbols) {
  SmallVector<Call> calls;
  for (auto caller : module.getOps<func::FuncOp>())
    caller.walk([&](func::CallOp call) {
      auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
      if (callee && !callee.isExternal())
        calls.push_back({call, caller, callee});
    });
  return calls;
}

/// Adds to `functions` until each call that has its `from` end among them has
/// its `to` end there too.
static void closeOver(SetVector<func::FuncOp> &functions, ArrayRef<Call> calls,
                      func::FuncOp Call::*from, func::FuncOp Call::*to) {
  for (bool grew = true; grew;) {
    grew = false;
    for (const Call &call : calls)
      grew |= functions.contains(call.*from) && functions.insert(call.*to);
  }
}

static LogicalResult verifyEntry(func::FuncOp entry, ArrayRef<Call> calls) {
  if (entry.isExternal())
    return entry.emitError("the entry function has no body");
  if (getExecutionContext(entry))
    return entry.emitError("the entry function already has a context");
  for (Call call : calls)
    if (call.callee == entry)
      return call.op.emitError("an entry function cannot be called");
  if (entry->hasAttr(mhlo::kInitializerAttrName))
    return success();
  for (unsigned index = 0; index < entry.getNumArguments(); ++index)
    if (entry.getArgAttr(index, mhlo::kWeightAttrName))
      return entry.emitError()
             << "argument " << index
             << " is still a weight; run --mhlo-hoist-weights first";
  return success();
}

static void addContextArgument(func::FuncOp function) {
  // This fails only for a kind of function whose type cannot grow.
  (void)function.insertArgument(0, ContextType::get(function.getContext()), {},
                                function.getLoc());
}

static void receiveArguments(func::FuncOp entry) {
  Value context = getExecutionContext(entry);
  auto builder = OpBuilder::atBlockBegin(&entry.front());
  uint64_t inputCount = 0;
  for (BlockArgument argument : entry.getArguments().drop_front()) {
    Location loc = argument.getLoc();
    Type type = argument.getType();
    if (auto prepared = entry.getArgAttrOfType<IntegerAttr>(
            argument.getArgNumber(), mhlo::kPreparedAttrName))
      argument.replaceAllUsesWith(
          RecvWeightOp::create(builder, loc, type, context, prepared));
    else
      argument.replaceAllUsesWith(
          RecvInputOp::create(builder, loc, type, context, inputCount++));
  }
  entry.front().eraseArguments(1, entry.getNumArguments() - 1);
}

static void sendResults(func::FuncOp entry) {
  Value context = getExecutionContext(entry);
  for (auto exit : entry.getOps<func::ReturnOp>()) {
    OpBuilder builder(exit);
    for (auto [index, value] : llvm::enumerate(exit.getOperands()))
      SendOutputOp::create(builder, exit.getLoc(), context, index, value);
    exit.getOperandsMutable().clear();
  }
}

static void convertEntry(func::FuncOp entry) {
  receiveArguments(entry);
  sendResults(entry);
  Builder builder(entry);
  entry.setType(builder.getFunctionType(builder.getType<ContextType>(), {}));
  entry.removeArgAttrsAttr();
  entry.removeResAttrsAttr();
  bool isInitializer = entry->removeAttr(mhlo::kInitializerAttrName) != nullptr;
  entry->setAttr(isInitializer ? kInitializerAttrName : kEntryAttrName,
                 builder.getUnitAttr());
}

void InjectExecutionContextPass::runOnOperation() {
  ModuleOp module = getOperation();
  SymbolTable symbols(module);
  auto main = symbols.lookup<func::FuncOp>(entryFuncName);
  if (!main) {
    emitError(module.getLoc())
        << "there is no entry function named '" << entryFuncName << "'";
    return signalPassFailure();
  }

  SetVector<func::FuncOp> entries;
  entries.insert(main);
  for (auto function : module.getOps<func::FuncOp>())
    if (function->hasAttr(mhlo::kInitializerAttrName))
      entries.insert(function);
  SmallVector<Call> calls = collectCalls(module, symbols);
  for (func::FuncOp entry : entries)
    if (failed(verifyEntry(entry, calls)))
      return signalPassFailure();

  // Any other caller of those that the entries reach needs a context to pass.
  SetVector<func::FuncOp> functions = entries;
  closeOver(functions, calls, &Call::caller, &Call::callee);
  closeOver(functions, calls, &Call::callee, &Call::caller);

  llvm::for_each(functions, addContextArgument);
  for (Call call : calls)
    if (functions.contains(call.callee))
      call.op->insertOperands(0, getExecutionContext(call.caller));
  llvm::for_each(entries, convertEntry);
}

} // namespace mlir::disc_ral
