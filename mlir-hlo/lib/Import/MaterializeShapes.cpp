// Writes the findings of the shape analysis into the function.

#include "ShapeAnalysis.h"

#include "mlir-hlo/Dialect/mhlo/ControlFlow.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::hlo {

using namespace mhlo;

//===----------------------------------------------------------------------===//
// Symbols and checks
//===----------------------------------------------------------------------===//

static Value readElement(OpBuilder &builder, Value tensor, int64_t position) {
  Location loc = tensor.getLoc();
  auto type = cast<RankedTensorType>(tensor.getType());
  // `arith` has only signless integers, and would extend a true to -1.
  if (type.getElementType().isUnsignedInteger() ||
      type.getElementType().isInteger(1))
    tensor = ConvertOp::create(builder, loc, type.clone(builder.getI64Type()),
                               tensor);
  SmallVector<Value> indices;
  for (int64_t index : delinearize(position, computeStrides(type.getShape())))
    indices.push_back(arith::ConstantIndexOp::create(builder, loc, index));
  return arith::IndexCastOp::create(
      builder, loc, builder.getIndexType(),
      tensor::ExtractOp::create(builder, loc, tensor, indices));
}

static void emitSymbol(OpBuilder &builder, Location loc, unsigned id,
                       const Symbol &symbol) {
  Value value;
  if (symbol.kind == Symbol::Kind::InputExtent ||
      symbol.kind == Symbol::Kind::PassedExtent)
    value = tensor::DimOp::create(builder, loc, symbol.source, symbol.position);
  else if (symbol.kind == Symbol::Kind::Element)
    value = readElement(builder, symbol.source, symbol.position);
  else
    value = ExtentOp::create(builder, loc, symbol.definition);
  SymbolOp::create(builder, loc, value, id, symbol.isSigned);
}

namespace {
class Materializer {
public:
  Materializer(Block &body, const ShapeAnalysis &analysis)
      : body(body), analysis(analysis), solver(analysis.getSolver()),
        ops(getOpsThroughControlFlow(body)), received(body.getArguments()),
        rewriter(body.getParentOp()) {}

  LogicalResult run();

private:
  LogicalResult setTypes();
  LogicalResult setType(Value value, Operation *op);
  void emitStages();
  void castReceived(Value value);
  void castOperands(Operation *op, TypeRange types);

  void rewrite(Operation *op);
  void rewrite(DynamicGatherOp op);
  void rewrite(GetDimensionSizeOp op);
  void rewrite(RealDynamicSliceOp op);
  void rewrite(RngGetAndUpdateStateOp op);
  Value getElement(OpOperand &operand, int64_t position);
  Value createScalar(Location loc, const Expr &value, Type element);
  void broadcastScalars(Operation *op);

  Block &body;
  const ShapeAnalysis &analysis;
  const Solver &solver;
  /// The ops that the analysis saw.
  SmallVector<Operation *> ops;
  /// The symbols that shapes and checks use.
  DenseSet<unsigned> used;
  /// The inputs, and the values that branches and loops give.
  SmallVector<Value> received;
  IRRewriter rewriter;
  unsigned nextSymbol = solver.getSymbols().size();
};
} // namespace

LogicalResult Materializer::setType(Value value, Operation *op) {
  Shape shape = analysis.getShape(value);
  for (const Expr &extent : shape) {
    if (extent.getConstant().value_or(0) < 0)
      return op->emitOpError("has a negative extent at every size");
    if (!isControlFlow(op) || !value.use_empty())
      extent.walkSymbols([&](unsigned id) { used.insert(id); });
  }
  if (isControlFlow(op)) {
    value.setType(analysis.getPassedType(value));
    received.push_back(value);
  } else {
    value.setType(getTensorType(shape, getElementTypeOrSelf(value),
                                getLayout(value.getType())));
  }
  return success();
}

LogicalResult Materializer::setTypes() {
  for (Operation *op : ops) {
    SmallVector<Value> values = op->getResults();
    if (isControlFlow(op))
      for (Region &region : op->getRegions())
        llvm::append_range(values, region.getArguments());
    for (Value value : values)
      if (failed(setType(value, op)))
        return failure();
    for (OpOperand &operand : getWindowOperands(op))
      for (const Expr &value : analysis.getLastingElements(operand))
        value.walkSymbols([&](unsigned id) { used.insert(id); });
  }
  return success();
}

void Materializer::castReceived(Value value) {
  Type type =
      getTensorType(analysis.getShape(value), getElementTypeOrSelf(value),
                    getLayout(value.getType()));
  if (type == value.getType() || value.use_empty())
    return;
  const Stages &stages = analysis.getStages();
  rewriter.setInsertionPoint(stages.getOpAfter(stages.getDefinition(value)));
  auto cast = ShapeCastOp::create(rewriter, value.getLoc(), type, value);
  value.replaceUsesWithIf(cast, [&](OpOperand &use) {
    Operation *user = use.getOwner();
    return user->getBlock() != cast->getBlock() || cast->isBeforeInBlock(user);
  });
}

