#include "mlir-hlo/Dialect/mhlo/Shapes.h"

#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Dialect/mhlo/SymbolScope.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::hlo {

using mhlo::ShapeAttr;

llvm::hash_code hash_value(const Layout &layout) {
  return llvm::hash_combine(ArrayRef(layout.order), ArrayRef(layout.blocks));
}

llvm::hash_code hash_value(const Shape &shape) {
  return llvm::hash_combine_range(shape);
}

static ShapeAttr getEncoding(Type type) {
  return dyn_cast_or_null<ShapeAttr>(
      cast<RankedTensorType>(type).getEncoding());
}

bool hasShape(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && (tensor.hasStaticShape() || getEncoding(type));
}

Shape getShape(Type type) {
  assert(hasShape(type) && "the shape analysis has not run");
  if (ShapeAttr encoding = getEncoding(type))
    return Shape(encoding.getExtents());
  return Shape(cast<RankedTensorType>(type).getShape());
}

Shape getShape(Value value) { return getShape(value.getType()); }

Layout getLayout(Type type) {
  ShapeAttr encoding = getEncoding(type);
  return encoding ? encoding.getLayout() : Layout();
}

RankedTensorType getTensorType(ArrayRef<Expr> shape, Type element,
                               const Layout &layout) {
  auto sizes = llvm::map_to_vector(shape, [](const Expr &extent) {
    return extent.getConstant().value_or(ShapedType::kDynamic);
  });
  Layout normal = layout;
  if (llvm::is_sorted(normal.order))
    normal.order.clear();
  if (normal.isRowMajor() && ShapedType::isStaticShape(sizes))
    return RankedTensorType::get(sizes, element);
  return RankedTensorType::get(
      sizes, element,
      ShapeAttr::get(element.getContext(), Shape(shape), normal));
}

RankedTensorType dropLayout(Type type) {
  if (getLayout(type).isRowMajor())
    return cast<RankedTensorType>(type);
  return getTensorType(getShape(type), getElementTypeOrSelf(type));
}

/// Splits each blocked entry of `values` into an outer and an inner part, and
/// puts all entries in the order of storage.
static Shape
arrange(Shape values, const Layout &layout,
        function_ref<std::pair<Expr, Expr>(const Expr &, int64_t)> split) {
  Shape inner;
  for (auto [dim, size] : layout.blocks)
    std::tie(values[dim], inner.emplace_back()) = split(values[dim], size);
  if (!layout.order.empty())
    applyPermutationToVector(values, layout.order);
  values.append(inner);
  return values;
}

Shape getStorageShape(Type type) {
  return arrange(getShape(type), getLayout(type),
                 [](const Expr &extent, int64_t size) {
                   return std::pair(ceilDiv(extent, size), Expr(size));
                 });
}

Shape getStorageIndex(Type type, ArrayRef<Expr> index) {
  return arrange(Shape(index), getLayout(type),
                 [](const Expr &at, int64_t size) {
                   return std::pair(floorDiv(at, size), mod(at, size));
                 });
}

Expr getStorageOffset(Type type, ArrayRef<Expr> index) {
  Expr offset;
  for (auto [at, extent] :
       llvm::zip_equal(getStorageIndex(type, index), getStorageShape(type)))
    offset = offset * extent + at;
  return offset;
}

static void addFacts(Operation *op, Facts &facts) {
  if (auto symbol = dyn_cast<mhlo::SymbolOp>(op);
      symbol && !symbol.getIsSigned())
    facts.assumeNonNegative(Expr::symbol(symbol.getId()));
  if (auto require = dyn_cast<mhlo::RequireOp>(op)) {
    facts.assumeNonNegative(require.getCondition());
    if (require.getIsEquality())
      facts.assumeNonNegative(-require.getCondition());
  }
}

Facts getFacts(Operation *op) {
  Facts facts;
  if (auto function = dyn_cast<FunctionOpInterface>(op)) {
    for (Operation &nested : function.getFunctionBody().getOps())
      addFacts(&nested, facts);
    return facts;
  }
  do {
    for (Operation *before = op->getPrevNode(); before;
         before = before->getPrevNode())
      addFacts(before, facts);
    op = op->getParentOp();
  } while (op && !op->hasTrait<OpTrait::IsIsolatedFromAbove>() &&
           !op->hasTrait<mhlo::SymbolScopeTrait>());
  return facts;
}

void substituteSymbols(Operation *op,
                       function_ref<Expr(unsigned)> replacement) {
  auto substitute = [&](ArrayRef<Expr> exprs) {
    return llvm::map_to_vector<4>(
        exprs, [&](const Expr &expr) { return expr.substitute(replacement); });
  };
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](RankedTensorType type) {
    if (getEncoding(type))
      type = getTensorType(substitute(getShape(type)), type.getElementType(),
                           getLayout(type));
    return std::pair(Type(type), WalkResult::skip());
  });
  replacer.addReplacement([&](mhlo::ExprAttr attr) -> Attribute {
    return mhlo::ExprAttr::get(attr.getContext(),
                               attr.getValue().substitute(replacement));
  });
  replacer.addReplacement([&](mhlo::ExprListAttr attr) -> Attribute {
    return mhlo::ExprListAttr::get(attr.getContext(),
                                   substitute(attr.getValues()));
  });
  replacer.recursivelyReplaceElementsIn(op, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

} // namespace mlir::hlo
