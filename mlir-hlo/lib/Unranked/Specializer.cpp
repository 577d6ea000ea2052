#include "Specializer.h"

#include "mlir/IR/IRMapping.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::hlo {

bool needsRank(Operation *op) {
  return mhlo::hasUnrankedTensors(op) && chlo::isRankAgnostic(op);
}

bool needsResultShape(OpOperand &operand) {
  Operation *op = operand.getOwner();
  if (isa<mhlo::SelectOp>(op))
    return operand.getOperandNumber() != 0;
  if (isa<mhlo::ClampOp>(op))
    return operand.getOperandNumber() == 1;
  return !op->hasTrait<chlo::BroadcastingTrait>();
}

RankedTensorType getDynamicType(int64_t rank, Type element) {
  return RankedTensorType::get(SmallVector<int64_t>(rank, ShapedType::kDynamic),
                               element);
}

static bool isScalar(Value tensor) {
  auto type = dyn_cast<RankedTensorType>(tensor.getType());
  return type && type.getRank() == 0;
}

/// An operand that has the shape of the result, or null if `op` broadcasts.
static Value findShapeGiver(Operation *op) {
  auto *found = llvm::find_if(op->getOpOperands(), needsResultShape);
  return found == op->getOpOperands().end() ? Value() : found->get();
}

Value emitAssuming(ImplicitLocOpBuilder &builder, Value witness,
                   function_ref<Value()> emitBody) {
  // The callback gets `builder` itself, moved into the region.
  return shape::AssumingOp::create(builder, witness,
                                   [&](OpBuilder &, Location) {
                                     return SmallVector<Value, 2>{emitBody()};
                                   })
      .getResult(0);
}

//===----------------------------------------------------------------------===//
// Groups
//===----------------------------------------------------------------------===//

Specializer::Specializer(ImplicitLocOpBuilder &builder,
                         ArrayRef<Operation *> ops)
    : builder(builder), ops(ops) {
  for (Operation *op : ops)
    visit(op);
  for (unsigned input : llvm::seq<unsigned>(inputs.size()))
    if (sameShape.findLeader(input) == input && !isScalar(inputs[input]))
      groups.push_back(input);
}

void Specializer::visit(Operation *op) {
  Inputs all;
  std::optional<unsigned> sameAs;
  for (OpOperand &operand : op->getOpOperands()) {
    auto [known, isNew] = sources.try_emplace(operand.get());
    Inputs &own = known->second;
    if (isNew) {
      own.insert(inputs.size());
      inputs.push_back(operand.get());
      sameShape.grow(inputs.size());
    }
    all.insert(own.begin(), own.end());
    unsigned input = *own.begin();
    if (needsResultShape(operand) && own.size() == 1 &&
        !isScalar(inputs[input]))
      sameAs = sameShape.join(sameAs.value_or(input), input);
  }
  Value giver = findShapeGiver(op);
  Inputs result = giver ? sources.at(giver) : all;
  sources[op->getResult(0)] = result;
}

bool Specializer::mayOthersBeSingle(size_t group) const {
  auto mayBeOne = [](int64_t size) {
    return size == 1 || ShapedType::isDynamic(size);
  };
  return llvm::all_of(llvm::seq(inputs.size()), [&](size_t input) {
    auto type = dyn_cast<RankedTensorType>(inputs[input].getType());
    return !type || sameShape.findLeader(input) == groups[group] ||
           llvm::all_of(type.getShape(), mayBeOne);
  });
}

// Ahead of the dimensions of the ranked inputs, only one group has any.
std::optional<int64_t> Specializer::getMergedRankLimit() const {
  int64_t unrankedCount = 0, rank = 0;
  for (unsigned input : groups) {
    if (auto type = dyn_cast<RankedTensorType>(inputs[input].getType()))
      rank = std::max(rank, type.getRank());
    else
      ++unrankedCount;
  }
  return unrankedCount > 1 ? std::nullopt : std::optional(rank + unrankedCount);
}

//===----------------------------------------------------------------------===//
// Shapes
//===----------------------------------------------------------------------===//

Value Specializer::emitShape(const Inputs &from) {
  SmallVector<Value> shapes = llvm::map_to_vector(
      from, [&](unsigned input) { return inputShapes[input]; });
  if (shapes.size() == 1)
    return shapes.front();
  return shape::BroadcastOp::create(
      builder, shape::getExtentTensorType(builder.getContext()), shapes,
      /*error=*/nullptr);
}

SmallVector<Value> Specializer::getGroupShapes() const {
  return llvm::map_to_vector(
      groups, [&](unsigned input) { return inputShapes[input]; });
}

