#include "Stretches.h"

#include "mlir-hlo/Dialect/mhlo/ControlFlow.h"
#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::hlo {

using namespace mhlo;

bool holdsProgram(Operation *op) {
  return isControlFlow(op) ||
         (op->getNumRegions() > 0 &&
          !op->mightHaveTrait<OpTrait::IsIsolatedFromAbove>() &&
          !llvm::is_contained<StringRef>({"chlo", "lmhlo", "mhlo"},
                                         op->getName().getDialectNamespace()));
}

static bool allTypes(Operation *op, function_ref<bool(Type)> predicate) {
  return llvm::all_of(op->getOperandTypes(), predicate) &&
         llvm::all_of(op->getResultTypes(), predicate);
}

static SetVector<Value> getCaptures(Operation *op) {
  SetVector<Value> captures;
  getUsedValuesDefinedAbove(op->getRegions(), captures);
  return captures;
}

/// Whether a kernel can hold `type`, or read its extents from it.
static bool isRealOrShape(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && !isa<ComplexType>(tensor.getElementType()) &&
         !isa_and_present<BoundsAttr>(tensor.getEncoding());
}

/// Whether import would convert an operand, or repeat a scalar.
static bool adaptsOperands(Operation *op) {
  if (isa<ClampOp, SelectOp>(op))
    return failed(verifyCompatibleShapes(op->getOperandTypes()));
  return isa<ReduceOp, ScatterOp>(op) &&
         llvm::any_of(op->getResults(), [&](OpResult result) {
           return getElementTypeOrSelf(result) !=
                  getElementTypeOrSelf(
                      op->getOperand(result.getResultNumber()));
         });
}

/// Whether `op` has a rule, and import would not decompose it.
static bool isAnalyzable(Operation *op) {
  if (isa<BitcastConvertOp>(op) &&
      getBitWidth(getElementTypeOrSelf(op->getOperand(0))) !=
          getBitWidth(getElementTypeOrSelf(op->getResult(0))))
    return false;
  return isa<ShapeRuleOpInterface>(op) && allTypes(op, isRealOrShape);
}

bool isImported(Operation *op) {
  return isAnalyzable(op) && allTypes(op, hasShape) && !adaptsOperands(op) &&
         !isa<DotOp, DynamicBroadcastInDimOp, DynamicConvOp, DynamicGatherOp,
              DynamicIotaOp, DynamicPadOp, DynamicReduceWindowOp,
              DynamicReshapeOp, GetDimensionSizeOp, RealDynamicSliceOp>(op) &&
         getCaptures(op).empty();
}

static bool isPlain(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && !tensor.getEncoding();
}

/// A constant stays outside, since each stretch gets a copy.
static bool canJoinStretch(Operation *op) {
  auto isSimple = [](Region &body) {
    return llvm::all_of(body.front().without_terminator(), [](Operation &op) {
      return isa<ConstantOp>(op) || (isElementwise(&op) && isAnalyzable(&op));
    });
  };
  return isAnalyzable(op) && !isa<ConstantOp, SizesOp>(op) &&
         allTypes(op, isPlain) && llvm::all_of(op->getRegions(), isSimple) &&
         llvm::all_of(getCaptures(op), [](Value value) {
           return value.getDefiningOp<ConstantOp>();
         });
}

using Stretch = SmallVector<Operation *>;

/// Another op ends a stretch if it needs one of its results, or gives an order
/// to what is around it, as a check does.
static void findStretches(Block &block, SmallVectorImpl<Stretch> &stretches) {
  SetVector<Operation *> run;
  auto isNeeded = [&](Value value) {
    return run.contains(value.getDefiningOp());
  };
  for (Operation &op : block) {
    if (canJoinStretch(&op)) {
      run.insert(&op);
      continue;
    }
    if (op.getNumRegions() == 0 && isMemoryEffectFree(&op) &&
        &op != &block.back() && llvm::none_of(op.getOperands(), isNeeded))
      continue;
    if (!llvm::all_of(run, isImported))
      stretches.emplace_back(run.begin(), run.end());
    run.clear();
    if (holdsProgram(&op))
      for (Region &region : op.getRegions())
        for (Block &nested : region)
          findStretches(nested, stretches);
  }
}

namespace {
/// Moves a stretch into a function of its own, and back.
class Outliner {
public:
  Outliner(const Stretch &ops, func::FuncOp parent)
      : ops(ops), parent(parent), builder(ops.back()->getLoc(), ops.back()) {}
  func::FuncOp outline();
  /// The function's symbols follow `firstSymbol`. Gives the next free one.
  unsigned restore(unsigned firstSymbol);

private:
  Value receive(Value value, Operation *user);
  void returnResults();

  const Stretch &ops;
  func::FuncOp parent;
  /// Emits where the stretch was.
  ImplicitLocOpBuilder builder;
  ModuleOp module;
  func::FuncOp function;
  SetVector<Value> inputs;
  llvm::MapVector<Value, Value> constants;
  /// No value may leave the function, so these stand for its results.
  SmallVector<Value> standIns;
};
} // namespace

