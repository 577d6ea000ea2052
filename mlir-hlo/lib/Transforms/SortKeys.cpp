// Most comparators have the form `f(left) < f(right)`. Then `f` is computed
// once for each element, and mapped to a signed integer that has its order.
// Schedules sort those fastest.

#include "SortKeys.h"

#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::hlo {

using namespace mhlo;

namespace {

/// Proves that one value of a comparator is to the left elements what another
/// is to the right ones.
class MirrorMatcher {
public:
  explicit MirrorMatcher(Block &body) : body(body) {}
  bool match(Value left, Value right);

private:
  Block &body;
  DenseSet<std::pair<Value, Value>> proven;
};

/// Emits tensors that have the shape of the inputs.
class KeyEmitter {
public:
  KeyEmitter(ImplicitLocOpBuilder &builder, Block &body, ValueRange inputs)
      : builder(builder), body(body), inputs(inputs),
        shape(getShape(inputs.front())) {}

  /// What a value of the comparator, or one from outside, is at each element.
  Value lift(Value scalar);
  /// Signed integers in the order in which `relation` sees `x`.
  Value toSigned(Value x, CompareOp relation);

private:
  Value broadcast(Value scalar);
  Value fill(Value like, const APInt &value);
  template <typename Op>
  Value apply(Value x, Value y) {
    return Op::create(builder, x.getType(), x, y);
  }

  ImplicitLocOpBuilder &builder;
  Block &body;
  ValueRange inputs;
  Shape shape;
  IRMapping lifted;
};

} // namespace

bool MirrorMatcher::match(Value left, Value right) {
  if (left.getParentBlock() != &body || right.getParentBlock() != &body)
    return left == right;
  if (auto argument = dyn_cast<BlockArgument>(left))
    return argument.getArgNumber() % 2 == 0 &&
           right == body.getArgument(argument.getArgNumber() + 1);
  if (proven.contains({left, right}))
    return true;
  Operation *op = left.getDefiningOp(), *other = right.getDefiningOp();
  if (!other || op->getName() != other->getName() ||
      left.getType() != right.getType() ||
      op->getAttrDictionary() != other->getAttrDictionary() ||
      !llvm::equal(op->getOperands(), other->getOperands(),
                   std::bind_front(&MirrorMatcher::match, this)))
    return false;
  proven.insert({left, right});
  return true;
}

Value KeyEmitter::broadcast(Value scalar) {
  return BroadcastInDimOp::create(
      builder, getTensorType(shape, getElementTypeOrSelf(scalar)), scalar,
      ArrayRef<int64_t>());
}

Value KeyEmitter::fill(Value like, const APInt &value) {
  RankedTensorType scalar = getTensorType({}, getElementTypeOrSelf(like));
  return broadcast(
      ConstantOp::create(builder, DenseElementsAttr::get(scalar, value)));
}

Value KeyEmitter::lift(Value scalar) {
  if (scalar.getParentBlock() != &body)
    return broadcast(scalar);
  if (auto argument = dyn_cast<BlockArgument>(scalar))
    return inputs[argument.getArgNumber() / 2];
  if (lifted.contains(scalar))
    return lifted.lookup(scalar);

  Operation *op = scalar.getDefiningOp();
  auto operands = llvm::map_to_vector(op->getOperands(),
                                      std::bind_front(&KeyEmitter::lift, this));
  Value whole = builder.clone(*op)->getResult(0);
  if (isa<ConstantOp>(op)) {
    whole = broadcast(whole);
  } else {
    whole.getDefiningOp()->setOperands(operands);
    whole.setType(getTensorType(shape, getElementTypeOrSelf(scalar)));
  }
  lifted.map(scalar, whole);
  return whole;
}

