#include "Translator.h"

#include "Lists.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/StringSwitch.h"

namespace mlir::hlo {

using namespace mhlo;

using Translation = LogicalResult (*)(Translator &, Operation *);

static Translation findTranslation(Operation *op) {
  return StringSwitch<Translation>(op->getName().getDialectNamespace())
      .Case("affine", translateAffine)
      .Case("arith", translateArith)
      .Case("math", translateMath)
      .Cases({"cf", "scf"}, translateScf)
      .Case("shape", translateShape)
      .Case("tensor", translateTensor)
      .Default(nullptr);
}

bool needsTranslation(Operation *op) { return findTranslation(op) != nullptr; }

LogicalResult refuse(Operation *op) {
  return op->emitOpError("is not supported");
}

Type translateType(Type type) {
  Builder builder(type.getContext());
  Type i64 = builder.getI64Type();
  if (auto tensor = dyn_cast<TensorType>(type))
    return tensor.getElementType().isIndex() ? tensor.clone(i64) : type;
  if (isa<shape::ShapeType>(type))
    return RankedTensorType::get(ShapedType::kDynamic, i64);
  if (isa<IndexType, shape::SizeType>(type))
    return RankedTensorType::get({}, i64);
  if (isa<shape::WitnessType>(type))
    return RankedTensorType::get({}, builder.getI1Type());
  if (isa<ComplexType, FloatType, IntegerType>(type))
    return RankedTensorType::get({}, type);
  return type;
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

static Value castTo(ImplicitLocOpBuilder &builder, Value value, Type type) {
  return value.getType() == type ? value
                                 : ConvertOp::create(builder, type, value);
}

Translator::Values Translator::get(ValueRange old) {
  return llvm::map_to_vector(old,
                             [&](Value value) { return values.lookup(value); });
}

Extent Translator::getExtent(OpFoldResult old) {
  if (auto number = dyn_cast<Attribute>(old))
    return toExtent(builder, cast<IntegerAttr>(number).getInt());
  return toExtent(get(cast<Value>(old)));
}

Extents Translator::getExtents(ArrayRef<OpFoldResult> old) {
  Extents extents;
  for (OpFoldResult each : old)
    extents.push_back(getExtent(each));
  return extents;
}

LogicalResult Translator::replace(Operation *old, ValueRange results) {
  for (auto [result, value] : llvm::zip_equal(old->getResults(), results)) {
    auto type = dyn_cast<RankedTensorType>(translateType(result.getType()));
    bool saysMore =
        !type || (!type.hasStaticShape() && isList(value.getType()));
    values.map(result, saysMore ? value : castTo(builder, value, type));
  }
  return success();
}

Extents Translator::getShape(Tensor tensor) {
  auto [found, isNew] = shapes.try_emplace(tensor);
  if (isNew) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointAfterValue(tensor);
    found->second = tensor.getExtents();
  }
  return found->second;
}

Broadcasts &Translator::getBroadcasts(Operation *op) {
  return broadcasts
             ? *broadcasts
             : broadcasts.emplace(op->getParentOfType<func::FuncOp>().front());
}

bool isShapeArithmetic(Operation *op) {
  auto isSmall = [](Type type) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    return isList(type) || (tensor && tensor.getRank() == 0 &&
                            tensor.getElementType().isInteger());
  };
  return (isElementwise(op) ||
          isa<BroadcastInDimOp, ConcatenateOp, ConstantOp, ReshapeOp, SliceOp>(
              op)) &&
         llvm::all_of(op->getOperandTypes(), isSmall) &&
         llvm::all_of(op->getResultTypes(), isSmall);
}

bool Translator::followsFromShapes(const Extent &extent) const {
  const auto *value = std::get_if<Value>(&extent);
  return !value || followsFromShapes(*value);
}

void Translator::notifyOperationInserted(Operation *op,
                                         OpBuilder::InsertPoint) {
  auto follows = [&](Value value) { return followsFromShapes(value); };
  if (isa<GetDimensionSizeOp>(op) ||
      (isShapeArithmetic(op) && llvm::all_of(op->getOperands(), follows)))
    fromShapes.insert(op->getResult(0));
}

//===----------------------------------------------------------------------===//
// Ops that stay
//===----------------------------------------------------------------------===//

Value Translator::getOperandOfCopy(OpOperand &old) {
  Operation *op = old.getOwner();
  Value value = values.lookup(old.get());
  if (!isa<ShapeRuleOpInterface>(op))
    return castTo(builder, value, translateType(old.get().getType()));
  // A shape is as long as the rank of the result that it is for.
  auto result = dyn_cast<RankedTensorType>(op->getResult(0).getType());
  if (result && getElementTypeOrSelf(old.get()).isIndex() &&
      !cast<ShapedType>(value.getType()).hasStaticShape())
    return castTo(
        builder, value,
        RankedTensorType::get(result.getRank(), builder.getI64Type()));
  return value;
}

