// Each unranked value becomes a tuple of its elements and the carrier of its
// shape, and each shape of unknown length a vector. Those are read back only
// where control flow has passed them on. Elsewhere a user takes the parts that
// they were made of, and they die.

#include "PaddedShape.h"
#include "Specializer.h"
#include "mlir-hlo/Dialect/mhlo/ControlFlow.h"
#include "mlir-hlo/Unranked/Passes.h"
#include "mlir/Dialect/SCF/Transforms/Patterns.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Transforms/DialectConversion.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_DECOMPOSEUNRANKEDPASS
#include "mlir-hlo/Unranked/Passes.h.inc"

static bool isUnranked(Value value) {
  return isa<UnrankedTensorType>(value.getType());
}

static Type convertType(Type type) {
  auto tensor = dyn_cast<UnrankedTensorType>(type);
  if (!tensor)
    return type;
  MLIRContext *context = type.getContext();
  return TupleType::get(context, {getDynamicType(1, tensor.getElementType()),
                                  getCarrierType(context)});
}

/// Whether `op` gives its operand, a shape, in another type.
static bool convertsShape(Operation *op) {
  return isa<arith::IndexCastOp, shape::FromExtentTensorOp,
             shape::ToExtentTensorOp, tensor::CastOp>(op);
}

namespace {

class Decomposer {
public:
  LogicalResult run(func::FuncOp function);

private:
  LogicalResult visit(Operation *op);
  LogicalResult visitUnranked(Operation *op);
  void visitShapeUser(Operation *op);
  void visitComparison(Operation *op);
  void visitVectorUser(Operation *op);

  bool hasUnknownLength(Value shape) const;
  /// `value` is a tensor that was unranked, or a shape.
  PaddedShape getShape(PaddedShapeBuilder &builder, Value value);
  SmallVector<PaddedShape> getShapes(PaddedShapeBuilder &builder,
                                     Operation *op);
  Value getElements(PaddedShapeBuilder &builder, Value tensor);

  void reshape(Operation *op, const PaddedShape &shape);
  void replaceShape(PaddedShapeBuilder &builder, Value old,
                    const PaddedShape &shape);

  DenseMap<Value, PaddedShape> shapes;
  /// The tuples that stand for unranked tensors.
  DenseSet<Value> tuples;
};

} // namespace

//===----------------------------------------------------------------------===//
// Parts
//===----------------------------------------------------------------------===//

bool Decomposer::hasUnknownLength(Value shape) const {
  auto type = dyn_cast<RankedTensorType>(shape.getType());
  if (shapes.contains(shape))
    return true;
  if (!isa<shape::ShapeType>(shape.getType()) &&
      (!type || type.hasStaticShape()))
    return false;
  Operation *op = shape.getDefiningOp();
  if (op && convertsShape(op))
    return hasUnknownLength(op->getOperand(0));
  // An op of this dialect is left only if the lengths of its operands are
  // known.
  return type &&
         !(op && isa_and_present<shape::ShapeDialect>(op->getDialect()));
}

PaddedShape Decomposer::getShape(PaddedShapeBuilder &builder, Value value) {
  if (auto known = shapes.find(value); known != shapes.end())
    return known->second;
  if (tuples.contains(value))
    return builder.fromCarrier(mhlo::GetTupleElementOp::create(
        builder, getCarrierType(builder.getContext()), value, 1));
  if (isa<shape::ShapeType>(value.getType()))
    value = shape::ToExtentTensorOp::create(
        builder, shape::getExtentTensorType(builder.getContext()), value);
  auto type = cast<RankedTensorType>(value.getType());
  if (!type.hasStaticShape() || type.getNumElements() > kMaxRank ||
      !type.getElementType().isIndex())
    return builder.fromVector(value);
  SmallVector<Value> extents;
  for (int64_t dim : llvm::seq(type.getNumElements()))
    extents.push_back(builder.createOrFold<tensor::ExtractOp>(
        value, arith::ConstantIndexOp::create(builder, dim).getResult()));
  return builder.fromExtents(extents);
}

