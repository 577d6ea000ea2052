#include "Lists.h"

#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace mlir::hlo {

using namespace mhlo;

bool isList(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.getRank() == 1 && tensor.hasStaticShape() &&
         tensor.getElementType().isInteger() &&
         tensor.getDimSize(0) <= maxListLength;
}

std::optional<int64_t> getNumber(Value tensor) {
  APInt number;
  if (!matchPattern(tensor, m_ConstantInt(&number)))
    return std::nullopt;
  return wrapToType(number.getSExtValue(), getElementTypeOrSelf(tensor));
}

Extent toExtent(ImplicitLocOpBuilder &builder, int64_t number) {
  return number < 0 ? Value(Tensor(builder, Extent(number))) : Extent(number);
}

Extent toExtent(Tensor scalar) {
  if (std::optional<int64_t> number = getNumber(scalar))
    return toExtent(scalar.getBuilder(), *number);
  return Value(scalar.convert(scalar.getBuilder().getI64Type()));
}

template <typename Op>
static Extent combine(ImplicitLocOpBuilder &builder, const Extent &x,
                      const Extent &y, int64_t identity, auto fold) {
  if (x == Extent(identity) || y == Extent(identity))
    return x == Extent(identity) ? y : x;
  const auto *lhs = std::get_if<int64_t>(&x), *rhs = std::get_if<int64_t>(&y);
  if (std::optional<int64_t> number =
          lhs && rhs ? fold(*lhs, *rhs) : std::nullopt)
    return *number;
  Tensor first(builder, x);
  return Value(map<Op>(first, Tensor(builder, y)));
}

Extent add(ImplicitLocOpBuilder &builder, const Extent &x, const Extent &y) {
  return combine<AddOp>(builder, x, y, 0, llvm::checkedAdd<int64_t>);
}

Extent multiply(ImplicitLocOpBuilder &builder, const Extent &x,
                const Extent &y) {
  return combine<MulOp>(builder, x, y, 1, llvm::checkedMul<int64_t>);
}

bool isBelow(const Extent &x, const Extent &y) {
  const auto *lhs = std::get_if<int64_t>(&x), *rhs = std::get_if<int64_t>(&y);
  return lhs && rhs && *lhs < *rhs;
}

/// The scalar that `pack` put at `position`, if it made `list`.
static Value findPacked(Value list, int64_t position) {
  int64_t length = cast<ShapedType>(list.getType()).getDimSize(0);
  auto join = list.getDefiningOp<ConcatenateOp>();
  auto isOneLong = [](Type type) {
    return cast<ShapedType>(type).getDimSize(0) == 1;
  };
  if (join && llvm::all_of(join.getOperandTypes(), isOneLong))
    list = join.getOperand(position);
  else if (length != 1)
    return nullptr;
  auto entry = list.getDefiningOp<ReshapeOp>();
  return entry && entry.getOperand().getType().getRank() == 0
             ? Value(entry.getOperand())
             : nullptr;
}

Extents unpack(Tensor list) {
  ImplicitLocOpBuilder &builder = list.getBuilder();
  std::optional<Shape> constants = getConstantElements(list);
  Extents elements;
  for (int64_t position : llvm::seq(list.getType().getDimSize(0))) {
    if (constants)
      elements.push_back(
          toExtent(builder, (*constants)[position].getConstant().value_or(0)));
    else if (Value scalar = findPacked(list, position))
      elements.push_back(toExtent({builder, scalar}));
    else
      elements.push_back(toExtent(list.takeLast(position)));
  }
  return elements;
}

Tensor pack(ImplicitLocOpBuilder &builder, ArrayRef<Extent> elements) {
  SmallVector<int64_t> numbers;
  for (const Extent &element : elements) {
    if (std::holds_alternative<Value>(element))
      return {builder, createShapeTensor(builder, Extents(elements))};
    numbers.push_back(std::get<int64_t>(element));
  }
  return {builder, builder.getI64TensorAttr(numbers)};
}

Tensor pick(ImplicitLocOpBuilder &builder, ArrayRef<Extent> elements,
            const Extent &position) {
  if (isBelow(position, std::ssize(elements)))
    return {builder, elements[std::get<int64_t>(position)]};
  Tensor wanted(builder, position), picked(builder, Extent(0));
  for (auto [index, element] : llvm::enumerate(elements)) {
    Tensor isWanted = wanted == static_cast<double>(index);
    picked = select(isWanted, Tensor(builder, element), picked);
  }
  return picked;
}

} // namespace mlir::hlo