LogicalResult Translator::copy(Operation *op) {
  if (std::optional<Tensor> length = matchRangeLength(*this, op))
    return replace(op, *length);
  IRMapping operands;
  for (OpOperand &operand : op->getOpOperands())
    operands.map(operand.get(), getOperandOfCopy(operand));
  Operation *copied = op->cloneWithoutRegions(operands);
  for (Value result : copied->getResults())
    result.setType(translateType(result.getType()));
  builder.insert(copied);
  values.map(op->getResults(), copied->getResults());
  for (auto [region, target] :
       llvm::zip_equal(op->getRegions(), copied->getRegions())) {
    if (!region.hasOneBlock())
      return op->emitOpError("needs regions of one block");
    if (failed(copyBlock(region.front(), target)))
      return failure();
  }
  return success();
}

/// Nothing says what such an op would make of a tensor in place of a scalar.
LogicalResult Translator::copyForeign(Operation *op) {
  SetVector<Value> used(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  SmallVector<Value> all = op->getResults();
  llvm::append_range(all, used);
  for (Value value : all)
    if (translateType(value.getType()) != value.getType())
      return op->emitOpError("is not supported with a value of type ")
             << value.getType();
  IRMapping inside;
  for (Value value : used)
    inside.map(value, castTo(builder, values.lookup(value), value.getType()));
  values.map(op->getResults(), builder.clone(*op, inside)->getResults());
  return success();
}

//===----------------------------------------------------------------------===//
// Blocks
//===----------------------------------------------------------------------===//

LogicalResult Translator::checkTypes(Operation *op) {
  auto complain = [&](Value value) {
    return op->emitOpError("is not supported with a value of type ")
           << value.getType();
  };
  for (Value operand : op->getOperands())
    if (!isSupportedTensor(values.lookup(operand).getType()))
      return complain(operand);
  // The op that makes one of these may yet tell its rank.
  for (Value result : op->getResults())
    if (!isa<shape::ValueShapeType, UnrankedTensorType>(result.getType()) &&
        !isSupportedTensor(translateType(result.getType())))
      return complain(result);
  return success();
}

LogicalResult Translator::translate(Operation *op) {
  Location outer = builder.getLoc();
  builder.setLoc(op->getLoc());
  LogicalResult result = failure();
  if (Translation translation = findTranslation(op))
    result = failed(checkTypes(op)) ? failure() : translation(*this, op);
  else if (llvm::is_contained<StringRef>({"chlo", "func", "mhlo"},
                                         op->getName().getDialectNamespace()))
    result = copy(op);
  else
    result = copyForeign(op);
  builder.setLoc(outer);
  return result;
}

FailureOr<Translator::Values> Translator::inlineBlock(Block &block,
                                                      ValueRange arguments) {
  values.map(block.getArguments(), arguments);
  for (Operation &op : block.without_terminator())
    if (failed(translate(&op)))
      return failure();
  if (failed(checkTypes(&block.back())))
    return failure();
  return get(block.back().getOperands());
}

LogicalResult Translator::copyBlock(Block &block, Region &target) {
  OpBuilder::InsertionGuard guard(builder);
  Block *copied = builder.createBlock(&target, target.end());
  for (BlockArgument argument : block.getArguments())
    values.map(argument, copied->addArgument(translateType(argument.getType()),
                                             argument.getLoc()));
  return success(llvm::all_of(
      block, [&](Operation &op) { return succeeded(translate(&op)); }));
}

//===----------------------------------------------------------------------===//
// Assertions
//===----------------------------------------------------------------------===//

// The analysis learns from a comparison, and not from a conjunction.
void assertStated(Tensor holds, StringRef message) {
  SetVector<Value> parts;
  parts.insert(holds);
  for (size_t next = 0; next < parts.size(); ++next) {
    Tensor part(holds.getBuilder(), parts[next]);
    auto comparison = parts[next].getDefiningOp<CompareOp>();
    if (auto both = parts[next].getDefiningOp<AndOp>())
      parts.insert_range(both.getOperands());
    else if (comparison &&
             getElementTypeOrSelf(comparison.getLhs()).isInteger())
      assertShape(part, message + " (it compares {0} with {1})",
                  comparison.getOperands());
    else if (getNumber(part).value_or(0) == 0)
      assertShape(part, message, {});
  }
}

void assertInBounds(Translator &translator, const Extent &index,
                    const Extent &extent, Operation *op) {
  if (!translator.followsFromShapes(index) || isBelow(index, extent))
    return;
  Tensor position(translator.builder, index);
  Tensor limit(translator.builder, extent);
  std::string message = (op->getName().getStringRef() +
                         " has the index {0}, but needs one in [0, {1})")
                            .str();
  std::array<Value, 2> shown = {position, limit};
  if (std::holds_alternative<Value>(index))
    assertShape(compare(ComparisonDirection::GE, position, 0), message, shown);
  assertShape(position < limit, message, shown);
}

} // namespace mlir::hlo