SmallVector<PaddedShape> Decomposer::getShapes(PaddedShapeBuilder &builder,
                                               Operation *op) {
  return llvm::map_to_vector(
      op->getOperands(), [&](Value shape) { return getShape(builder, shape); });
}

Value Decomposer::getElements(PaddedShapeBuilder &builder, Value tensor) {
  if (!tuples.contains(tensor))
    return tensor;
  if (auto tuple = tensor.getDefiningOp<mhlo::TupleOp>())
    return tuple.getOperand(0);
  return mhlo::GetTupleElementOp::create(
      builder, cast<TupleType>(tensor.getType()).getType(0), tensor, 0);
}

//===----------------------------------------------------------------------===//
// Tensors
//===----------------------------------------------------------------------===//

/// Replaces `op`, which gives the elements of its first operand that shape.
void Decomposer::reshape(Operation *op, const PaddedShape &shape) {
  PaddedShapeBuilder builder(op);
  Value elements = getElements(builder, op->getOperand(0));
  Type type = op->getResult(0).getType();
  auto emit = [&](Type ranked, ValueRange extents) -> Value {
    Type length = shape::getExtentTensorType(
        builder.getContext(), static_cast<int64_t>(extents.size()));
    return mhlo::DynamicReshapeOp::create(
        builder, ranked, elements,
        tensor::FromElementsOp::create(builder, length, extents));
  };
  Value result;
  if (auto ranked = dyn_cast<RankedTensorType>(type)) {
    result = emit(ranked, builder.toExtents(shape, ranked.getRank()));
  } else {
    Value count = shape::NumElementsOp::create(builder, shape.extents);
    Value flat = emit(getDynamicType(1, getElementTypeOrSelf(type)), count);
    result = mhlo::TupleOp::create(builder, convertType(type),
                                   ValueRange{flat, builder.toCarrier(shape)});
    tuples.insert(result);
    shapes[result] = shape;
  }
  IRRewriter(builder).replaceOp(op, result);
}

LogicalResult Decomposer::visitUnranked(Operation *op) {
  PaddedShapeBuilder builder(op);
  Value operand = op->getNumOperands() > 0 ? op->getOperand(0) : Value();
  if (isa<mhlo::DynamicReshapeOp, tensor::ReshapeOp>(op)) {
    op->setOperand(0, getElements(builder, operand));
    if (isUnranked(op->getResult(0))) {
      PaddedShape shape = getShape(builder, op->getOperand(1));
      builder.requireNotNegative(shape);
      reshape(op, shape);
    }
  } else if (isa<tensor::CastOp>(op)) {
    if (!tuples.contains(operand))
      operand = shape::ShapeOfOp::create(builder, operand);
    reshape(op, getShape(builder, operand));
  } else if (isa<shape::ShapeOfOp>(op)) {
    replaceShape(builder, op->getResult(0), getShape(builder, operand));
    op->erase();
  } else if (isa<tensor::RankOp>(op)) {
    IRRewriter(builder).replaceOp(op, getShape(builder, operand).rank);
  } else if (auto dim = dyn_cast<tensor::DimOp>(op)) {
    IRRewriter(builder).replaceOp(
        op, builder.getExtent(getShape(builder, operand), dim.getIndex()));
  } else {
    return op->emitOpError("does not work on unranked tensors");
  }
  return success();
}

//===----------------------------------------------------------------------===//
// Shapes
//===----------------------------------------------------------------------===//

void Decomposer::replaceShape(PaddedShapeBuilder &builder, Value old,
                              const PaddedShape &shape) {
  auto type = dyn_cast<RankedTensorType>(old.getType());
  Value vector;
  if (type && type.hasStaticShape())
    vector = tensor::FromElementsOp::create(
        builder, type.clone(builder.getIndexType()),
        builder.toExtents(shape, type.getNumElements()));
  else
    vector = builder.toVector(shape);
  if (!type)
    vector = shape::FromExtentTensorOp::create(builder, vector);
  else if (!type.getElementType().isIndex())
    vector = arith::IndexCastOp::create(builder, type, vector);
  if (!type || !type.hasStaticShape())
    shapes[vector] = shape;
  old.replaceAllUsesWith(vector);
}

