#include "Syntax.h"

#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir/IR/Builders.h"

namespace mlir::mhlo {

using hlo::Expr;

static ParseResult parseList(AsmParser &parser,
                             function_ref<ParseResult()> parseElement) {
  return parser.parseCommaSeparatedList(AsmParser::Delimiter::Square,
                                        parseElement);
}

FailureOr<SmallVector<int64_t>> parseDims(AsmParser &parser) {
  SmallVector<int64_t> dims;
  if (parseList(parser,
                [&] { return parser.parseInteger(dims.emplace_back()); }))
    return failure();
  return dims;
}

void printDims(AsmPrinter &printer, ArrayRef<int64_t> dims) {
  printer << '[' << dims << ']';
}

//===----------------------------------------------------------------------===//
// Expressions
//===----------------------------------------------------------------------===//

FailureOr<hlo::Shape> parseExprs(AsmParser &parser) {
  hlo::Shape exprs;
  auto parseElement = [&]() -> ParseResult {
    FailureOr<Expr> expr = Expr::parse(parser);
    if (succeeded(expr))
      exprs.push_back(*expr);
    return success(succeeded(expr));
  };
  if (parseList(parser, parseElement))
    return failure();
  return exprs;
}

void printExprs(AsmPrinter &printer, ArrayRef<Expr> exprs) {
  printer << '[';
  llvm::interleaveComma(exprs, printer.getStream());
  printer << ']';
}

ParseResult parseExprList(AsmParser &parser, ExprListAttr &exprs) {
  FailureOr<hlo::Shape> values = parseExprs(parser);
  if (succeeded(values))
    exprs = ExprListAttr::get(parser.getContext(), *values);
  return success(succeeded(values));
}

void printExprList(AsmPrinter &printer, Operation *, ExprListAttr exprs) {
  printExprs(printer, exprs.getValues());
}

ParseResult parseExpr(AsmParser &parser, ExprAttr &expr) {
  FailureOr<Expr> value = Expr::parse(parser);
  if (succeeded(value))
    expr = ExprAttr::get(parser.getContext(), *value);
  return success(succeeded(value));
}

void printExpr(AsmPrinter &printer, Operation *, ExprAttr expr) {
  printer.getStream() << expr.getValue();
}

ParseResult parseSymbolId(AsmParser &parser, IntegerAttr &id) {
  SMLoc location = parser.getCurrentLocation();
  FailureOr<Expr> expr = Expr::parse(parser);
  if (failed(expr))
    return failure();
  std::optional<unsigned> symbol = expr->getSymbol();
  if (!symbol)
    return parser.emitError(location, "expected a symbol such as s0");
  id = parser.getBuilder().getI32IntegerAttr(static_cast<int32_t>(*symbol));
  return success();
}

void printSymbolId(AsmPrinter &printer, Operation *, IntegerAttr id) {
  printer << 's' << id.getValue().getZExtValue();
}

ParseResult parseRelation(AsmParser &parser, BoolAttr &isEquality) {
  SMLoc location = parser.getCurrentLocation();
  isEquality =
      parser.getBuilder().getBoolAttr(succeeded(parser.parseOptionalEqual()));
  int64_t zero = 0;
  if ((!isEquality.getValue() && parser.parseGreater()) ||
      parser.parseEqual() || parser.parseInteger(zero))
    return failure();
  if (zero != 0)
    return parser.emitError(location, "expected '== 0' or '>= 0'");
  return success();
}

void printRelation(AsmPrinter &printer, Operation *, BoolAttr isEquality) {
  printer << (isEquality.getValue() ? "== 0" : ">= 0");
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

static ParseResult unpack(AsmParser &parser, FunctionType type, Type &result,
                          ArrayRef<Type *> operands) {
  if (type.getNumInputs() != operands.size() || type.getNumResults() != 1)
    return parser.emitError(parser.getNameLoc())
           << "expected the types of " << operands.size()
           << " operand(s) and 1 result, but got " << type;
  for (auto [operand, input] : llvm::zip_equal(operands, type.getInputs()))
    *operand = input;
  result = type.getResult(0);
  return success();
}

ParseResult parseSameTypes(AsmParser &parser, Type &result,
                           ArrayRef<Type *> operands) {
  if (parser.parseType(result))
    return failure();
  if (auto function = dyn_cast<FunctionType>(result))
    return unpack(parser, function, result, operands);
  for (Type *operand : operands)
    *operand = result;
  return success();
}

void printSameTypes(OpAsmPrinter &printer, Operation *op) {
  Type result = op->getResult(0).getType();
  if (llvm::all_of(op->getOperandTypes(),
                   [&](Type type) { return type == result; }))
    printer << result;
  else
    printer.printFunctionalType(op);
}

ParseResult
parseSameVariadicTypes(AsmParser &parser,
                       ArrayRef<OpAsmParser::UnresolvedOperand> operands,
                       Type &result, SmallVectorImpl<Type> &types) {
  types.resize(operands.size());
  return parseSameTypes(parser, result,
                        llvm::to_vector(llvm::make_pointer_range(types)));
}

void printSameVariadicTypes(OpAsmPrinter &printer, Operation *op, OperandRange,
                            Type, TypeRange) {
  printSameTypes(printer, op);
}

ParseResult parseRngCounterType(AsmParser &parser, Type &type) {
  type = RankedTensorType::get(
      2, parser.getBuilder().getIntegerType(64, /*isSigned=*/false));
  return success();
}

ParseResult parseSelectTypes(AsmParser &parser, Type &result, Type &pred,
                             Type &onTrue, Type &onFalse) {
  if (parser.parseType(pred))
    return failure();
  if (auto function = dyn_cast<FunctionType>(pred))
    return unpack(parser, function, result, {&pred, &onTrue, &onFalse});
  if (parser.parseComma() || parser.parseType(result))
    return failure();
  onTrue = onFalse = result;
  return success();
}

void printSelectTypes(OpAsmPrinter &printer, Operation *op, Type result,
                      Type pred, Type onTrue, Type onFalse) {
  if (onTrue == result && onFalse == result)
    printer << pred << ", " << result;
  else
    printer.printFunctionalType(op);
}

ParseResult parseComplexTypes(AsmParser &parser, Type &result, Type &real,
                              Type &imag) {
  if (parseSameTypes(parser, result, real, imag))
    return failure();
  if (auto tensor = dyn_cast<TensorType>(result);
      tensor && real == result && imag == result)
    real = imag = tensor.clone(getPartType(tensor.getElementType()));
  return success();
}

void printComplexTypes(OpAsmPrinter &printer, Operation *op, Type result,
                       Type real, Type imag) {
  auto tensor = cast<TensorType>(result);
  if (real == imag &&
      real == tensor.clone(getPartType(tensor.getElementType())))
    printer << result;
  else
    printer.printFunctionalType(op);
}

ParseResult parseFloatFormat(AsmParser &parser, IntegerAttr &exponentBits,
                             IntegerAttr &mantissaBits) {
  SMLoc loc = parser.getCurrentLocation();
  StringRef text;
  if (parser.parseKeyword(&text))
    return failure();
  int32_t exponent = 0, mantissa = 0;
  if (!text.consume_front("e") || text.consumeInteger(10, exponent) ||
      !text.consume_front("m") || text.getAsInteger(10, mantissa))
    return parser.emitError(loc, "expected a format such as 'e5m10'");
  exponentBits = parser.getBuilder().getI32IntegerAttr(exponent);
  mantissaBits = parser.getBuilder().getI32IntegerAttr(mantissa);
  return success();
}

void printFloatFormat(AsmPrinter &printer, Operation *,
                      IntegerAttr exponentBits, IntegerAttr mantissaBits) {
  printer << 'e' << exponentBits.getInt() << 'm' << mantissaBits.getInt();
}

ParseResult parseElements(AsmParser &parser, ElementsAttr &value, Type &type) {
  if (parser.parseAttribute(value))
    return failure();
  type = value.getType();
  return success();
}

void printElements(AsmPrinter &printer, Operation *, ElementsAttr value, Type) {
  printer << value;
}

//===----------------------------------------------------------------------===//
// Slices
//===----------------------------------------------------------------------===//

ParseResult parseRanges(AsmParser &parser, DenseI64ArrayAttr &starts,
                        DenseI64ArrayAttr &limits, DenseI64ArrayAttr &strides) {
  SmallVector<int64_t> start;
  SmallVector<int64_t> limit;
  SmallVector<int64_t> stride;
  auto parseRange = [&]() -> ParseResult {
    stride.push_back(1);
    return failure(parser.parseInteger(start.emplace_back()) ||
                   parser.parseColon() ||
                   parser.parseInteger(limit.emplace_back()) ||
                   (succeeded(parser.parseOptionalColon()) &&
                    parser.parseInteger(stride.back())));
  };
  if (parseList(parser, parseRange))
    return failure();
  starts = parser.getBuilder().getDenseI64ArrayAttr(start);
  limits = parser.getBuilder().getDenseI64ArrayAttr(limit);
  strides = parser.getBuilder().getDenseI64ArrayAttr(stride);
  return success();
}

void printRanges(AsmPrinter &printer, Operation *, ArrayRef<int64_t> starts,
                 ArrayRef<int64_t> limits, ArrayRef<int64_t> strides) {
  llvm::ListSeparator comma;
  printer << '[';
  for (auto [start, limit, stride] : llvm::zip(starts, limits, strides)) {
    printer << StringRef(comma) << start << ':' << limit;
    if (stride != 1)
      printer << ':' << stride;
  }
  printer << ']';
}

ParseResult parseSizes(AsmParser &parser, DenseI64ArrayAttr &sizes,
                       AsmParser::Delimiter delimiter) {
  SmallVector<int64_t> values;
  auto parseSize = [&]() -> ParseResult {
    values.push_back(ShapedType::kDynamic);
    return failure(failed(parser.parseOptionalQuestion()) &&
                   parser.parseInteger(values.back()));
  };
  if (parser.parseCommaSeparatedList(delimiter, parseSize))
    return failure();
  sizes = parser.getBuilder().getDenseI64ArrayAttr(values);
  return success();
}

void printSizes(AsmPrinter &printer, Operation *, ArrayRef<int64_t> sizes,
                StringRef brackets) {
  printer << brackets.front();
  llvm::interleaveComma(sizes, printer, [&](int64_t size) {
    printer << (ShapedType::isDynamic(size) ? "?" : std::to_string(size));
  });
  printer << brackets.back();
}

ParseResult parseOperandsWithCommas(
    OpAsmParser &parser,
    SmallVectorImpl<OpAsmParser::UnresolvedOperand> &operands) {
  OpAsmParser::UnresolvedOperand operand;
  for (OptionalParseResult parsed = parser.parseOptionalOperand(operand);
       parsed.has_value(); parsed = parser.parseOptionalOperand(operand)) {
    if (*parsed || parser.parseComma())
      return failure();
    operands.push_back(operand);
  }
  return success();
}

void printOperandsWithCommas(OpAsmPrinter &printer, Operation *,
                             OperandRange operands) {
  for (Value operand : operands)
    printer << operand << ", ";
}

//===----------------------------------------------------------------------===//
// Contractions and calls
//===----------------------------------------------------------------------===//

ParseResult parseDotDims(AsmParser &parser, DotDimensionNumbersAttr &dims) {
  using Dims = FailureOr<SmallVector<int64_t>>;
  auto parsePair = [&](Dims &lhs, Dims &rhs) {
    return failure(parser.parseEqual() || failed(lhs = parseDims(parser)) ||
                   parser.parseKeyword("x") || failed(rhs = parseDims(parser)));
  };
  Dims lhsBatch = SmallVector<int64_t>();
  Dims rhsBatch = SmallVector<int64_t>();
  if (succeeded(parser.parseOptionalKeyword("batching_dims")) &&
      (failed(parsePair(lhsBatch, rhsBatch)) || parser.parseComma()))
    return failure();
  Dims lhs;
  Dims rhs;
  if (parser.parseKeyword("contracting_dims") || failed(parsePair(lhs, rhs)))
    return failure();
  dims = DotDimensionNumbersAttr::get(parser.getContext(), *lhsBatch, *rhsBatch,
                                      *lhs, *rhs);
  return success();
}

void printDotDims(AsmPrinter &printer, Operation *,
                  DotDimensionNumbersAttr dims) {
  if (!dims.getLhsBatchingDimensions().empty())
    printer << "batching_dims = [" << dims.getLhsBatchingDimensions() << "] x ["
            << dims.getRhsBatchingDimensions() << "], ";
  printer << "contracting_dims = [" << dims.getLhsContractingDimensions()
          << "] x [" << dims.getRhsContractingDimensions() << ']';
}

static ParseResult parsePrecision(AsmParser &parser, ArrayAttr &precision) {
  SmallVector<Attribute> values;
  auto parseValue = [&] {
    return success(values.emplace_back(PrecisionAttr::parse(parser, {})) !=
                   nullptr);
  };
  if (parser.parseEqual() || parseList(parser, parseValue))
    return failure();
  precision = parser.getBuilder().getArrayAttr(values);
  return success();
}

ParseResult parseDotOptions(AsmParser &parser, ArrayAttr &precision) {
  if (failed(parser.parseOptionalComma()))
    return success();
  return failure(parser.parseKeyword("precision") ||
                 parsePrecision(parser, precision));
}

ParseResult parseDotOptions(AsmParser &parser, ArrayAttr &precision,
                            DotAlgorithmAttr &algorithm) {
  while (succeeded(parser.parseOptionalComma())) {
    if (succeeded(parser.parseOptionalKeyword("precision"))) {
      if (parsePrecision(parser, precision))
        return failure();
    } else if (parser.parseKeyword("algorithm") || parser.parseEqual() ||
               parser.parseCustomAttributeWithFallback(algorithm)) {
      return failure();
    }
  }
  return success();
}

void printDotOptions(AsmPrinter &printer, Operation *, ArrayAttr precision,
                     DotAlgorithmAttr algorithm) {
  if (precision) {
    printer << ", precision = [";
    llvm::interleaveComma(precision, printer, [&](Attribute value) {
      printer << stringifyEnum(cast<PrecisionAttr>(value).getValue());
    });
    printer << ']';
  }
  if (algorithm) {
    printer << ", algorithm = ";
    algorithm.print(printer);
  }
}

ParseResult parseTarget(AsmParser &parser, StringAttr &name) {
  return parser.parseSymbolName(name);
}

void printTarget(AsmPrinter &printer, Operation *, StringAttr name) {
  printer.printSymbolName(name);
}

} // namespace mlir::mhlo
