// Writes the findings of the shape analysis into the function.

#include "ShapeAnalysis.h"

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
  if (symbol.kind == Symbol::Kind::InputExtent)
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
        ops(llvm::make_pointer_range(body)), rewriter(body.getParentOp()) {}

  LogicalResult run();

private:
  LogicalResult setTypes();
  void emitStages();
  void castInputs();
  void castResults(func::ReturnOp op);

  LogicalResult rewrite(Operation *op);
  void rewrite(DynamicGatherOp op);
  LogicalResult rewrite(RealDynamicSliceOp op);
  Value getStart(RealDynamicSliceOp op, int64_t dim);
  Value createScalar(Location loc, const Expr &value, Type element);
  void broadcastScalars(Operation *op);

  Block &body;
  const ShapeAnalysis &analysis;
  const Solver &solver;
  /// The ops that the analysis saw.
  SmallVector<Operation *> ops;
  /// The symbols that shapes and checks use.
  DenseSet<unsigned> used;
  IRRewriter rewriter;
};
} // namespace

LogicalResult Materializer::setTypes() {
  for (Operation *op : ops) {
    for (Value result : op->getResults()) {
      Shape shape = analysis.getShape(result);
      for (const Expr &extent : shape) {
        if (extent.getConstant().value_or(0) < 0)
          return op->emitOpError("has a negative extent at every size");
        extent.walkSymbols([&](unsigned id) { used.insert(id); });
      }
      result.setType(getTensorType(shape, getElementTypeOrSelf(result),
                                   getLayout(result.getType())));
    }
  }
  return success();
}

void Materializer::castInputs() {
  rewriter.setInsertionPoint(ops.front());
  for (BlockArgument input : body.getArguments()) {
    if (hasShape(input.getType()))
      continue;
    Type type =
        getTensorType(analysis.getShape(input), getElementTypeOrSelf(input));
    auto cast = ShapeCastOp::create(rewriter, input.getLoc(), type, input);
    input.replaceAllUsesExcept(cast, cast);
  }
}

void Materializer::castResults(func::ReturnOp op) {
  rewriter.setInsertionPoint(op);
  for (auto [result, type] :
       llvm::zip_equal(op->getOpOperands(), op.getParentOp().getResultTypes()))
    if (result.get().getType() != type)
      result.set(
          ShapeCastOp::create(rewriter, op.getLoc(), type, result.get()));
}

void Materializer::emitStages() {
  // Each stage inserts before a fixed op, so what it emits stays in order.
  Operation *first = &body.front();
  auto moveTo = [&](Stage stage) {
    rewriter.setInsertionPoint(
        stage == extentStage ? first : ops[stage - inputDataStage]);
  };
  for (const Check &check : solver.getChecks())
    for (const Expr &expr :
         llvm::concat<const Expr>(ArrayRef(check.condition), check.values))
      expr.walkSymbols([&](unsigned id) { used.insert(id); });

  std::map<Stage, SmallVector<const Check *>> checks;
  std::map<Stage, SmallVector<unsigned>> symbols;
  for (const Check &check : solver.getChecks())
    checks[solver.getStage(check)].push_back(&check);
  for (auto [id, symbol] : llvm::enumerate(solver.getSymbols()))
    if (symbol.kind == Symbol::Kind::InputExtent ||
        (symbol.kind == Symbol::Kind::Element && used.contains(id)))
      symbols[symbol.stage].push_back(id);

  // A check is at the stage of some symbol that it uses.
  for (auto &[stage, ids] : symbols) {
    moveTo(stage);
    for (unsigned id : ids) {
      const Symbol &symbol = solver.getSymbols()[id];
      emitSymbol(rewriter, symbol.source.getLoc(), id, symbol);
    }
    for (const Check *check : checks[stage]) {
      RequireOp::create(rewriter, check->loc, check->condition,
                        check->isEquality, check->message, check->values);
      if (std::optional<unsigned> id = check->quotient)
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

/// A start that depends on data stays data, so the host need not wait for it.
Value Materializer::getStart(RealDynamicSliceOp op, int64_t dim) {
  Location loc = op.getLoc();
  Expr start = solver.simplifyEverywhere(
      analysis.getElements(op.getStartIndicesMutable())[dim]);
  Type i64 = rewriter.getI64Type();
  if (solver.getStage(start) == extentStage)
    return createScalar(loc, start, i64);
  RankedTensorType type = op.getStartIndices().getType();
  Value element =
      SliceOp::create(rewriter, loc, type.clone({1}), op.getStartIndices(),
                      ArrayRef(dim), ArrayRef(dim + 1), ArrayRef<int64_t>(1));
  auto scalar = RankedTensorType::get({}, type.getElementType());
  element = ReshapeOp::create(rewriter, loc, scalar, element);
  if (type.getElementType() == i64)
    return element;
  return ConvertOp::create(rewriter, loc, scalar.clone(i64), element);
}

LogicalResult Materializer::rewrite(RealDynamicSliceOp op) {
  SmallVector<int64_t> strides;
  SmallVector<Value> starts;
  for (const Expr &stride : analysis.getElements(op.getStridesMutable())) {
    std::optional<int64_t> constant =
        solver.simplifyEverywhere(stride).getConstant();
    if (!constant)
      return op.emitOpError("is supported only with constant strides");
    starts.push_back(getStart(op, std::ssize(strides)));
    strides.push_back(*constant);
  }
  bool isDense = llvm::all_of(strides, [](int64_t step) { return step == 1; });
  rewriter.replaceOpWithNewOp<DynamicSliceOp>(
      op, op.getType(), op.getOperand(), starts, op.getType().getShape(),
      isDense ? nullptr : rewriter.getDenseI64ArrayAttr(strides));
  return success();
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

LogicalResult Materializer::rewrite(Operation *op) {
  rewriter.setInsertionPoint(op);
  if (auto slice = dyn_cast<RealDynamicSliceOp>(op))
    return rewrite(slice);
  TypeSwitch<Operation *>(op)
      .Case([&](GetDimensionSizeOp size) {
        Expr extent = getShape(size.getOperand())[size.getDimension()];
        rewriter.replaceOp(
            op, createScalar(op->getLoc(), extent, rewriter.getI32Type()));
      })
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
      .Case([&](DynamicGatherOp gather) { rewrite(gather); })
      .Case([&](CustomCallOp assertion) { assertion.erase(); })
      .Case<ClampOp, SelectOp>([&](auto) { broadcastScalars(op); })
      .Case([&](func::ReturnOp results) { castResults(results); });
  return success();
}

LogicalResult Materializer::run() {
  if (failed(setTypes()))
    return failure();
  castInputs();
  emitStages();
  for (Operation *op : ops)
    if (failed(rewrite(op)))
      return failure();
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(body)))
    if (isOpTriviallyDead(&op))
      op.erase();
  return success();
}

LogicalResult materializeShapes(Block &body, const ShapeAnalysis &analysis) {
  return Materializer(body, analysis).run();
}

} // namespace mlir::hlo
