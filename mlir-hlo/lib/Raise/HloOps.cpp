// The ops of `lmhlo`, and those of `mhlo` that speak of symbols.

#include "Raiser.h"

#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mlir::hlo {

using mhlo::ComparisonDirection;

//===----------------------------------------------------------------------===//
// Symbols
//===----------------------------------------------------------------------===//

/// Puts their values in place of the program's symbols.
FailureOr<Shape> Raiser::resolve(ArrayRef<Expr> exprs, Operation *user) {
  bool isDefined = true;
  Shape resolved = llvm::map_to_vector<4>(exprs, [&](const Expr &expr) {
    return expr.substitute([&](unsigned id) {
      isDefined &= symbols.contains(id);
      return symbols.lookup(id);
    });
  });
  if (!isDefined)
    return emitError(user->getLoc(), "a symbol is used but not defined");
  return resolved;
}

/// The extents of a result, for an op that does not compute them. They are
/// those that `type` states, or else those of `buffer`, if there is one.
FailureOr<Shape> Raiser::getResultShape(Type type, Value buffer,
                                        Operation *user) {
  if (hasShape(type))
    return resolve(getShape(type), user);
  if (buffer)
    return getView(buffer).sizes;
  return user->emitOpError("has a result of unknown shape");
}

LogicalResult Raiser::raiseSymbolOp(Operation *op) {
  if (auto symbol = dyn_cast<mhlo::SymbolOp>(op)) {
    symbols[symbol.getId()] = getIndex(symbol.getValue());
  } else if (auto cast = dyn_cast<mhlo::ShapeCastOp>(op)) {
    values.map(cast, adapt(values.lookup(cast.getOperand()),
                           getRaisedType(cast.getType())));
  } else if (auto extent = dyn_cast<mhlo::ExtentOp>(op)) {
    FailureOr<Shape> value = resolve(extent.getValue(), op);
    if (failed(value))
      return failure();
    values.map(extent, indices.emit(value->front()));
  } else if (auto check = dyn_cast<mhlo::RequireOp>(op)) {
    Shape exprs(check.getValues());
    exprs.push_back(check.getCondition());
    FailureOr<Shape> shown = resolve(exprs, op);
    if (failed(shown))
      return failure();
    Expr condition = shown->pop_back_val();
    indices.require(0,
                    check.getIsEquality() ? ComparisonDirection::EQ
                                          : ComparisonDirection::LE,
                    condition, check.getMessage(), *shown);
  } else {
    Type words = RankedTensorType::get(2, builder.getIntegerType(64, false));
    Tensor counter(builder, mhlo::RngGetAndUpdateStateOp::create(
                                builder, words,
                                mlir::cast<mhlo::AdvanceRngOp>(op).getDelta())
                                .getResult());
    Value low = tensor::ExtractOp::create(
        builder, counter.convert(builder.getI64Type()), indices.emit(0));
    values.map(op->getResult(0), castElements(low, builder.getIndexType()));
  }
  return success();
}

//===----------------------------------------------------------------------===//
// Ops that compute
//===----------------------------------------------------------------------===//

static LogicalResult checkRowMajor(TypeRange types, Operation *op) {
  for (Type type : types)
    if (isa<RankedTensorType>(type) && !getLayout(type).isRowMajor())
      return op->emitOpError("holds a tensor in a layout, which only the IR "
                             "that --compile-to writes may do");
  return success();
}

LogicalResult Raiser::raiseTwin(lmhlo::TwinOpInterface twin) {
  FunctionType type = lmhlo::getTensorTypes(twin);
  if (failed(checkRowMajor(type.getInputs(), twin)) ||
      failed(checkRowMajor(type.getResults(), twin)))
    return failure();
  if (twin->getName().stripDialect() == "copy")
    return memory.copy(getView(twin.getInputs()[0]),
                       getView(twin.getOutputs()[0]), twin);

  SmallVector<Value> operands;
  if (failed(readAll(twin.getInputs(), operands, twin)))
    return failure();
  for (auto [operand, stated] : llvm::zip_equal(operands, type.getInputs()))
    operand = adapt(operand, getRaisedType(stated));
  Operation *op = lmhlo::createTensorOp(builder, twin, operands);
  // The copies of the regions still use the old values from above.
  for (Region &region : op->getRegions()) {
    region.dropAllReferences();
    region.getBlocks().clear();
  }
  if (failed(cloneRegions(twin, op)))
    return failure();
  FailureOr<SmallVector<Value>> results =
      dropSymbols(op, type.getResults(), twin.getOutputs());
  return failed(results) ? failure()
                         : writeAll(twin.getOutputs(), *results, twin);
}

LogicalResult Raiser::raiseLibraryCall(lmhlo::LibraryCallOp call) {
  SmallVector<Value> inputs, extents;
  if (failed(readAll(call.getInputs(), inputs, call)))
    return failure();
  SmallVector<Type> types;
  for (Value output : call.getOutputs()) {
    auto type = cast<ShapedType>(getRaisedType(output.getType()));
    types.push_back(type);
    for (auto [dim, size] : llvm::enumerate(getView(output).sizes))
      if (type.isDynamicDim(dim))
        extents.push_back(indices.emitScalar(size));
  }
  auto raised = mhlo::LibraryCallOp::create(
      builder, types, inputs, extents, call.getCallee(), call.getInterleaved());
  return writeAll(call.getOutputs(), raised.getResults(), call);
}

FailureOr<SmallVector<Value>>
Raiser::inlineFusion(Operation *op, ValueRange inputs, ValueRange given) {
  Region &body = op->getRegion(0);
  if (failed(checkRowMajor(body.getArgumentTypes(), op)) ||
      failed(checkRowMajor(body.front().back().getOperandTypes(), op)))
    return failure();
  llvm::SaveAndRestore outerSymbols(symbols, decltype(symbols)());
  for (auto [id, value] : llvm::enumerate(given))
    symbols[id] = getIndex(value);

  SmallVector<Raised> arguments;
  for (auto [input, type] : llvm::zip_equal(inputs, body.getArgumentTypes())) {
    arguments.push_back({adapt(input, getRaisedType(type))});
    if (!hasShape(type))
      continue;
    FailureOr<Shape> stated = resolve(getShape(type), op);
    if (failed(stated))
      return failure();
    indices.requireEqual(indices.getShape(arguments.back().value), *stated,
                         "an input of a fusion", "its argument");
  }
  FailureOr<SmallVector<Raised>> results = raiseRegion(body, arguments);
  if (failed(results))
    return failure();
  return llvm::map_to_vector(*results, std::mem_fn(&Raised::value));
}

LogicalResult Raiser::raiseFusion(Operation *op) {
  if (auto fusion = dyn_cast<mhlo::FusionOp>(op)) {
    auto inputs = llvm::map_to_vector(
        fusion.getInputs(), [&](Value old) { return values.lookup(old); });
    auto results = inlineFusion(op, inputs, fusion.getSymbols());
    if (failed(results))
      return failure();
    for (auto [old, result] : llvm::zip_equal(op->getResults(), *results))
      values.map(old, adapt(result, getRaisedType(old.getType())));
    return success();
  }
  auto fusion = cast<lmhlo::FusionOp>(op);
  if (fusion.isOpen())
    return inlineRegion(op);
  SmallVector<Value> inputs;
  if (failed(readAll(fusion.getInputs(), inputs, op)))
    return failure();
  auto results = inlineFusion(op, inputs, fusion.getSymbols());
  return failed(results) ? failure()
                         : writeAll(fusion.getOutputs(), *results, op);
}

} // namespace mlir::hlo