void Materializer::castOperands(Operation *op, TypeRange types) {
  for (auto [operand, type] : llvm::zip_equal(op->getOpOperands(), types))
    if (operand.get().getType() != type)
      operand.set(
          ShapeCastOp::create(rewriter, op->getLoc(), type, operand.get()));
}

void Materializer::emitStages() {
  for (const Check &check : solver.getChecks())
    for (const Expr &expr :
         llvm::concat<const Expr>(ArrayRef(check.condition), check.values))
      expr.walkSymbols([&](unsigned id) { used.insert(id); });

  std::map<Stage, std::pair<SmallVector<unsigned>, SmallVector<const Check *>>>
      stages;
  for (auto [id, symbol] : llvm::enumerate(solver.getSymbols()))
    if (symbol.kind == Symbol::Kind::InputExtent ||
        (symbol.kind != Symbol::Kind::Defined && used.contains(id)))
      stages[symbol.stage].first.push_back(id);
  for (const Check &check : solver.getChecks())
    stages[check.stage].second.push_back(&check);

  for (auto &[stage, contents] : stages) {
    rewriter.setInsertionPoint(analysis.getStages().getOpAfter(stage));
    for (unsigned id : contents.first) {
      const Symbol &symbol = solver.getSymbols()[id];
      emitSymbol(rewriter, symbol.source.getLoc(), id, symbol);
    }
    for (const Check *check : contents.second) {
      if (check->condition != 0)
        RequireOp::create(rewriter, check->loc, check->condition,
                          check->isEquality, check->message, check->values);
      if (std::optional<unsigned> id = check->defines)
        emitSymbol(rewriter, check->loc, *id, solver.getSymbols()[*id]);
    }
  }
}

//===----------------------------------------------------------------------===//
// Ops with shape operands
//===----------------------------------------------------------------------===//

Value Materializer::createScalar(Location loc, const Expr &value,
                                 Type element) {
  auto type = RankedTensorType::get({}, element);
  if (std::optional<int64_t> constant = value.getConstant())
    return ConstantOp::create(
        rewriter, loc,
        DenseElementsAttr::get(
            type, APInt(64, *constant).trunc(type.getElementTypeBitWidth())));
  return SizesOp::create(rewriter, loc, type, value);
}

void Materializer::rewrite(DynamicGatherOp op) {
  GatherDimensionNumbersAttr dims = op.getDimensionNumbers();
  ArrayRef<int64_t> offsetDims = dims.getOffsetDims();
  SmallVector<int64_t> sizes;
  for (auto [dim, extent] :
       llvm::enumerate(op.getOperand().getType().getShape())) {
    if (llvm::is_contained(dims.getCollapsedSliceDims(), dim) ||
        llvm::is_contained(dims.getOperandBatchingDims(), dim))
      sizes.push_back(extent == 0 ? 0 : 1);
    else
      sizes.push_back(op.getType().getDimSize(offsetDims.consume_front()));
  }
  rewriter.replaceOpWithNewOp<GatherOp>(op, op.getType(), op.getOperand(),
                                        op.getStartIndices(), dims, sizes,
                                        op.getIndicesAreSorted());
}

/// A conversion to i64 gives the whole extent, which may not fit in the i32.
void Materializer::rewrite(GetDimensionSizeOp op) {
  Expr extent = getShape(op.getOperand())[op.getDimension()];
  Type i64 = rewriter.getI64Type();
  for (Operation *user : op->getUsers())
    if (isa<ConvertOp>(user) && getElementTypeOrSelf(user->getResult(0)) == i64)
      user->getResult(0).replaceAllUsesWith(
          createScalar(op.getLoc(), extent, i64));
  rewriter.replaceOp(op,
                     createScalar(op.getLoc(), extent, rewriter.getI32Type()));
}

/// An element that depends on data stays data, so the host need not wait for
/// it.
Value Materializer::getElement(OpOperand &operand, int64_t position) {
  Location loc = operand.getOwner()->getLoc();
  Expr value =
      solver.simplifyEverywhere(analysis.getElements(operand)[position]);
  Type i64 = rewriter.getI64Type();
  if (solver.getStage(value) == extentStage)
    return createScalar(loc, value, i64);
  auto type = cast<RankedTensorType>(operand.get().getType());
  Value element = SliceOp::create(rewriter, loc, type.clone({1}), operand.get(),
                                  ArrayRef(position), ArrayRef(position + 1),
                                  ArrayRef<int64_t>(1));
  auto scalar = RankedTensorType::get({}, type.getElementType());
  element = ReshapeOp::create(rewriter, loc, scalar, element);
  if (type.getElementType() == i64)
    return element;
  return ConvertOp::create(rewriter, loc, scalar.clone(i64), element);
}

