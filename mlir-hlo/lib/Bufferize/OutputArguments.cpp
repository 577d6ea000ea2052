// Upstream turns results into arguments, but allocates only static ones at a
// call. For the others, the caller repeats how the callee computes its extents.

#include "Aliasing.h"
#include "Results.h"
#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"

#include <deque>

namespace mlir::hlo {

namespace {

/// The dynamic extents of a function's results, and the ops that compute them
/// from its arguments.
struct ResultExtents {
  SmallVector<SmallVector<Value>> extents;
  SetVector<Operation *> ops;
};

class Promoter {
public:
  explicit Promoter(ModuleOp module) : module(module), aliasing(module) {}
  LogicalResult run();

private:
  void visitCallsIn(func::FuncOp function);
  const std::optional<ResultExtents> &getExtents(func::FuncOp function);
  std::optional<ResultExtents> findExtents(func::FuncOp function);
  bool canRunAhead(Operation *op, Block &body) const;

  ModuleOp module;
  Aliasing aliasing;
  SymbolTableCollection symbols;
  DenseSet<Operation *> visited;
  std::map<Operation *, std::optional<ResultExtents>> callees;
};

} // namespace

static bool isDynamicBuffer(Type type) {
  auto buffer = dyn_cast<MemRefType>(type);
  return buffer && !buffer.hasStaticShape();
}

/// Whether `op` gives the same in a caller, just before the call.
bool Promoter::canRunAhead(Operation *op, Block &body) const {
  if (auto load = dyn_cast<memref::LoadOp>(op))
    return !aliasing.mayAccess(body.getParentOp(), load.getMemRef(),
                               Access::Write);
  return op->getNumRegions() == 0 && isMemoryEffectFree(op) &&
         !isa<mhlo::ExtentOp>(op);
}

/// The extent of `buffer` in terms of the earliest values that tell it.
static Value emitDim(ImplicitLocOpBuilder &builder, Value buffer, int64_t dim) {
  while (auto cast = buffer.getDefiningOp<memref::CastOp>())
    buffer = cast.getSource();
  return builder.createOrFold<memref::DimOp>(buffer, dim);
}

std::optional<ResultExtents> Promoter::findExtents(func::FuncOp function) {
  if (!function.getBody().hasOneBlock())
    return std::nullopt;
  Block &body = function.front();
  ImplicitLocOpBuilder builder(function.getLoc(), body.getTerminator());
  ResultExtents found;
  SetVector<Value> needed;
  for (Value result : body.getTerminator()->getOperands()) {
    SmallVector<Value> &extents = found.extents.emplace_back();
    if (auto type = dyn_cast<MemRefType>(result.getType()))
      for (int64_t dim : llvm::seq(type.getRank()))
        if (type.isDynamicDim(dim))
          extents.push_back(emitDim(builder, result, dim));
    needed.insert_range(extents);
  }
  for (size_t next = 0; next < needed.size(); ++next)
    if (Operation *op = needed[next].getDefiningOp()) {
      if (!canRunAhead(op, body))
        return std::nullopt;
      found.ops.insert(op);
      needed.insert_range(op->getOperands());
    }
  found.ops = topologicalSort(found.ops);
  return found;
}

const std::optional<ResultExtents> &
Promoter::getExtents(func::FuncOp function) {
  visitCallsIn(function);
  if (!callees.contains(function)) {
    callees[function] = findExtents(function);
    if (!callees[function])
      emitWarning(function.getLoc())
          << "@" << function.getName() << " still returns buffers, since a "
          << "caller cannot tell their extents";
  }
  return callees[function];
}

/// Passes `call` a new buffer in place of each that it would give.
static void allocateAt(func::CallOp call, func::FuncOp callee,
                       const ResultExtents &recipe) {
  ImplicitLocOpBuilder builder(call.getLoc(), call);
  IRMapping mapping;
  mapping.map(callee.getArguments(), call.getOperands());
  for (Operation *op : recipe.ops)
    builder.clone(*op, mapping);
  SmallVector<Value> operands = call.getOperands();
  SmallVector<Value> kept;
  for (auto [result, extents] : llvm::zip(call.getResults(), recipe.extents)) {
    auto type = dyn_cast<MemRefType>(result.getType());
    if (!type) {
      kept.push_back(result);
      continue;
    }
    operands.push_back(memref::AllocOp::create(
        builder, type, llvm::map_to_vector(extents, [&](Value extent) {
          return mapping.lookup(extent);
        })));
    result.replaceAllUsesWith(operands.back());
    // So that the caller's own results depend on no allocation.
    for (Operation *user : llvm::to_vector(operands.back().getUsers()))
      if (auto dim = dyn_cast<memref::DimOp>(user);
          dim && dim.getConstantIndex())
        IRRewriter(user).replaceOp(
            user, emitDim(builder, operands.back(), *dim.getConstantIndex()));
  }
  auto replacement = func::CallOp::create(
      builder, callee.getName(), ValueRange(kept).getTypes(), operands);
  replacement->setDiscardableAttrs(call->getDiscardableAttrDictionary());
  IRRewriter(call).replaceAllUsesWith(kept, replacement.getResults());
  call.erase();
}

void Promoter::visitCallsIn(func::FuncOp function) {
  if (!visited.insert(function).second)
    return;
  SmallVector<func::CallOp> calls;
  function.walk([&](func::CallOp call) {
    if (llvm::any_of(call.getResultTypes(), isDynamicBuffer))
      calls.push_back(call);
  });
  for (func::CallOp call : calls) {
    auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(
        call, call.getCalleeAttr());
    if (!callee.isExternal() && getExtents(callee))
      allocateAt(call, callee, *getExtents(callee));
  }
}

/// Upstream looks for the callees of nested modules in the outer one, so those
/// are emptied meanwhile.
static LogicalResult promoteOwnFunctions(
    ModuleOp module,
    const bufferization::BufferResultsToOutParamsOpts &options) {
  std::deque<std::pair<Region *, Region>> hidden;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op == module || !op->hasTrait<OpTrait::SymbolTable>())
      return WalkResult::advance();
    auto &[home, body] = hidden.emplace_back();
    home = &op->getRegion(0);
    body.takeBody(*home);
    return WalkResult::skip();
  });
  LogicalResult result =
      bufferization::promoteBufferResultsToOutParams(module, options);
  for (auto &[home, body] : hidden)
    home->takeBody(body);
  return result;
}

static WalkResult checkReturnsNoBuffer(func::ConstantOp address) {
  if (llvm::none_of(cast<FunctionType>(address.getType()).getResults(),
                    llvm::IsaPred<BaseMemRefType>))
    return success();
  return address.emitOpError("is not supported for a function whose results "
                             "become arguments; call it directly");
}

LogicalResult Promoter::run() {
  for (auto function : module.getOps<func::FuncOp>())
    visitCallsIn(function);
  bufferization::BufferResultsToOutParamsOpts options;
  options.modifyPublicFunctions = true;
  options.filterFn = [&](func::FuncOp *function) {
    auto callee = callees.find(*function);
    return !function->isExternal() &&
           (callee == callees.end() || callee->second);
  };
  return promoteOwnFunctions(module, options);
}

LogicalResult passResultsAsArguments(ModuleOp module) {
  auto promote = [](ModuleOp each) { return WalkResult(Promoter(each).run()); };
  return failure(module.walk(checkReturnsNoBuffer).wasInterrupted() ||
                 module.walk(promote).wasInterrupted());
}

} // namespace mlir::hlo
