#include "mlir-hlo/Analysis/Reify.h"

#include "mlir-hlo/Dialect/mhlo/Einsum.h"
#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"
#include "mlir-hlo/Symbolic/ExtentEmitter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::hlo {

using namespace mhlo;

namespace {

/// An extent or an element of an operand.
struct Unknown {
  Value tensor;
  int64_t position;
  bool isElement;
};

/// Gives a rule a symbol for each number that only a call knows.
class ReifyContext : public ShapeContext {
public:
  using ShapeContext::ShapeContext;

  Shape getShape(Value operand) override {
    if (hasShape(operand.getType()))
      return hlo::getShape(operand);
    // A rule asks for its result if the length of its shape operand is unknown.
    if (operand.getDefiningOp() == op)
      return addElements(op->getOperands().back(),
                         cast<ShapedType>(operand.getType()).getRank());
    Shape shape(cast<RankedTensorType>(operand.getType()).getShape());
    for (auto [dim, extent] : llvm::enumerate(shape))
      if (extent == ShapedType::kDynamic) {
        extent = add({operand, static_cast<int64_t>(dim), false});
        facts.assumeNonNegative(extent);
      }
    return shape;
  }

  Shape getElements(Value operand) override {
    if (std::optional<Shape> elements = getConstantElements(operand))
      return *elements;
    return addElements(operand,
                       cast<ShapedType>(operand.getType()).getNumElements());
  }

  std::map<unsigned, Unknown> unknowns;
  Facts facts;

private:
  bool assume(const Requirement &) override { return true; }

  /// Counts down, to stay clear of the symbols of the program.
  Expr add(const Unknown &unknown) {
    unsigned symbol = std::numeric_limits<unsigned>::max() - unknowns.size();
    unknowns[symbol] = unknown;
    return Expr::symbol(symbol);
  }

  Shape addElements(Value tensor, int64_t count) {
    return llvm::map_to_vector<4>(llvm::seq(count), [&](int64_t position) {
      return add({tensor, position, true});
    });
  }
};

class ReifyEmitter : public ExtentEmitter {
public:
  ReifyEmitter(ImplicitLocOpBuilder &builder, const ReifyContext &context)
      : ExtentEmitter(builder, context.facts), context(context) {}

  Value emitExtent(const Expr &extent) {
    bool isOfProgram = !extent.getConstant();
    extent.walkSymbols([&](unsigned symbol) {
      isOfProgram &= !context.unknowns.contains(symbol);
    });
    return isOfProgram ? ExtentOp::create(builder, extent) : emit(extent);
  }

private:
  Value emitSymbol(unsigned symbol) override {
    auto unknown = context.unknowns.find(symbol);
    if (unknown == context.unknowns.end())
      return ExtentOp::create(builder, Expr::symbol(symbol));
    Value &value = values[symbol];
    auto [tensor, position, isElement] = unknown->second;
    if (!value)
      value = isElement ? emitElement(tensor, position)
                        : builder.createOrFold<tensor::DimOp>(tensor, position);
    return value;
  }

  Value emitElement(Value tensor, int64_t position) {
    auto tensorType = cast<RankedTensorType>(tensor.getType());
    // `arith` knows no unsigned types.
    if (tensorType.getElementType().isUnsignedInteger())
      tensor = ConvertOp::create(
          builder, tensorType.clone(builder.getI64Type()), tensor);
    SmallVector<Value> indices;
    for (int64_t index :
         delinearize(position, computeStrides(tensorType.getShape())))
      indices.push_back(arith::ConstantIndexOp::create(builder, index));
    Value element = builder.createOrFold<tensor::ExtractOp>(tensor, indices);
    if (element.getType().isIndex())
      return element;
    return builder.createOrFold<arith::IndexCastOp>(type, element);
  }

  const ReifyContext &context;
  std::map<unsigned, Value> values;
};

} // namespace

//===----------------------------------------------------------------------===//
// Ops that import replaces before it infers shapes, and so have no rule
//===----------------------------------------------------------------------===//

static Shape getEinsumShape(Operation *op, ShapeContext &context) {
  Equation equation = *Equation::parse(op);
  std::map<Label, Expr> extents;
  for (auto [labels, operand] :
       llvm::zip_equal(equation.operands, op->getOperands()))
    for (auto [label, extent] :
         llvm::zip_equal(labels, context.getShape(operand))) {
      // The two are equal, or one is 1 and gives way, even to 0.
      Expr &known = extents.try_emplace(label, 1).first->second;
      known =
          known == 1 ? extent : max(known, extent) * min(min(known, extent), 1);
    }
  return llvm::map_to_vector<4>(equation.result,
                                [&](Label label) { return extents[label]; });
}

static Shape getSelectionShape(TorchIndexSelectOp op, ShapeContext &context) {
  Shape shape = context.getShape(op.getOperand());
  Shape index = context.getShape(op.getIndex());
  int64_t dim = op.getDimAttr().getInt();
  int64_t batch = op.getBatchDimsAttr().getInt();
  dim += dim < 0 ? std::ssize(shape) : 0;
  batch += batch < 0 ? std::ssize(index) : 0;
  shape.insert(shape.erase(shape.begin() + dim), index.begin() + batch,
               index.end());
  return shape;
}

/// The call has an operand for each `?` of its results.
static Shape getLibraryShape(LibraryCallOp op, OpResult wanted,
                             ShapeContext &context) {
  auto given = op.getExtents().begin();
  for (Value result : op.getResults().take_front(wanted.getResultNumber()))
    if (!hasShape(result.getType()))
      given += cast<ShapedType>(result.getType()).getNumDynamicDims();
  Shape shape(cast<ShapedType>(wanted.getType()).getShape());
  for (Expr &extent : shape)
    if (extent == ShapedType::kDynamic)
      extent = context.getElements(*given++).front();
  return shape;
}