/// The analysis takes a shape as integers, and needs to know how many.
static Value emitAsIntegers(ImplicitLocOpBuilder &builder, Value shape,
                            Operation *user) {
  auto type = cast<RankedTensorType>(shape.getType());
  if (!type.hasStaticShape()) {
    type = type.clone(cast<ShapedType>(user->getResult(0).getType()).getRank());
    shape = builder.createOrFold<tensor::CastOp>(type, shape);
  }
  return builder.createOrFold<arith::IndexCastOp>(
      type.clone(builder.getI64Type()), shape);
}

/// What stands for `value` in the function.
Value Outliner::receive(Value value, Operation *user) {
  if (getElementTypeOrSelf(value).isIndex())
    value = emitAsIntegers(builder, value, user);
  Block &body = function.front();
  if (DenseElementsAttr elements; matchPattern(value, m_Constant(&elements))) {
    auto inner = OpBuilder::atBlockBegin(&body);
    Value &copy = constants[value];
    return copy = copy ? copy
                       : ConstantOp::create(inner, value.getLoc(), elements);
  }
  if (inputs.insert(value))
    return body.addArgument(value.getType(), value.getLoc());
  return body.getArgument(llvm::find(inputs, value) - inputs.begin());
}

void Outliner::returnResults() {
  auto isOutside = [&](OpOperand &use) {
    return !function->isAncestor(use.getOwner());
  };
  SmallVector<Value> results;
  for (Operation *op : ops)
    for (Value result : op->getResults())
      if (llvm::any_of(result.getUses(), isOutside)) {
        results.push_back(result);
        standIns.push_back(UnrealizedConversionCastOp::create(
                               builder, result.getType(), ValueRange())
                               .getResult(0));
        result.replaceUsesWithIf(standIns.back(), isOutside);
      }
  auto inner = OpBuilder::atBlockEnd(&function.front());
  func::ReturnOp::create(inner, module.getLoc(), results);
  function.setType(inner.getFunctionType(function.front().getArgumentTypes(),
                                         ValueRange(results).getTypes()));
}

func::FuncOp Outliner::outline() {
  builder.setInsertionPointAfter(ops.back());
  module = ModuleOp::create(builder, builder.getLoc());
  builder.setInsertionPoint(module);
  auto inner = OpBuilder::atBlockEnd(module.getBody());
  function = func::FuncOp::create(inner, module.getLoc(), "stretch",
                                  inner.getFunctionType({}, {}));
  Block &body = *function.addEntryBlock();
  // The message of a check then gives an input its true number.
  if (llvm::all_of(parent.getArgumentTypes(), [](Type type) {
        return isPlain(type) && isSupportedTensor(type);
      }))
    for (Value argument : parent.getArguments())
      receive(argument, nullptr);

  for (Operation *op : ops) {
    op->moveBefore(&body, body.end());
    op->walk([&](Operation *user) {
      for (OpOperand &use : user->getOpOperands())
        if (!function.getBody().isAncestor(use.get().getParentRegion()))
          use.set(receive(use.get(), user));
    });
  }
  returnResults();
  return function;
}

unsigned Outliner::restore(unsigned firstSymbol) {
  substituteSymbols(
      function, [&](unsigned id) { return Expr::symbol(firstSymbol + id); });
  function.walk(
      [&](SymbolOp symbol) { symbol.setId(firstSymbol + symbol.getId()); });
  unsigned next = std::max(firstSymbol, getFreeSymbol(function));

  IRRewriter rewriter(module);
  Operation *end = function.front().getTerminator();
  rewriter.inlineBlockBefore(&function.front(), module, inputs.getArrayRef());
  for (auto [standIn, result] : llvm::zip_equal(standIns, end->getOperands()))
    rewriter.replaceOp(standIn.getDefiningOp(), result);
  rewriter.eraseOp(end);
  rewriter.eraseOp(module);
  for (Value constant : llvm::make_first_range(constants))
    if (constant.use_empty())
      rewriter.eraseOp(constant.getDefiningOp());
  return next;
}

LogicalResult
importStretches(func::FuncOp function,
                function_ref<LogicalResult(func::FuncOp)> import) {
  SmallVector<Stretch> stretches;
  for (Block &block : function.getBody())
    findStretches(block, stretches);
  unsigned nextSymbol = stretches.empty() ? 0 : getFreeSymbol(function);
  for (const Stretch &stretch : stretches) {
    Outliner outliner(stretch, function);
    if (failed(import(outliner.outline())))
      return failure();
    nextSymbol = outliner.restore(nextSymbol);
  }
  return success();
}

unsigned getFreeSymbol(func::FuncOp function) {
  unsigned next = 0;
  function.walk(
      [&](SymbolOp symbol) { next = std::max(next, symbol.getId() + 1); });
  return next;
}

} // namespace mlir::hlo
