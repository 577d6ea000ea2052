// The dialect's hooks, and the methods of ops other than their shape rules.

#include "mlir-hlo/Dialect/mhlo/HloOps.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Interfaces/FoldInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"
#include "llvm/Support/Regex.h"

namespace mlir::mhlo {

namespace {
struct InlinerInterface : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  /// A symbol means something only in the function that defines it.
  bool isLegalToInline(Operation *op, Region *, bool, IRMapping &) const final {
    return !isa<SymbolOp>(op);
  }
  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const final {
    return true;
  }
};

/// Keeps the constants of a body, such as a reducer, inside it.
struct FoldInterface : DialectFoldInterface {
  using DialectFoldInterface::DialectFoldInterface;
  bool shouldMaterializeInto(Region *) const final { return true; }
};
} // namespace

void MhloDialect::registerInterfaces() {
  addInterfaces<InlinerInterface, FoldInterface>();
}

Operation *MhloDialect::materializeConstant(OpBuilder &builder, Attribute value,
                                            Type type, Location loc) {
  auto elements = dyn_cast<ElementsAttr>(value);
  if (!elements || elements.getType() != type)
    return nullptr;
  return ConstantOp::create(builder, loc, elements);
}

bool isSupportedFloat(Type type) {
  return isa<Float8E4M3FNType, Float8E5M2Type, Float16Type, BFloat16Type,
             Float32Type, Float64Type>(type);
}

bool isSupportedInteger(Type type) {
  auto integer = dyn_cast<IntegerType>(type);
  return integer && !integer.isSigned() &&
         llvm::is_contained({4U, 8U, 16U, 32U, 64U}, integer.getWidth());
}

bool isSupportedComplex(Type type) {
  return isa<ComplexType>(type) &&
         isa<Float32Type, Float64Type>(getPartType(type));
}

bool isSupportedTensor(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor || (tensor.getEncoding() &&
                  !isa<BoundsAttr, ShapeAttr>(tensor.getEncoding())))
    return false;
  Type element = tensor.getElementType();
  return element.isSignlessInteger(1) || isSupportedInteger(element) ||
         isSupportedFloat(element) || isSupportedComplex(element);
}

Type withSomeRank(Type type) {
  auto tensor = dyn_cast<UnrankedTensorType>(type);
  return tensor ? RankedTensorType::get({}, tensor.getElementType()) : type;
}

bool hasUnrankedTensors(Operation *op) {
  return llvm::any_of(op->getOperandTypes(),
                      llvm::IsaPred<UnrankedTensorType>) ||
         llvm::any_of(op->getResultTypes(), llvm::IsaPred<UnrankedTensorType>);
}

Type getElementwiseType(Value operand) {
  Type type = operand.getType();
  return isa<UnrankedTensorType>(type) ? type : hlo::dropLayout(type);
}

RankedTensorType getTokenType(MLIRContext *context) {
  return RankedTensorType::get(0, IntegerType::get(context, 1));
}

Type getPartType(Type element) {
  auto complex = dyn_cast<ComplexType>(element);
  return complex ? complex.getElementType() : element;
}

unsigned getBitWidth(Type element) {
  return getPartType(element).getIntOrFloatBitWidth() *
         (isa<ComplexType>(element) ? 2 : 1);
}

OpFoldResult ConstantOp::fold(FoldAdaptor) { return getValue(); }

DotDimensionNumbersAttr DotOp::getDotDimensionNumbers() {
  return DotDimensionNumbersAttr::get(getContext(), {}, {},
                                      {getLhs().getType().getRank() - 1}, {0});
}

LogicalResult CompositeOp::verifySymbolUses(SymbolTableCollection &symbols) {
  static const llvm::Regex dottedName(
      "^[A-Za-z][A-Za-z0-9_]*(\\.[A-Za-z0-9_$]+)+$");
  if (!dottedName.match(getName()))
    return emitOpError("needs a name with a namespace, such as 'my.op' (C1)");
  auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(
      *this, getDecompositionAttr());
  if (!callee)
    return emitOpError() << "has the decomposition " << getDecompositionAttr()
                         << ", which is not a function (C2)";
  auto type =
      FunctionType::get(getContext(), getOperandTypes(), getResultTypes());
  if (callee.getFunctionType() != type)
    return emitOpError() << "has the type " << type
                         << ", but its decomposition has "
                         << callee.getFunctionType()
                         << (callee.getArgumentTypes() == type.getInputs()
                                 ? " (C4)"
                                 : " (C3)");
  return success();
}

LogicalResult ShapeCastOp::verify() {
  if (failed(verifyCompatibleShape(getOperand().getType(), getType())))
    return emitOpError() << "cannot cast " << getOperand().getType() << " to "
                         << getType();
  return success();
}

/// Symbols differ between the two sides of a fusion, so they are not compared.
static bool haveCompatibleTypes(TypeRange outside, TypeRange inside) {
  return llvm::equal(outside, inside, [](Type lhs, Type rhs) {
    return getElementTypeOrSelf(lhs) == getElementTypeOrSelf(rhs) &&
           succeeded(verifyCompatibleShape(lhs, rhs));
  });
}

LogicalResult FusionOp::verifyRegions() {
  Block &body = getBody().front();
  if (!haveCompatibleTypes(getInputs().getTypes(), body.getArgumentTypes()))
    return emitOpError("needs a body whose arguments match its inputs");
  if (!isa<ReturnOp>(body.back()) ||
      !haveCompatibleTypes(getResultTypes(), body.back().getOperandTypes()))
    return emitOpError("needs a body that returns its results");
  return success();
}

} // namespace mlir::mhlo