/// Replaces `op` by an index, which its result may hold as a `!shape.size`.
static void replaceSize(Operation *op, Value index) {
  IRRewriter rewriter(op);
  if (!op->getResult(0).getType().isIndex())
    index = shape::IndexToSizeOp::create(rewriter, op->getLoc(), index);
  rewriter.replaceOp(op, index);
}

/// The op stays, on the padded extents. Equal ones may still differ in rank.
void Decomposer::visitComparison(Operation *op) {
  PaddedShapeBuilder builder(op);
  SmallVector<PaddedShape> operands = getShapes(builder, op);
  for (auto [operand, shape] : llvm::zip_equal(op->getOpOperands(), operands))
    operand.set(shape.extents);
  if (auto equal = dyn_cast<shape::ShapeEqOp>(op)) {
    builder.setInsertionPointAfter(op);
    auto both =
        arith::AndIOp::create(builder, equal, builder.haveOneRank(operands));
    equal.getResult().replaceAllUsesExcept(both, both);
  }
}

void Decomposer::visitShapeUser(Operation *op) {
  PaddedShapeBuilder builder(op);
  auto replaceShapes = [&](ArrayRef<PaddedShape> results) {
    for (auto [old, shape] : llvm::zip(op->getResults(), results))
      replaceShape(builder, old, shape);
    op->erase();
  };
  TypeSwitch<Operation *>(op)
      .Case<shape::AnyOp>([&](auto) { replaceShapes(getShapes(builder, op)); })
      .Case([&](shape::BroadcastOp) {
        replaceShapes(builder.broadcast(getShapes(builder, op)));
      })
      .Case([&](chlo::MinimumBroadcastShapesOp) {
        replaceShapes(builder.merge(getShapes(builder, op)));
      })
      .Case([&](shape::CstrBroadcastableOp) {
        builder.requireBroadcastable(getShapes(builder, op));
        IRRewriter(op).replaceOpWithNewOp<shape::ConstWitnessOp>(op, true);
      })
      .Case([&](shape::CstrEqOp) {
        builder.requireEqual(getShapes(builder, op));
        IRRewriter(op).replaceOpWithNewOp<shape::ConstWitnessOp>(op, true);
      })
      .Case<shape::IsBroadcastableOp, shape::ShapeEqOp>(
          [&](auto) { visitComparison(op); })
      .Case([&](shape::NumElementsOp count) {
        Value extents = getShape(builder, count.getShape()).extents;
        replaceSize(op, shape::NumElementsOp::create(builder, extents));
      })
      .Case([&](shape::RankOp rank) {
        replaceSize(op, getShape(builder, rank.getShape()).rank);
      })
      .Case([&](shape::GetExtentOp extent) {
        Value dim = builder.createOrFold<shape::SizeToIndexOp>(extent.getDim());
        replaceSize(
            op, builder.getExtent(getShape(builder, extent.getShape()), dim));
      });
}

/// These ops would work on the vector too, but on the device.
void Decomposer::visitVectorUser(Operation *op) {
  PaddedShapeBuilder builder(op);
  PaddedShape shape = shapes.at(op->getOperand(0));
  auto extract = dyn_cast<tensor::ExtractOp>(op);
  if (convertsShape(op) && !isUnranked(op->getResult(0))) {
    replaceShape(builder, op->getResult(0), shape);
    op->erase();
  } else if (isa<tensor::DimOp>(op)) {
    replaceSize(op, shape.rank);
  } else if (extract && extract.getType().isIndex()) {
    replaceSize(op, builder.getExtent(shape, extract.getIndices().front()));
  }
}

//===----------------------------------------------------------------------===//
// The function
//===----------------------------------------------------------------------===//

