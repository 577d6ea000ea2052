#include "Raiser.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mlir::hlo {

static bool hasBuffer(TypeRange types) {
  return llvm::any_of(types, llvm::IsaPred<BaseMemRefType>);
}

/// The types of the operands, the results and the arguments of `op`.
static bool anyType(Operation *op, function_ref<bool(Type)> predicate) {
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (llvm::any_of(block.getArgumentTypes(), predicate))
        return true;
  return llvm::any_of(op->getOperandTypes(), predicate) ||
         llvm::any_of(op->getResultTypes(), predicate);
}

bool touchesBuffers(Operation *op) {
  return anyType(op, llvm::IsaPred<BaseMemRefType>);
}

bool passesBuffers(func::FuncOp function) {
  return hasBuffer(function.getArgumentTypes()) ||
         hasBuffer(function.getResultTypes());
}

static LogicalResult checkBufferTypes(Operation *op) {
  Type refused;
  if (!anyType(op, [&](Type type) {
        refused = type;
        return isa<BaseMemRefType>(type) &&
               !mhlo::isSupportedTensor(getRaisedType(type));
      }))
    return success();
  return op->emitOpError("has a buffer of the type ")
         << refused << ", which no ranked tensor of HLO can stand for";
}

//===----------------------------------------------------------------------===//
// Old values and new
//===----------------------------------------------------------------------===//

SmallVector<Raised> Raiser::lookup(ValueRange old) const {
  return llvm::map_to_vector(old, [&](Value value) {
    return Raised{values.lookupOrNull(value), buffers.lookup(value)};
  });
}

void Raiser::bind(ValueRange old, ArrayRef<Raised> raised) {
  for (auto [value, each] : llvm::zip_equal(old, raised)) {
    if (each.view)
      buffers[value] = each.view;
    else
      values.map(value, each.value);
  }
}

Expr Raiser::getIndex(OpFoldResult old) {
  if (std::optional<int64_t> constant = getConstantIntValue(old))
    return *constant;
  return indices.get(values.lookup(cast<Value>(old)));
}

Shape Raiser::getIndices(ArrayRef<OpFoldResult> old) {
  return llvm::map_to_vector<4>(
      old, [&](OpFoldResult each) { return getIndex(each); });
}

/// Goes between `index` and the i64 that a storage holds in its place.
Value Raiser::castElements(Value value, Type element) {
  if (getElementTypeOrSelf(value) == element)
    return value;
  auto tensor = dyn_cast<ShapedType>(value.getType());
  return builder.createOrFold<arith::IndexCastOp>(
      tensor ? Type(tensor.clone(element)) : element, value);
}

/// Says more or less about the extents of a tensor.
Value Raiser::adapt(Value value, Type type) {
  if (value.getType() == type)
    return value;
  if (getElementTypeOrSelf(type).isIndex())
    return tensor::CastOp::create(builder, type, value);
  return Tensor(builder, value).withType(type);
}

FailureOr<Value> Raiser::read(Value buffer, Operation *user) {
  FailureOr<Value> tensor = memory.read(getView(buffer), user);
  if (failed(tensor))
    return failure();
  return castElements(adapt(*tensor, getRaisedType(buffer.getType())),
                      getElementTypeOrSelf(buffer));
}

LogicalResult Raiser::readAll(ValueRange buffers,
                              SmallVectorImpl<Value> &tensors,
                              Operation *user) {
  for (Value buffer : buffers) {
    FailureOr<Value> tensor = read(buffer, user);
    if (failed(tensor))
      return failure();
    tensors.push_back(*tensor);
  }
  return success();
}

