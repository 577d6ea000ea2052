// Lets a decomposition read like the formula that it emits. Shapes have not
// been inferred yet, so a dynamic extent is a value, as it is in StableHLO.

#ifndef MLIR_HLO_LIB_DECOMPOSE_TENSOR_H
#define MLIR_HLO_LIB_DECOMPOSE_TENSOR_H

#include "mlir-hlo/Dialect/mhlo/HloOps.h"

#include <variant>

namespace mlir::hlo {

/// A number, or else a `tensor<i64>`.
using Extent = std::variant<int64_t, Value>;
using Extents = SmallVector<Extent>;

RankedTensorType getTypeOfShape(const Extents &extents, Type element);
Value createShapeTensor(ImplicitLocOpBuilder &builder, const Extents &extents);

/// A tensor value, whose methods and operators emit `mhlo` ops.
class Tensor {
public:
  Tensor(ImplicitLocOpBuilder &builder, Value value)
      : builder(&builder), value(value) {}
  Tensor(ImplicitLocOpBuilder &builder, DenseElementsAttr constant);
  Tensor(ImplicitLocOpBuilder &builder, const Extent &extent);

  operator Value() const { return value; }
  ImplicitLocOpBuilder &getBuilder() const { return *builder; }
  RankedTensorType getType() const {
    return cast<RankedTensorType>(value.getType());
  }
  Type getElementType() const { return getType().getElementType(); }
  int64_t getRank() const { return getType().getRank(); }
  Extent getExtent(int64_t dim) const;
  Extents getExtents() const;

  template <typename Op, typename... Rest>
  Tensor create(Type type, Rest... rest) const {
    return {*builder, Op::create(*builder, type, rest...).getResult()};
  }

  /// A constant of the same type and shape.
  Tensor constant(double literal) const;
  Tensor broadcast(const Extents &extents, ArrayRef<int64_t> dims = {}) const;
  Tensor convert(Type element) const;
  /// To an element type of the same width.
  Tensor bitcast(Type element) const;
  /// Says more or less about the extents, or converts too.
  Tensor withType(Type type) const;

  /// `x[..., position]`
  Tensor takeLast(int64_t position) const;
  /// Repeats each element along a new last dimension.
  Tensor repeatLast(int64_t count) const;

private:
  ImplicitLocOpBuilder *builder;
  Value value;
};

/// Replaces each result of `op` by one of `results`, in the type that it had.
void replaceOp(Operation *op, ArrayRef<Tensor> results);

/// A Tensor, or a literal that takes the type and shape of the one beside it.
class Argument {
public:
  Argument(Tensor tensor) : content(tensor) {}
  Argument(double literal) : content(literal) {}

  /// At least one is not a literal.
  static std::pair<Tensor, Tensor> resolve(Argument x, Argument y);

private:
  std::variant<Tensor, double> content;
};

/// Emits `Op`, whose result has the type of its first operand.
template <typename Op>
Tensor map(Tensor x) {
  return x.create<Op>(x.getType(), x);
}
template <typename Op>
Tensor map(Argument x, Argument y) {
  auto [lhs, rhs] = Argument::resolve(x, y);
  return lhs.create<Op>(lhs.getType(), lhs, rhs);
}

inline Tensor operator-(Tensor x) { return map<mhlo::NegOp>(x); }
inline Tensor operator+(Argument x, Argument y) {
  return map<mhlo::AddOp>(x, y);
}
inline Tensor operator-(Argument x, Argument y) {
  return map<mhlo::SubtractOp>(x, y);
}
inline Tensor operator*(Argument x, Argument y) {
  return map<mhlo::MulOp>(x, y);
}
inline Tensor operator/(Argument x, Argument y) {
  return map<mhlo::DivOp>(x, y);
}
inline Tensor operator&(Argument x, Argument y) {
  return map<mhlo::AndOp>(x, y);
}
inline Tensor operator|(Argument x, Argument y) {
  return map<mhlo::OrOp>(x, y);
}
inline Tensor operator^(Argument x, Argument y) {
  return map<mhlo::XorOp>(x, y);
}
inline Tensor operator~(Tensor x) { return map<mhlo::NotOp>(x); }
inline Tensor operator<<(Tensor x, Argument y) {
  return map<mhlo::ShiftLeftOp>(x, y);
}
/// Fills with zeros, whatever the type.
inline Tensor operator>>(Tensor x, Argument y) {
  return map<mhlo::ShiftRightLogicalOp>(x, y);
}
/// The high half of the product of two integers.
Tensor multiplyHigh(Tensor x, Tensor y);
inline Tensor abs(Tensor x) { return map<mhlo::AbsOp>(x); }
inline Tensor sqrt(Tensor x) { return map<mhlo::SqrtOp>(x); }

Tensor compare(mhlo::ComparisonDirection direction, Argument x, Argument y);
inline Tensor operator==(Argument x, Argument y) {
  return compare(mhlo::ComparisonDirection::EQ, x, y);
}
inline Tensor operator!=(Argument x, Argument y) {
  return compare(mhlo::ComparisonDirection::NE, x, y);
}
inline Tensor operator<(Argument x, Argument y) {
  return compare(mhlo::ComparisonDirection::LT, x, y);
}
inline Tensor operator>(Argument x, Argument y) { return y < x; }

Tensor select(Tensor condition, Argument x, Argument y);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_DECOMPOSE_TENSOR_H
