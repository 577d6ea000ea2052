// The verifier of library calls, and the rules of the ops that become them.

#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"

namespace mlir::mhlo {

using hlo::Expr;
using hlo::Shape;

LogicalResult CalleeAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                 StringRef library, StringRef function,
                                 DictionaryAttr options) {
  auto isName = [](StringRef name) {
    return !name.empty() && llvm::all_of(name, [](char letter) {
      return llvm::isAlnum(letter) || letter == '_';
    });
  };
  if (!isName(library) || !isName(function))
    return emitError() << "a callee needs names of letters, digits and '_'";
  for (NamedAttribute option : options) {
    auto value = dyn_cast<IntegerAttr>(option.getValue());
    if (!isName(option.getName()) || !value ||
        !value.getType().isSignlessInteger(64))
      return emitError() << "a callee needs options that are named i64 values";
  }
  return success();
}

LogicalResult verifyInterleaved(Operation *call, TypeRange types,
                                ArrayRef<int64_t> positions) {
  auto holdsPairs = [&](int64_t position) {
    auto type = cast<ShapedType>(types[position]);
    return type.getRank() > 0 && type.getShape().back() == 2 &&
           isa<Float32Type, Float64Type>(type.getElementType());
  };
  if (!areDistinctDims(std::ssize(types), positions) ||
      !llvm::all_of(positions, holdsPairs))
    return call->emitOpError("can interleave only its own tensors of f32 or "
                             "f64 whose last extent is 2");
  return success();
}

LogicalResult LibraryCallOp::verify() {
  if (getNumResults() == 0)
    return emitOpError("needs a result");
  size_t unknown = 0;
  for (Type type : getResultTypes())
    if (!hlo::hasShape(type))
      unknown += cast<ShapedType>(type).getNumDynamicDims();
  if (getExtents().size() != unknown)
    return emitOpError() << "has " << getExtents().size()
                         << " extents, but its results need " << unknown;
  SmallVector<Type> types(getInputs().getTypes());
  llvm::append_range(types, getResultTypes());
  return verifyInterleaved(*this, types, getInterleaved());
}

/// The coefficients that determine the transform of a real signal.
static int64_t countCoefficients(int64_t length) {
  return length == 0 ? 0 : length / 2 + 1;
}

LogicalResult FftOp::applyShapeRule(ShapeContext &context) {
  Shape shape = context.getShape(getOperand());
  ArrayRef<int64_t> lengths = getFftLength();
  Type from = getElementTypeOrSelf(getOperand());
  Type to = getType().getElementType();
  bool takesReals = getFftType() == FftType::RFFT;
  bool givesReals = getFftType() == FftType::IRFFT;
  if (!context.check(lengths.size() <= shape.size(),
                     {"C1", "no more lengths than dimensions"}) ||
      !context.check(isa<FloatType>(from) == takesReals &&
                         isa<FloatType>(to) == givesReals &&
                         getPartType(from) == getPartType(to),
                     {"C2", "complex numbers of one precision, but for a real "
                            "operand of RFFT or a real result of IRFFT"}) ||
      !context.check(!lengths.empty() && lengths.size() <= 3 &&
                         *llvm::min_element(lengths) >= 0,
                     {"C3", "one to three lengths that are not negative"}))
    return failure();
  if (!takesReals && !givesReals)
    return context.setResultShape(shape, "C5");

  Constraint endsInLengths{"C4", "real numbers whose shape ends in fft_length"};
  auto tail = MutableArrayRef(shape).take_back(lengths.size());
  if (givesReals) {
    context.requireEqual(std::exchange(tail.back(), lengths.back()),
                         countCoefficients(lengths.back()),
                         {"C5", "n / 2 + 1 coefficients for a length of n"});
    for (auto [size, length] :
         llvm::zip(llvm::reverse(getType().getShape()), llvm::reverse(lengths)))
      if (ShapedType::isStatic(size))
        context.requireEqual(size, length, endsInLengths);
  }
  for (auto [extent, length] : llvm::zip_equal(tail, lengths))
    extent = context.requireEqual(extent, length, endsInLengths);
  if (takesReals)
    tail.back() = countCoefficients(lengths.back());
  return context.setResultShape(shape, "C5");
}

/// Gives the number of rows.
static Expr requireSquare(ShapeContext &context, ArrayRef<Expr> shape) {
  return context.requireEqual(shape[shape.size() - 2], shape.back(),
                              {"C3", "square matrices"});
}

LogicalResult CholeskyOp::applyShapeRule(ShapeContext &context) {
  Shape shape = context.getShape(getA());
  if (!context.check(getElementTypeOrSelf(getA()) == getType().getElementType(),
                     {"C1", "a result of its operand's type"}) ||
      !context.check(shape.size() >= 2, {"C2", "a rank of 2 or more"}))
    return failure();
  shape.back() = shape[shape.size() - 2] = requireSquare(context, shape);
  return context.setResultShape(shape, "C1");
}

LogicalResult TriangularSolveOp::applyShapeRule(ShapeContext &context) {
  Shape a = context.getShape(getA());
  Shape b = context.getShape(getB());
  Type element = getElementTypeOrSelf(getB());
  if (!context.check(getElementTypeOrSelf(getA()) == element,
                     {"C1", "operands of one element type"}) ||
      !context.check(a.size() >= 2 && a.size() == b.size(),
                     {"C2", "operands of one rank, which is 2 or more"}) ||
      !context.check(getType().getElementType() == element,
                     {"C4", "a result of the type of b"}))
    return failure();
  for (size_t dim : llvm::seq(a.size() - 2))
    b[dim] = context.requireEqual(a[dim], b[dim],
                                  {"C3", "operands with one batch shape"});
  Expr &unknowns = b[b.size() - (getLeftSide() ? 2 : 1)];
  unknowns = context.requireEqual(requireSquare(context, a), unknowns,
                                  {"C3", "one equation for each unknown"});
  return context.setResultShape(b, "C4");
}

} // namespace mlir::mhlo