Value KeyEmitter::toSigned(Value x, CompareOp relation) {
  Type element = getElementTypeOrSelf(x);
  unsigned width = element.getIntOrFloatBitWidth();
  if (width < 8)
    return ConvertOp::create(builder, getTensorType(shape, builder.getI8Type()),
                             x);
  if (element.isSignlessInteger())
    return x;
  Value bits = BitcastConvertOp::create(
      builder, getTensorType(shape, builder.getIntegerType(width)), x);
  if (element.isUnsignedInteger())
    return apply<XorOp>(bits, fill(bits, APInt::getSignMask(width)));

  // A float is a sign and a magnitude. Complementing the magnitude puts -0
  // below +0, and negating it makes the two equal. Without the total order no
  // place is right for a NaN, so the ends will do.
  Value sign =
      apply<ShiftRightArithmeticOp>(bits, fill(bits, APInt(width, width - 1)));
  Value magnitude =
      apply<AndOp>(bits, fill(bits, APInt::getSignedMaxValue(width)));
  Value key = apply<XorOp>(magnitude, sign);
  if (relation.getCompareType() == ComparisonType::TOTALORDER)
    return key;
  return apply<SubtractOp>(key, sign);
}

/// The integers that ascend in the order of the sort, if it has such a key.
static Value emitIntegerKey(ImplicitLocOpBuilder &builder, Block &body,
                            ValueRange inputs, bool isReversed) {
  using enum ComparisonDirection;
  auto relation = body.back().getOperand(0).getDefiningOp<CompareOp>();
  if (!relation || relation->getBlock() != &body)
    return {};
  ComparisonDirection direction = relation.getComparisonDirection();
  bool isSwapped =
      !MirrorMatcher(body).match(relation.getLhs(), relation.getRhs());
  if (direction == EQ || direction == NE ||
      (isSwapped &&
       !MirrorMatcher(body).match(relation.getRhs(), relation.getLhs())))
    return {};

  KeyEmitter keys(builder, body, inputs);
  Value key = keys.toSigned(keys.lift(relation.getLhs()), relation);
  bool descends = (direction == GT || direction == GE) ^ isSwapped ^ isReversed;
  return descends ? NotOp::create(builder, key.getType(), key) : key;
}

/// Adds `key` to `argsort`, and gives its left and right elements.
static std::array<Value, 2> addKey(ArgsortOp argsort, Value key) {
  argsort.getKeysMutable().append(key);
  Type scalar = getTensorType({}, getElementTypeOrSelf(key));
  return {argsort.getComparator().addArgument(scalar, key.getLoc()),
          argsort.getComparator().addArgument(scalar, key.getLoc())};
}

/// Gives `argsort` the comparator of `sort`, and as keys all that this reads.
static void copyComparator(ImplicitLocOpBuilder &builder, SortOp sort,
                           ValueRange inputs, bool isReversed,
                           ArgsortOp argsort) {
  Block &body = sort.getComparator().front();
  IRMapping mapping;
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(sort.getComparator(), captured);
  for (Value scalar : captured) {
    if (auto constant = scalar.getDefiningOp<ConstantOp>()) {
      builder.clone(*constant, mapping);
      continue;
    }
    ImplicitLocOpBuilder outside(sort.getLoc(), argsort);
    Value key = KeyEmitter(outside, body, inputs).lift(scalar);
    mapping.map(scalar, addKey(argsort, key)[0]);
  }
  for (auto [number, input] : llvm::enumerate(inputs)) {
    Value left = body.getArgument(2 * number + isReversed);
    Value right = body.getArgument(2 * number + !isReversed);
    bool isNeededForShape =
        number + 1 == inputs.size() && argsort.getKeys().empty();
    if (!left.use_empty() || !right.use_empty() || isNeededForShape)
      mapping.map(std::array{left, right}, addKey(argsort, input));
  }
  for (Operation &op : body)
    builder.clone(op, mapping);
}

ArgsortOp emitArgsort(ImplicitLocOpBuilder &builder, SortOp sort,
                      ValueRange inputs, const Expr &count, bool isReversed) {
  Value key =
      emitIntegerKey(builder, sort.getComparator().front(), inputs, isReversed);
  Shape shape = getShape(inputs.front());
  shape.back() = count;
  auto argsort = ArgsortOp::create(
      builder, getTensorType(shape, builder.getI32Type()), ValueRange());
  OpBuilder::InsertionGuard guard(builder);
  builder.createBlock(&argsort.getComparator());
  if (key) {
    auto [left, right] = addKey(argsort, key);
    Value isLess =
        CompareOp::create(builder, getTensorType({}, builder.getI1Type()), left,
                          right, ComparisonDirection::LT, nullptr);
    ReturnOp::create(builder, isLess);
  } else {
    copyComparator(builder, sort, inputs, isReversed, argsort);
  }
  return argsort;
}

} // namespace mlir::hlo