static bool passesValues(Operation *op) {
  return isControlFlow(op) || isa<RegionBranchOpInterface>(op) ||
         op->hasTrait<OpTrait::IsTerminator>();
}

LogicalResult Decomposer::visit(Operation *op) {
  if (passesValues(op))
    return success();
  auto isTuple = [&](Value value) { return tuples.contains(value); };
  auto isOpen = [&](Value value) { return hasUnknownLength(value); };
  if (llvm::any_of(op->getOperands(), isTuple) ||
      llvm::any_of(op->getResults(), isUnranked))
    return visitUnranked(op);
  if (op->getNumOperands() > 0 && shapes.contains(op->getOperand(0)) &&
      (convertsShape(op) || isa<tensor::DimOp, tensor::ExtractOp>(op)))
    visitVectorUser(op);
  else if (isa<chlo::MinimumBroadcastShapesOp>(op) ||
           llvm::any_of(op->getOperands(), isOpen))
    visitShapeUser(op);
  return success();
}

/// Only the control flow of `mhlo` may keep its tuples.
static LogicalResult flattenScfTuples(func::FuncOp function) {
  TypeConverter converter;
  converter.addConversion([](Type type) { return type; });
  converter.addConversion([](TupleType tuple, SmallVectorImpl<Type> &parts) {
    llvm::append_range(parts, tuple.getTypes());
    return success();
  });
  converter.addSourceMaterialization([](OpBuilder &builder, TupleType type,
                                        ValueRange parts,
                                        Location loc) -> Value {
    return mhlo::TupleOp::create(builder, loc, type, parts);
  });
  converter.addTargetMaterialization(
      [](OpBuilder &builder, TypeRange types, ValueRange tuple, Location loc) {
        SmallVector<Value> parts;
        for (auto [index, type] : llvm::enumerate(types))
          parts.push_back(mhlo::GetTupleElementOp::create(builder, loc, type,
                                                          tuple[0], index));
        return parts;
      });
  ConversionTarget target(*function.getContext());
  RewritePatternSet patterns(function.getContext());
  scf::populateSCFStructuralTypeConversionsAndLegality(converter, patterns,
                                                       target);
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyPartialConversion(function, target, std::move(patterns), config);
}

LogicalResult Decomposer::run(func::FuncOp function) {
  function.walk([](shape::AssumingOp op) {
    PatternRewriter rewriter(op.getContext());
    rewriter.setInsertionPoint(op);
    shape::AssumingOp::inlineRegionIntoParent(op, rewriter);
  });

  SmallVector<Operation *> ops;
  auto receive = [&](ValueRange values) {
    for (Value value : llvm::make_filter_range(values, isUnranked)) {
      value.setType(convertType(value.getType()));
      tuples.insert(value);
    }
  };
  function.walk([&](Block *block) { receive(block->getArguments()); });
  function.getBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
    ops.push_back(op);
    if (passesValues(op))
      receive(op->getResults());
  });
  function.setType(FunctionType::get(
      function.getContext(), function.front().getArgumentTypes(),
      llvm::map_to_vector(function.getResultTypes(), convertType)));

  for (Operation *op : ops)
    if (failed(visit(op)))
      return failure();
  function.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (isOpTriviallyDead(op))
      op->erase();
  });
  return flattenScfTuples(function);
}

static bool lacksRanks(func::FuncOp function) {
  auto visit = [](Operation *op) {
    bool lacks =
        mhlo::hasUnrankedTensors(op) || isa<chlo::MinimumBroadcastShapesOp>(op);
    return lacks ? WalkResult::interrupt() : WalkResult::advance();
  };
  return llvm::any_of(function.getArguments(), isUnranked) ||
         function.walk(visit).wasInterrupted();
}

namespace {
struct DecomposeUnrankedPass
    : impl::DecomposeUnrankedPassBase<DecomposeUnrankedPass> {
  void runOnOperation() override {
    func::FuncOp function = getOperation();
    if (function.isExternal() || !lacksRanks(function))
      return markAllAnalysesPreserved();
    if (failed(Decomposer().run(function)))
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
