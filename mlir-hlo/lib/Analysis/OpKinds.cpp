#include "mlir-hlo/Analysis/OpKinds.h"

#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Emitter/Arithmetic.h"
#include "mlir-hlo/Symbolic/Indexing.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::hlo {

LogicalResult checkSymbolicShapes(Operation *root) {
  auto isKnown = [](Type type) {
    return !isa<TensorType>(type) || hasShape(type);
  };
  WalkResult result = root->walk([&](Operation *op) -> WalkResult {
    if (!isa_and_present<mhlo::MhloDialect>(op->getDialect()) ||
        isa<mhlo::ShapeCastOp>(op) ||
        (llvm::all_of(op->getOperandTypes(), isKnown) &&
         llvm::all_of(op->getResultTypes(), isKnown)))
      return success();
    return op->emitOpError("needs --mhlo-infer-symbolic-shapes first");
  });
  return failure(result.wasInterrupted());
}

Expr getElementCount(Value tensor) { return product(getShape(tensor)); }

bool isGenerator(Operation *op) {
  if (auto constant = dyn_cast<mhlo::ConstantOp>(op))
    return constant.getValue().isSplat();
  return isa<mhlo::IotaOp, mhlo::SizesOp>(op);
}

bool isView(Operation *op) {
  return isa<mhlo::BroadcastInDimOp, mhlo::ReshapeOp, mhlo::TransposeOp,
             mhlo::SliceOp, mhlo::ReverseOp, mhlo::UnfoldOp>(op);
}

bool isReshape(Operation *op) {
  if (auto broadcast = dyn_cast<mhlo::BroadcastInDimOp>(op))
    return llvm::is_sorted(broadcast.getBroadcastDimensions()) &&
           getElementCount(broadcast) ==
               getElementCount(broadcast.getOperand());
  return isa<mhlo::ReshapeOp>(op);
}

Value skipReshapes(Value tensor) {
  Operation *op = tensor.getDefiningOp();
  return op && isReshape(op) ? skipReshapes(op->getOperand(0)) : tensor;
}

bool movesLastDimension(mhlo::TransposeOp transpose) {
  Shape from = getShape(transpose.getOperand());
  ArrayRef<int64_t> permutation = transpose.getPermutation();
  return !from.empty() && permutation.back() + 1 != std::ssize(from) &&
         from.back() != 1 && from[permutation.back()] != 1;
}

bool isEmittable(Operation *op) {
  return isGenerator(op) || isView(op) || mhlo::isElementwise(op) ||
         isa<mhlo::ConcatenateOp, mhlo::CopyOp, mhlo::DynamicSliceOp,
             mhlo::DynamicUpdateSliceOp, mhlo::EmbedOp, mhlo::FoldOp,
             mhlo::GatherOp, mhlo::PadOp>(op);
}

int64_t getElementCost(Operation *op) {
  if (isGenerator(op) || isView(op) || isa<mhlo::CopyOp, mhlo::ReturnOp>(op))
    return 0;
  if (mhlo::isElementwise(op))
    return getCost(op) == Cost::Expensive ? 16 : 1;
  if (isa<mhlo::FoldOp>(op)) {
    Expr steps = product(ArrayRef(getShape(op->getOperand(0)))
                             .drop_back(getShape(op->getResult(0)).size()));
    return 8 + 2 * std::min<int64_t>(steps.getConstant().value_or(64), 1024);
  }
  return 4;
}

static TypedAttr getIdentity(Operation *combiner, FloatType type) {
  const llvm::fltSemantics &semantics = type.getFloatSemantics();
  auto get = [&](const APFloat &value) { return FloatAttr::get(type, value); };
  APFloat top = APFloat::semanticsHasInf(semantics)
                    ? APFloat::getInf(semantics)
                    : APFloat::getLargest(semantics);
  return TypeSwitch<Operation *, TypedAttr>(combiner)
      .Case([&](mhlo::AddOp) { return get(APFloat::getZero(semantics, true)); })
      .Case([&](mhlo::MulOp) { return get(APFloat::getOne(semantics)); })
      .Case([&](mhlo::MaxOp) { return get(-top); })
      .Case([&](mhlo::MinOp) { return get(top); })
      .Default(TypedAttr());
}

static TypedAttr getIdentity(Operation *combiner, IntegerType type) {
  unsigned width = type.getWidth();
  bool isSigned = !type.isUnsigned() && width > 1;
  auto get = [&](const APInt &value) { return IntegerAttr::get(type, value); };
  return TypeSwitch<Operation *, TypedAttr>(combiner)
      .Case<mhlo::AddOp, mhlo::OrOp, mhlo::XorOp>(
          [&](auto) { return get(APInt::getZero(width)); })
      .Case([&](mhlo::MulOp) { return get(APInt(width, 1)); })
      .Case([&](mhlo::AndOp) { return get(APInt::getAllOnes(width)); })
      .Case([&](mhlo::MaxOp) {
        return get(isSigned ? APInt::getSignedMinValue(width)
                            : APInt::getMinValue(width));
      })
      .Case([&](mhlo::MinOp) {
        return get(isSigned ? APInt::getSignedMaxValue(width)
                            : APInt::getMaxValue(width));
      })
      .Default(TypedAttr());
}

TypedAttr getReducerIdentity(Region &reducer) {
  Block &body = reducer.front();
  Operation *combiner = body.getTerminator()->getOperand(0).getDefiningOp();
  if (body.getNumArguments() != 2 || !combiner ||
      combiner->getNumOperands() != 2 ||
      !std::ranges::is_permutation(
          llvm::to_vector(combiner->getOperands()),
          llvm::to_vector_of<Value>(body.getArguments())))
    return {};
  Type type = getElementTypeOrSelf(body.getArgument(0));
  if (auto floatType = dyn_cast<FloatType>(type))
    return getIdentity(combiner, floatType);
  return getIdentity(combiner, cast<IntegerType>(type));
}

bool isRowReduction(mhlo::ReduceOp reduce) {
  Shape shape = getShape(reduce.getInputs().front());
  ArrayRef<int64_t> reduced = reduce.getDimensions();
  if (!getReducerIdentity(reduce) || product(select(shape, reduced)) == 1)
    return false;
  int64_t first = *llvm::min_element(reduced);
  return llvm::all_of(getOtherDims(shape.size(), reduced), [&](int64_t kept) {
    return kept < first || shape[kept] == 1;
  });
}

mhlo::DotDimensionNumbersAttr getNormalDimensions(MLIRContext *context) {
  return mhlo::DotDimensionNumbersAttr::get(context, {0}, {0}, {2}, {1});
}

bool isNormalized(mhlo::DotGeneralOp dot) {
  return dot.getLhs().getType().getRank() == 3 &&
         dot.getRhs().getType().getRank() == 3 &&
         dot.getDotDimensionNumbers() == getNormalDimensions(dot.getContext());
}

Type getAccumulatorType(Operation *op) {
  Type result = getElementTypeOrSelf(op->getResult(0));
  if (!isa<FloatType>(result))
    return result;
  if (result.isF64() || getElementTypeOrSelf(op->getOperand(0)).isF64() ||
      getElementTypeOrSelf(op->getOperand(1)).isF64())
    return Float64Type::get(op->getContext());
  return Float32Type::get(op->getContext());
}

} // namespace mlir::hlo
