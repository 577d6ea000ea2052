#include "WeightAnalysis.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Dialect/mhlo/ControlFlow.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Dialect/mhlo/Weights.h"
#include "mlir-hlo/Transforms/Passes.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_HOISTWEIGHTSPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

/// The values that the initializer should hand to the entry. A constant needs
/// no preparing, since the artifact holds it.
static SetVector<Value> findPreparedValues(func::FuncOp entry,
                                           const WeightAnalysis &weights) {
  SetVector<Value> prepared;
  DenseSet<Operation *> kept;
  SmallVector<Operation *> ops = getOpsThroughControlFlow(entry.front());
  for (Operation *op : llvm::reverse(ops)) {
    if (op->getNumResults() > 0 && weights.isFixed(op->getResult(0)) &&
        !kept.contains(op))
      continue;
    for (Value operand : op->getOperands()) {
      if (weights.isWorthStoring(operand) &&
          !operand.getDefiningOp<mhlo::ConstantOp>())
        prepared.insert(operand);
      else
        kept.insert(operand.getDefiningOp());
    }
  }
  return prepared;
}

static func::FuncOp createInitializer(func::FuncOp entry,
                                      const WeightAnalysis &weights,
                                      ArrayRef<Value> prepared) {
  ImplicitLocOpBuilder builder(entry.getLoc(), entry.getContext());
  auto arguments = llvm::filter_to_vector<8>(
      entry.getArguments(), [&](Value v) { return weights.isFixed(v); });
  auto initializer = func::FuncOp::create(
      builder, (entry.getName() + "_init").str(),
      builder.getFunctionType(TypeRange(ValueRange(arguments)),
                              TypeRange(ValueRange(prepared))));
  initializer->setAttr(mhlo::kInitializerAttrName, builder.getUnitAttr());
  for (auto [index, weight] : llvm::enumerate(arguments))
    initializer.setArgAttr(
        index, mhlo::kWeightAttrName,
        entry.getArgAttr(weight.getArgNumber(), mhlo::kWeightAttrName));
  builder.setInsertionPointToStart(initializer.addEntryBlock());

  IRMapping mapping;
  mapping.map(arguments, initializer.getArguments());
  for (Operation *op : getOpsThroughControlFlow(entry.front()))
    if (op->getNumResults() > 0 && weights.isFixed(op->getResult(0)))
      builder.clone(*op, mapping);
  func::ReturnOp::create(builder, llvm::map_to_vector(prepared, [&](Value v) {
                           return mapping.lookup(v);
                         }));
  eraseDeadOps(initializer.front());
  return initializer;
}

static LogicalResult hoistWeights(func::FuncOp entry, SymbolTable &symbols) {
  WeightAnalysis weights(entry);
  BitVector isWeight;
  for (Value argument : entry.getArguments())
    isWeight.push_back(weights.isFixed(argument));
  SetVector<Value> prepared = findPreparedValues(entry, weights);
  if (prepared.empty() && isWeight.none())
    return success();
  symbols.insert(createInitializer(entry, weights, prepared.getArrayRef()));

  Builder builder(entry.getContext());
  for (auto [number, value] : llvm::enumerate(prepared)) {
    DictionaryAttr mark = builder.getDictionaryAttr(builder.getNamedAttr(
        mhlo::kPreparedAttrName,
        builder.getI64IntegerAttr(static_cast<int64_t>(number))));
    if (failed(entry.insertArgument(entry.getNumArguments(), value.getType(),
                                    mark, value.getLoc())))
      return failure();
    Value(value).replaceAllUsesWith(entry.getArguments().back());
  }
  eraseDeadOps(entry.front());
  isWeight.resize(entry.getNumArguments());
  return entry.eraseArguments(isWeight);
}

namespace {
struct HoistWeightsPass : impl::HoistWeightsPassBase<HoistWeightsPass> {
  void runOnOperation() override {
    auto functions = getOperation().getOps<func::FuncOp>();
    if (llvm::any_of(functions, [](func::FuncOp function) {
          return function->hasAttr(mhlo::kInitializerAttrName);
        }))
      return;
    if (!llvm::hasSingleElement(functions)) {
      getOperation().emitError("hoisting weights needs exactly one function");
      return signalPassFailure();
    }
    SymbolTable symbols(getOperation());
    if (failed(checkSymbolicShapes(*functions.begin())) ||
        failed(hoistWeights(*functions.begin(), symbols)))
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