LogicalResult Raiser::writeAll(ValueRange buffers, ValueRange tensors,
                               Operation *user) {
  builder.setLoc(user->getLoc());
  for (auto [buffer, tensor] : llvm::zip_equal(buffers, tensors)) {
    const View &view = getView(buffer);
    Value stored = castElements(tensor, view.storage->type.getElementType());
    if (failed(memory.write(view, stored, indices.getShape(stored), user)))
      return failure();
  }
  return success();
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

FailureOr<SmallVector<Raised>> Raiser::raiseRegion(Region &region,
                                                   ArrayRef<Raised> arguments) {
  if (!region.hasOneBlock())
    return region.getParentOp()->emitOpError(
        "has buffers and several blocks; use scf for its control flow");
  bind(region.getArguments(), arguments);
  for (Operation &op : region.front().without_terminator())
    if (failed(raiseOp(&op)))
      return failure();
  Operation &end = region.front().back();
  builder.setLoc(end.getLoc());
  return lookup(end.getOperands());
}

LogicalResult Raiser::inlineRegion(Operation *op) {
  FailureOr<SmallVector<Raised>> results = raiseRegion(op->getRegion(0), {});
  if (succeeded(results))
    bind(op->getResults(), *results);
  return results;
}

LogicalResult Raiser::raiseCall(func::CallOp call) {
  if (!touchesBuffers(call))
    return cloneOp(call);
  if (call.getCallee() == "dealloc_helper")
    return raiseDeallocation(call);
  auto callee = symbolTable.lookup<func::FuncOp>(call.getCallee());
  if (callee.isExternal())
    return call.emitError()
           << "the function '" << callee.getName() << "' has no body";
  if (llvm::is_contained(callStack, callee))
    return call.emitError() << "the function '" << callee.getName()
                            << "' is recursive, which is not supported";

  llvm::SaveAndRestore callerSymbols(symbols, decltype(symbols)());
  callStack.push_back(callee);
  FailureOr<SmallVector<Raised>> results =
      raiseRegion(callee.getBody(), lookup(call.getOperands()));
  callStack.pop_back();
  if (succeeded(results))
    bind(call.getResults(), *results);
  return results;
}

/// The regions of an unknown op may read buffers, but how often a write in them
/// would run is not known.
LogicalResult Raiser::cloneRegions(Operation *from, Operation *to) {
  OpBuilder::InsertionGuard guard(builder);
  for (auto [old, region] :
       llvm::zip_equal(from->getRegions(), to->getRegions())) {
    for (Block &block : old) {
      Block *copy = builder.createBlock(&region, region.end());
      values.map(&block, copy);
      for (BlockArgument argument : block.getArguments())
        values.map(argument,
                   copy->addArgument(getRaisedType(argument.getType()),
                                     argument.getLoc()));
    }
    Junction end(memory, views, {});
    for (Block &block : old) {
      builder.setInsertionPointToEnd(values.lookup(&block));
      for (Operation &op : block)
        if (failed(raiseOp(&op)))
          return failure();
    }
    end.admit({memory.state, {}});
    if (!end.getTypes().empty())
      return from->emitOpError("has a region that writes to a buffer");
    end.arrive({});
  }
  builder.setLoc(from->getLoc());
  return success();
}

LogicalResult Raiser::cloneOp(Operation *op) {
  if (touchesBuffers(op))
    return op->emitOpError("is not supported on buffers");
  if (!llvm::all_of(op->getOperands(),
                    [&](Value operand) { return values.contains(operand); }))
    return op->emitOpError("uses a value ahead of its definition");
  Operation *copy = builder.insert(op->cloneWithoutRegions(values));
  if (failed(cloneRegions(op, copy)))
    return failure();
  FailureOr<SmallVector<Value>> results =
      dropSymbols(copy, op->getResultTypes(), {});
  if (succeeded(results))
    values.map(op->getResults(), *results);
  return results;
}

LogicalResult Raiser::raiseOp(Operation *op) {
  builder.setLoc(op->getLoc());
  if (failed(checkBufferTypes(op)))
    return failure();
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case([&](lmhlo::TwinOpInterface twin) { return raiseTwin(twin); })
      .Case([&](lmhlo::LibraryCallOp call) { return raiseLibraryCall(call); })
      .Case<lmhlo::FusionOp, mhlo::FusionOp>(
          [&](auto) { return raiseFusion(op); })
      .Case<mhlo::ExtentOp, mhlo::RequireOp, mhlo::ShapeCastOp, mhlo::SymbolOp,
            mhlo::AdvanceRngOp>([&](auto) { return raiseSymbolOp(op); })
      .Case([&](func::CallOp call) { return raiseCall(call); })
      .Case<scf::IfOp, scf::IndexSwitchOp>(
          [&](auto) { return raiseBranches(op); })
      .Case<scf::ForOp, scf::WhileOp>(
          [&](auto loop) { return raiseLoop(loop); })
      .Case<memref::AllocaScopeOp, scf::ExecuteRegionOp, shape::AssumingOp>(
          [&](auto) { return inlineRegion(op); })
      .Default([&](auto) {
        return touchesBuffers(op) ? raiseBufferOp(op) : cloneOp(op);
      });
}

//===----------------------------------------------------------------------===//
// The function
//===----------------------------------------------------------------------===//

/// A model takes and gives only tensors. Other functions keep their scalars,
/// since their calls stay.
static Type getSignatureType(Type type, func::FuncOp function) {
  if (type.isIntOrIndexOrFloat() && passesBuffers(function))
    type = MemRefType::get({}, type);
  return getRaisedType(type);
}

LogicalResult Raiser::run(Block &body, SmallVectorImpl<unsigned> &written) {
  if (failed(checkBufferTypes(function)))
    return failure();
  builder.setInsertionPointToEnd(&body);
  SmallVector<Raised> arguments;
  for (BlockArgument old : function.getArguments()) {
    Type type = old.getType();
    Value value =
        body.addArgument(getSignatureType(type, function), old.getLoc());
    if (auto buffer = dyn_cast<MemRefType>(type))
      arguments.push_back({nullptr, memory.holdArgument(buffer, value)});
    else if (value.getType() == getRaisedType(type))
      arguments.push_back({value});
    else
      arguments.push_back({castElements(
          tensor::ExtractOp::create(builder, value, ValueRange()), type)});
  }
  callStack.push_back(function);
  if (failed(raiseRegion(function.getBody(), arguments)))
    return failure();

  Operation *end = function.front().getTerminator();
  SmallVector<Value> given = end->getOperands();
  for (auto [old, raised] : llvm::zip(function.getArguments(), arguments)) {
    if (raised.view && memory.hasChanged(raised.view->storage)) {
      written.push_back(old.getArgNumber());
      given.push_back(old);
    }
  }
  SmallVector<Value> results;
  for (auto [old, raised] : llvm::zip_equal(given, lookup(given))) {
    auto [value, view] = raised;
    FailureOr<Value> result = view ? memory.read(*view, end) : value;
    if (failed(result))
      return failure();
    Type type = getSignatureType(old.getType(), function);
    if (isa<TensorType>(type) && !isa<TensorType>(result->getType()))
      result = Value(tensor::FromElementsOp::create(
          builder, type, castElements(value, getElementTypeOrSelf(type))));
    results.push_back(adapt(*result, type));
  }
  func::ReturnOp::create(builder, results);
  return success();
}

} // namespace mlir::hlo