/// What `op` needs of its operands, beyond that they broadcast.
void Specializer::emitConstraints(Operation *op,
                                  SmallVectorImpl<Value> &witnesses) {
  Value giver = findShapeGiver(op);
  for (OpOperand &operand : op->getOpOperands()) {
    const Inputs &own = sources.at(operand.get());
    if (!giver || own == sources.at(giver) ||
        (!needsResultShape(operand) && isScalar(operand.get())))
      continue;
    SmallVector<Value> shapes = {emitShape(sources.at(giver)), emitShape(own)};
    if (needsResultShape(operand)) {
      witnesses.push_back(shape::CstrEqOp::create(builder, shapes));
      continue;
    }
    Value isScalar =
        arith::CmpIOp::create(builder, arith::CmpIPredicate::eq,
                              shape::RankOp::create(builder, shapes.back()),
                              arith::ConstantIndexOp::create(builder, 0));
    Value isEqual = shape::ShapeEqOp::create(builder, shapes);
    witnesses.push_back(shape::CstrRequireOp::create(
        builder, arith::OrIOp::create(builder, isScalar, isEqual),
        llvm::formatv("operand {0} of {1} needs rank 0, or its result's shape",
                      operand.getOperandNumber(), op->getName().stripDialect())
            .str()));
  }
}

Value Specializer::emitResult(function_ref<Value()> emitElements) {
  for (Value input : inputs)
    inputShapes.push_back(shape::ShapeOfOp::create(builder, input));
  SmallVector<Value> witnesses;
  if (groups.size() > 1)
    witnesses.push_back(
        shape::CstrBroadcastableOp::create(builder, getGroupShapes()));
  for (Operation *op : ops)
    emitConstraints(op, witnesses);

  auto emitBody = [&]() -> Value {
    Value result = ops.back()->getResult(0);
    Value shape = emitShape(sources.at(result));
    resultCount = shape::NumElementsOp::create(builder, shape);
    Value elements = emitElements();
    if (auto type = dyn_cast<RankedTensorType>(result.getType()))
      shape = builder.createOrFold<tensor::CastOp>(
          shape::getExtentTensorType(builder.getContext(), type.getRank()),
          shape);
    return mhlo::DynamicReshapeOp::create(builder, result.getType(), elements,
                                          shape);
  };
  if (witnesses.empty())
    return emitBody();
  Value witness = witnesses.front();
  if (witnesses.size() > 1)
    witness = shape::AssumingAllOp::create(builder, witnesses);
  return emitAssuming(builder, witness, emitBody);
}

//===----------------------------------------------------------------------===//
// Elements
//===----------------------------------------------------------------------===//

/// An operand that may be a scalar now has the full rank, and must broadcast.
Value Specializer::emitOp(Operation *op, ValueRange operands, int64_t rank) {
  Type type = getDynamicType(rank, getElementTypeOrSelf(op->getResult(0)));
  if (isa<mhlo::SelectOp>(op))
    return chlo::BroadcastSelectOp::create(builder, type, operands);
  if (isa<mhlo::ClampOp>(op)) {
    Value above = chlo::BroadcastMaxOp::create(
        builder, type, ValueRange{operands[1], operands[0]});
    return chlo::BroadcastMinOp::create(builder, type,
                                        ValueRange{above, operands[2]});
  }
  Operation *ranked = builder.clone(*op);
  ranked->setOperands(operands);
  ranked->getResult(0).setType(type);
  return ranked->getResult(0);
}

Value Specializer::emitAtRank(int64_t rank, ArrayRef<Value> shapes) {
  IRMapping ranked;
  for (auto [position, input] : llvm::enumerate(inputs)) {
    auto *group = llvm::find(groups, sameShape.findLeader(position));
    Value shape =
        group == groups.end() ? Value() : shapes[group - groups.begin()];
    if (!shape)
      shape = shape::ConstShapeOp::create(
          builder, builder.getIndexTensorAttr(SmallVector<int64_t>(rank, 1)));
    RankedTensorType type = getDynamicType(rank, getElementTypeOrSelf(input));
    if (shape.getDefiningOp<shape::ConstShapeOp>())
      type = type.clone(SmallVector<int64_t>(rank, 1));
    ranked.map(input,
               mhlo::DynamicReshapeOp::create(builder, type, input, shape));
  }

  Value result;
  for (Operation *op : ops) {
    SmallVector<Value> operands = llvm::map_to_vector(
        op->getOperands(), [&](Value value) { return ranked.lookup(value); });
    result = emitOp(op, operands, rank);
    ranked.map(op->getResult(0), result);
  }
  if (rank == 1)
    return result;
  return mhlo::DynamicReshapeOp::create(
      builder, getDynamicType(1, getElementTypeOrSelf(result)), result,
      tensor::FromElementsOp::create(builder, resultCount));
}

Value Specializer::emitFlat(std::optional<size_t> only) {
  Value length = tensor::FromElementsOp::create(builder, resultCount);
  SmallVector<Value> shapes(groups.size(), only ? Value() : length);
  if (only)
    shapes[*only] = length;
  return emitAtRank(1, shapes);
}

} // namespace mlir::hlo
