// In program order, each tuple that arrives as an argument or a result is
// rebuilt from tensors. So every tuple that an op uses comes from `mhlo.tuple`.

#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Import/Passes.h"
#include "mlir-hlo/Import/Tuples.h"
#include "mlir/IR/Iterators.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_FLATTENTUPLESPASS
#include "mlir-hlo/Import/ImportPasses.h.inc"

static bool hasTuple(TypeRange types) {
  return llvm::any_of(types, llvm::IsaPred<TupleType>);
}

static SmallVector<Type> flatten(MLIRContext *context, TypeRange types) {
  SmallVector<Type> flat;
  TupleType::get(context, types).getFlattenedTypes(flat);
  return flat;
}

static void unpack(OpBuilder &builder, Value value,
                   SmallVectorImpl<Value> &flat) {
  auto type = dyn_cast<TupleType>(value.getType());
  if (!type)
    return flat.push_back(value);
  auto tuple = value.getDefiningOp<mhlo::TupleOp>();
  for (auto [index, element] : llvm::enumerate(type.getTypes()))
    unpack(builder,
           tuple ? tuple.getElements()[index]
                 : mhlo::GetTupleElementOp::create(builder, value.getLoc(),
                                                   element, value, index),
           flat);
}

/// Builds a value of `type` from the first of `flat`, and drops those.
static Value pack(ImplicitLocOpBuilder &builder, Type type, ValueRange &flat) {
  auto tuple = dyn_cast<TupleType>(type);
  if (!tuple)
    return std::exchange(flat, flat.drop_front()).front();
  SmallVector<Value> elements;
  for (Type element : tuple.getTypes())
    elements.push_back(pack(builder, element, flat));
  return mhlo::TupleOp::create(builder, tuple, elements);
}

static void replaceByPacked(ImplicitLocOpBuilder builder, ValueRange values,
                            ValueRange flat) {
  for (Value value : values)
    value.replaceAllUsesWith(pack(builder, value.getType(), flat));
}

static void flattenArguments(Block &block, Location loc) {
  if (!hasTuple(block.getArgumentTypes()))
    return;
  unsigned count = block.getNumArguments();
  for (Type type : flatten(loc.getContext(), block.getArgumentTypes()))
    block.addArgument(type, loc);
  replaceByPacked(ImplicitLocOpBuilder::atBlockBegin(loc, &block),
                  block.getArguments().take_front(count),
                  block.getArguments().drop_front(count));
  block.eraseArguments(0, count);
}

static void flattenResults(Operation *op) {
  if (!hasTuple(op->getResultTypes()))
    return;
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  OperationState state(op->getLoc(), op->getName(), op->getOperands(),
                       flatten(op->getContext(), op->getResultTypes()),
                       op->getAttrDictionary().getValue());
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  replaceByPacked(builder, op->getResults(),
                  builder.OpBuilder::create(state)->getResults());
  op->erase();
}

/// Each tensor takes the attributes of the tuple that it was in.
static void flattenSignature(func::FuncOp function) {
  MLIRContext *context = function.getContext();
  auto spread = [&](TypeRange types, SmallVectorImpl<DictionaryAttr> &attrs) {
    SmallVector<DictionaryAttr> flat;
    for (auto [type, each] : llvm::zip_equal(types, attrs))
      flat.append(flatten(context, type).size(), each);
    attrs = flat;
  };
  SmallVector<DictionaryAttr> arguments, results;
  function.getAllArgAttrs(arguments);
  function.getAllResultAttrs(results);
  spread(function.getArgumentTypes(), arguments);
  spread(function.getResultTypes(), results);
  function.setType(
      FunctionType::get(context, flatten(context, function.getArgumentTypes()),
                        flatten(context, function.getResultTypes())));
  function.setAllArgAttrs(arguments);
  function.setAllResultAttrs(results);
  flattenArguments(function.front(), function.getLoc());
}

static LogicalResult flatten(Operation *op) {
  if (auto get = dyn_cast<mhlo::GetTupleElementOp>(op)) {
    if (auto tuple = get.getOperand().getDefiningOp<mhlo::TupleOp>())
      IRRewriter(op).replaceOp(op, tuple.getElements()[get.getIndex()]);
  } else if (isa<func::ReturnOp, mhlo::CaseOp, mhlo::CustomCallOp, mhlo::IfOp,
                 mhlo::OptimizationBarrierOp, mhlo::ReturnOp, mhlo::WhileOp>(
                 op)) {
    SmallVector<Value> operands;
    OpBuilder builder(op);
    for (Value operand : op->getOperands())
      unpack(builder, operand, operands);
    op->setOperands(operands);
    for (Region &region : op->getRegions())
      flattenArguments(region.front(), op->getLoc());
    flattenResults(op);
  } else if (!isa<mhlo::TupleOp>(op) &&
             (hasTuple(op->getOperandTypes()) ||
              hasTuple(op->getResultTypes()) ||
              llvm::any_of(op->getRegions(), [](Region &region) {
                return hasTuple(region.getArgumentTypes());
              }))) {
    return op->emitOpError("is not supported on tuples");
  }
  return success();
}

static void eraseUnusedTuples(Operation *root) {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([](mhlo::TupleOp tuple) {
    if (tuple.use_empty())
      tuple.erase();
  });
}

void flattenControlFlowTuples(Operation *root) {
  auto isBranchOrLoop = llvm::IsaPred<mhlo::CaseOp, mhlo::IfOp, mhlo::WhileOp>;
  SmallVector<Operation *> ops;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isBranchOrLoop(op) || isa<mhlo::GetTupleElementOp>(op) ||
        (isa<mhlo::ReturnOp>(op) && isBranchOrLoop(op->getParentOp())))
      ops.push_back(op);
  });
  // It fails only on other ops.
  for (Operation *op : ops)
    (void)flatten(op);
  eraseUnusedTuples(root);
}

namespace {
struct FlattenTuples : impl::FlattenTuplesPassBase<FlattenTuples> {
  void runOnOperation() override {
    func::FuncOp function = getOperation();
    if (!function.getBody().hasOneBlock())
      return;
    flattenSignature(function);
    SmallVector<Operation *> ops;
    function.front().walk<WalkOrder::PreOrder>(
        [&](Operation *op) { ops.push_back(op); });
    for (Operation *op : ops)
      if (failed(flatten(op)))
        return signalPassFailure();
    eraseUnusedTuples(function);
  }
};
} // namespace

} // namespace mlir::hlo