/// JAX says which operand holds the shape of each result.
static FailureOr<Shape> getCustomShape(OpResult result, ShapeContext &context) {
  Operation *op = result.getOwner();
  auto list =
      op->getAttrOfType<DenseIntElementsAttr>("indices_of_shape_operands");
  if (!list || list.size() != op->getNumResults())
    return failure();
  APInt position = list.getValues<APInt>()[result.getResultNumber()];
  if (position.uge(op->getNumOperands()))
    return failure();
  Value shape = op->getOperand(position.getZExtValue());
  auto type = cast<ShapedType>(shape.getType());
  if (!isSupportedInteger(type.getElementType()) ||
      type.getShape() != ArrayRef(cast<ShapedType>(result.getType()).getRank()))
    return failure();
  return context.getElements(shape);
}

static FailureOr<Shape> getShapeWithoutRule(OpResult result,
                                            ShapeContext &context) {
  auto getOperandShape = [&](unsigned position) {
    return context.getShape(result.getOwner()->getOperand(position));
  };
  return TypeSwitch<Operation *, FailureOr<Shape>>(result.getOwner())
      .Case<AddDependencyOp, DomainOp, MapOp, MulhiOp, ShapeCastOp,
            StochasticConvertOp>([&](auto) { return getOperandShape(0); })
      .Case([&](OptimizationBarrierOp) {
        return getOperandShape(result.getResultNumber());
      })
      .Case<BatchNormGradOp, BatchNormInferenceOp, BatchNormTrainingOp>(
          [&](auto) {
            return getOperandShape(std::min(result.getResultNumber(), 1U));
          })
      .Case([&](BroadcastOp op) {
        Shape shape(op.getBroadcastSizes());
        shape.append(getOperandShape(0));
        return shape;
      })
      .Case([&](SetDimensionSizeOp op) {
        Shape shape = getOperandShape(0);
        shape[op.getDimension()] = context.getElements(op.getSize()).front();
        return shape;
      })
      .Case([&](TopKOp op) {
        Shape shape = getOperandShape(0);
        shape.back() = op.getKAttr().getInt();
        return shape;
      })
      .Case([&](RngOp op) { return context.getElements(op.getShape()); })
      .Case<EinsumOp, UnaryEinsumOp>(
          [&](Operation *op) { return getEinsumShape(op, context); })
      .Case(
          [&](TorchIndexSelectOp op) { return getSelectionShape(op, context); })
      .Case([&](CustomCallOp) { return getCustomShape(result, context); })
      .Case([&](LibraryCallOp op) {
        return getLibraryShape(op, result, context);
      })
      .Default(FailureOr<Shape>(failure()));
}

//===----------------------------------------------------------------------===//
// Any op
//===----------------------------------------------------------------------===//

static FailureOr<Shape> inferShape(OpResult result, ShapeContext &context) {
  if (hasShape(result.getType()))
    return getShape(result);
  Operation *op = result.getOwner();
  if (!llvm::all_of(op->getResultTypes(), llvm::IsaPred<RankedTensorType>) ||
      !(isa<DynamicReshapeOp>(op) ||
        llvm::all_of(op->getOperandTypes(), llvm::IsaPred<RankedTensorType>)))
    return failure();
  if (!isa<ShapeRuleOpInterface>(op))
    return getShapeWithoutRule(result, context);
  if (failed(context.apply()))
    return failure();
  return context.getResultShape();
}

FailureOr<SmallVector<OpFoldResult>> reifyShape(OpBuilder &builder,
                                                OpResult result) {
  ReifyContext context(result.getOwner());
  FailureOr<Shape> shape = inferShape(result, context);
  if (failed(shape))
    return failure();
  ImplicitLocOpBuilder located(result.getLoc(), builder);
  ReifyEmitter emitter(located, context);
  SmallVector<OpFoldResult> extents;
  for (auto [extent, size] :
       llvm::zip_equal(*shape, cast<ShapedType>(result.getType()).getShape())) {
    if (ShapedType::isStatic(size))
      extents.push_back(builder.getIndexAttr(size));
    else
      extents.push_back(emitter.emitExtent(context.facts.simplify(extent)));
  }
  return extents;
}

namespace {
/// One model serves all ops, since `reifyShape` tells them apart.
struct ReifyModel
    : ReifyRankedShapedTypeOpInterface::FallbackModel<ReifyModel> {
  static FailureOr<SmallVector<OpFoldResult>>
  reifyShapeOfResult(Operation *op, OpBuilder &builder, int result) {
    return reifyShape(builder, op->getResult(result));
  }

  static FailureOr<OpFoldResult>
  reifyDimOfResult(Operation *op, OpBuilder &builder, int result, int dim) {
    auto extents = reifyShapeOfResult(op, builder, result);
    if (failed(extents))
      return failure();
    return (*extents)[dim];
  }

  static LogicalResult reifyResultShapes(Operation *op, OpBuilder &builder,
                                         ReifiedRankedShapedTypeDims &shapes) {
    for (OpResult result : op->getResults()) {
      auto extents = reifyShape(builder, result);
      if (failed(extents))
        return failure();
      shapes.push_back(*extents);
    }
    return success();
  }
};
} // namespace

void registerReifyInterface(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, MhloDialect *dialect) {
    for (RegisteredOperationName name :
         context->getRegisteredOperationsByDialect(dialect->getNamespace()))
      if (!name.hasTrait<OpTrait::ZeroResults>())
        name.attachInterface<ReifyModel>();
  });
}

} // namespace mlir::hlo
