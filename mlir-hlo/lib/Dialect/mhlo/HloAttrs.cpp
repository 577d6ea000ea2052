#include "mlir-hlo/Dialect/mhlo/HloAttrs.h"

#include "Syntax.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

#include "mlir-hlo/Dialect/mhlo/HloEnums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "mlir-hlo/Dialect/mhlo/HloAttrs.cpp.inc"

namespace mlir::mhlo {

void MhloDialect::registerAttributes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "mlir-hlo/Dialect/mhlo/HloAttrs.cpp.inc"
      >();
}

/// `<bounds = [8, ?]>`
static Attribute parseTypeExtensions(AsmParser &parser) {
  DenseI64ArrayAttr bounds;
  if (parser.parseLess() || parser.parseKeyword("bounds") ||
      parser.parseEqual() || parseSizes(parser, bounds) ||
      parser.parseGreater())
    return {};
  // Early versions wrote -1 for no bound.
  SmallVector<int64_t> values(bounds.asArrayRef());
  llvm::replace(values, int64_t{-1}, ShapedType::kDynamic);
  return BoundsAttr::get(parser.getContext(), values);
}

Attribute MhloDialect::parseAttribute(DialectAsmParser &parser,
                                      Type type) const {
  StringRef name;
  Attribute attr;
  if (generatedAttributeParser(parser, &name, type, attr).has_value())
    return attr;
  if (name == "type_extensions")
    return parseTypeExtensions(parser);
  return OpaqueAttr::get(StringAttr::get(getContext(), getNamespace()),
                         parser.getFullSymbolSpec(),
                         NoneType::get(getContext()));
}

void MhloDialect::printAttribute(Attribute attr,
                                 DialectAsmPrinter &printer) const {
  (void)generatedAttributePrinter(attr, printer);
}

DotDimensionNumbersAttr
RaggedDotDimensionNumbersAttr::getPairedDimensions() const {
  if (DotDimensionNumbersAttr nested = getDotDimensionNumbers())
    return nested;
  return DotDimensionNumbersAttr::get(
      getContext(), getLhsBatchingDimensions(), getRhsBatchingDimensions(),
      getLhsContractingDimensions(), getRhsContractingDimensions());
}

LogicalResult
ResultAccuracyAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                           FloatAttr atol, FloatAttr rtol, int64_t ulps,
                           ResultAccuracyModeAttr mode) {
  std::array tolerances = {atol ? atol.getValueAsDouble() : 0,
                           rtol ? rtol.getValueAsDouble() : 0,
                           static_cast<double>(ulps)};
  auto [least, greatest] = std::ranges::minmax(tolerances);
  if (least < 0)
    return emitError() << "result_accuracy needs tolerances that are not "
                          "negative";
  if ((greatest > 0) != (mode.getValue() == ResultAccuracyMode::TOLERANCE))
    return emitError() << "result_accuracy needs a tolerance if, and only if, "
                          "its mode is TOLERANCE";
  return success();
}

Attribute BoundsAttr::parse(AsmParser &parser, Type) {
  DenseI64ArrayAttr bounds;
  if (parseSizes(parser, bounds, AsmParser::Delimiter::LessGreater))
    return {};
  return get(parser.getContext(), bounds);
}

void BoundsAttr::print(AsmPrinter &printer) const {
  printSizes(printer, nullptr, getBounds(), "<>");
}

LogicalResult
BoundsAttr::verifyEncoding(ArrayRef<int64_t> shape, Type,
                           function_ref<InFlightDiagnostic()> emitError) const {
  auto suits = [](int64_t bound, int64_t size) {
    return ShapedType::isDynamic(bound) ||
           (bound >= 0 && ShapedType::isDynamic(size));
  };
  if (!std::ranges::equal(getBounds(), shape, suits))
    return emitError() << "each dimension needs a bound that is '?' or, if its "
                          "extent is dynamic, a number that is not negative";
  return success();
}

Attribute ExprAttr::parse(AsmParser &parser, Type) {
  ExprAttr expr;
  if (parser.parseLess() || parseExpr(parser, expr) || parser.parseGreater())
    return {};
  return expr;
}

void ExprAttr::print(AsmPrinter &printer) const {
  printer.getStream() << '<' << getValue() << '>';
}

static ParseResult parseLayoutField(AsmParser &parser, hlo::Layout &layout) {
  bool isOrder = succeeded(parser.parseOptionalKeyword("order"));
  if ((!isOrder && parser.parseKeyword("blocks")) || parser.parseEqual())
    return failure();
  return parser.parseCommaSeparatedList(
      AsmParser::Delimiter::Square, [&]() -> ParseResult {
        if (isOrder)
          return parser.parseInteger(layout.order.emplace_back());
        auto &[dim, size] = layout.blocks.emplace_back();
        return failure(parser.parseInteger(dim) || parser.parseColon() ||
                       parser.parseInteger(size));
      });
}

Attribute ShapeAttr::parse(AsmParser &parser, Type) {
  FailureOr<hlo::Shape> extents;
  if (parser.parseLess() || failed(extents = parseExprs(parser)))
    return {};
  hlo::Layout layout;
  while (succeeded(parser.parseOptionalComma()))
    if (parseLayoutField(parser, layout))
      return {};
  if (parser.parseGreater())
    return {};
  return get(parser.getContext(), *extents, layout);
}

void ShapeAttr::print(AsmPrinter &printer) const {
  printer << '<';
  printExprs(printer, getExtents());
  if (!getLayout().order.empty()) {
    printer << ", order = ";
    printDims(printer, getLayout().order);
  }
  if (!getLayout().blocks.empty()) {
    printer << ", blocks = [";
    llvm::interleaveComma(getLayout().blocks, printer, [&](auto block) {
      printer << block.first << ": " << block.second;
    });
    printer << ']';
  }
  printer << '>';
}

LogicalResult
ShapeAttr::verifyEncoding(ArrayRef<int64_t> shape, Type,
                          function_ref<InFlightDiagnostic()> emitError) const {
  auto agrees = [](const hlo::Expr &extent, int64_t size) {
    return extent.getConstant().value_or(ShapedType::kDynamic) == size;
  };
  if (!std::ranges::equal(getExtents(), shape, agrees))
    return emitError() << "the extents of " << *this
                       << " are not those of the tensor type";
  const auto &[order, blocks] = getLayout();
  if (!order.empty() &&
      (order.size() != shape.size() || !isPermutationVector(order)))
    return emitError() << "the order must name each dimension once";
  llvm::SmallDenseSet<int64_t> blocked;
  for (auto [dim, size] : blocks)
    if (dim < 0 || dim >= std::ssize(shape) || size < 1 ||
        !blocked.insert(dim).second)
      return emitError()
             << "each block needs a dimension of its own and a positive size";
  return success();
}

} // namespace mlir::mhlo