void Materializer::rewrite(RealDynamicSliceOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Value tensor = op.getOperand();
  SmallVector<int64_t> strides;
  SmallVector<Value> starts;
  for (const Expr &stride : analysis.getElements(op.getStridesMutable())) {
    int64_t dim = std::ssize(strides);
    std::optional<int64_t> constant =
        solver.simplifyEverywhere(stride).getConstant();
    starts.push_back(getElement(op.getStartIndicesMutable(), dim));
    strides.push_back(constant.value_or(1));
    // The slice then takes all of this dimension, whatever its start.
    if (!constant)
      tensor =
          takeStrided(builder, tensor, dim, getShape(op.getType())[dim],
                      starts.back(), getElement(op.getStridesMutable(), dim));
  }
  bool isDense = llvm::all_of(strides, [](int64_t step) { return step == 1; });
  rewriter.replaceOpWithNewOp<DynamicSliceOp>(
      op, op.getType(), tensor, starts, op.getType().getShape(),
      isDense ? nullptr : rewriter.getDenseI64ArrayAttr(strides));
}

/// The host has the counter, so it reaches kernels as a symbol.
void Materializer::rewrite(RngGetAndUpdateStateOp op) {
  Value count = AdvanceRngOp::create(rewriter, op.getLoc(),
                                     rewriter.getIndexType(), op.getDelta());
  SymbolOp::create(rewriter, op.getLoc(), count, nextSymbol,
                   /*is_signed=*/true);
  rewriter.replaceOpWithNewOp<SizesOp>(op, op.getType(),
                                       Shape{Expr::symbol(nextSymbol++), 0});
}

void Materializer::broadcastScalars(Operation *op) {
  Shape shape = getShape(op->getResult(0));
  for (OpOperand &operand : op->getOpOperands())
    if (getShape(operand.get()).size() != shape.size())
      operand.set(BroadcastInDimOp::create(
          rewriter, op->getLoc(),
          getTensorType(shape, getElementTypeOrSelf(operand.get())),
          operand.get(), ArrayRef<int64_t>()));
}

void Materializer::rewrite(Operation *op) {
  rewriter.setInsertionPoint(op);
  TypeSwitch<Operation *>(op)
      .Case([&](DynamicIotaOp iota) {
        rewriter.replaceOpWithNewOp<IotaOp>(op, iota.getType(),
                                            iota.getIotaDimension());
      })
      .Case([&](DynamicBroadcastInDimOp broadcast) {
        rewriter.replaceOpWithNewOp<BroadcastInDimOp>(
            op, broadcast.getType(), broadcast.getOperand(),
            broadcast.getBroadcastDimensions());
      })
      .Case([&](DynamicReshapeOp reshape) {
        rewriter.replaceOpWithNewOp<ReshapeOp>(op, reshape.getType(),
                                               reshape.getOperand());
      })
      .Case<DynamicGatherOp, GetDimensionSizeOp, RealDynamicSliceOp,
            RngGetAndUpdateStateOp>([&](auto known) { rewrite(known); })
      .Case([&](DynamicPadOp pad) {
        auto getAmount = [&](OpOperand &amounts, int64_t dim) {
          return getElement(amounts, dim);
        };
        rewriter.replaceOp(op, expandDynamicPad(pad, analysis, getAmount));
      })
      .Case<DynamicConvOp, DynamicReduceWindowOp>(
          [&](auto) { rewriter.replaceOp(op, fixWindow(op, analysis)); })
      .Case([&](OptimizationBarrierOp) {
        rewriter.replaceOp(op, op->getOperands());
      })
      .Case([&](CustomCallOp assertion) { assertion.erase(); })
      .Case([&](LibraryCallOp call) { call.getExtentsMutable().clear(); })
      .Case<ClampOp, SelectOp>([&](auto) { broadcastScalars(op); })
      .Case([&](WhileOp) { castOperands(op, op->getResultTypes()); })
      .Case([&](ReturnOp) {
        Operation *parent = op->getParentOp();
        auto loop = dyn_cast<WhileOp>(parent);
        if (isControlFlow(parent) &&
            (!loop || op->getParentRegion() == &loop.getBody()))
          castOperands(op, parent->getResultTypes());
      })
      .Case([&](func::ReturnOp results) {
        castOperands(op, results.getParentOp().getResultTypes());
      });
}

LogicalResult Materializer::run() {
  if (failed(setTypes()))
    return failure();
  emitStages();
  for (Value value : received)
    castReceived(value);
  for (Operation *op : ops)
    rewrite(op);
  eraseDeadOps(body);
  return success();
}

LogicalResult materializeShapes(Block &body, const ShapeAnalysis &analysis) {
  return Materializer(body, analysis).run();
}

} // namespace mlir::hlo
