// The custom directives of the assembly formats.

#ifndef MLIR_HLO_LIB_DIALECT_MHLO_SYNTAX_H
#define MLIR_HLO_LIB_DIALECT_MHLO_SYNTAX_H

#include "mlir-hlo/Dialect/mhlo/HloAttrs.h"
#include "mlir/IR/DialectImplementation.h"

namespace mlir::mhlo {

/// `[0, 2]`
FailureOr<SmallVector<int64_t>> parseDims(AsmParser &parser);
void printDims(AsmPrinter &printer, ArrayRef<int64_t> dims);

/// `[s0, 2*s1]`
FailureOr<hlo::Shape> parseExprs(AsmParser &parser);
void printExprs(AsmPrinter &printer, ArrayRef<hlo::Expr> exprs);
ParseResult parseExprList(AsmParser &parser, ExprListAttr &exprs);
void printExprList(AsmPrinter &printer, Operation *, ExprListAttr exprs);

/// `CASE` or `<CASE>`
template <typename Enum>
ParseResult parseBracketedEnum(AsmParser &parser, Enum &value) {
  bool isBracketed = succeeded(parser.parseOptionalLess());
  FailureOr<Enum> parsed = FieldParser<Enum>::parse(parser);
  if (failed(parsed) || (isBracketed && parser.parseGreater()))
    return failure();
  value = *parsed;
  return success();
}
template <typename Enum>
void printBracketedEnum(AsmPrinter &printer, Enum value) {
  printer << stringifyEnum(value);
}

/// `2*s1`
ParseResult parseExpr(AsmParser &parser, ExprAttr &expr);
void printExpr(AsmPrinter &printer, Operation *, ExprAttr expr);

/// `s1`
ParseResult parseSymbolId(AsmParser &parser, IntegerAttr &id);
void printSymbolId(AsmPrinter &printer, Operation *, IntegerAttr id);

/// `== 0` or `>= 0`
ParseResult parseRelation(AsmParser &parser, BoolAttr &isEquality);
void printRelation(AsmPrinter &printer, Operation *, BoolAttr isEquality);

/// One type if the operands and the result agree, else a function type.
ParseResult parseSameTypes(AsmParser &parser, Type &result,
                           ArrayRef<Type *> operands);
template <typename... Types>
ParseResult parseSameTypes(AsmParser &parser, Type &result, Type &first,
                           Types &...rest) {
  return parseSameTypes(parser, result, ArrayRef<Type *>({&first, &rest...}));
}
void printSameTypes(OpAsmPrinter &printer, Operation *op);
template <typename... Types>
void printSameTypes(OpAsmPrinter &printer, Operation *op, Type, Types...) {
  printSameTypes(printer, op);
}

ParseResult
parseSameVariadicTypes(AsmParser &parser,
                       ArrayRef<OpAsmParser::UnresolvedOperand> operands,
                       Type &result, SmallVectorImpl<Type> &types);
void printSameVariadicTypes(OpAsmPrinter &printer, Operation *op, OperandRange,
                            Type, TypeRange);

/// Nothing: the type is always `tensor<2xui64>`.
ParseResult parseRngCounterType(AsmParser &parser, Type &type);
inline void printRngCounterType(AsmPrinter &, Operation *, Type) {}

/// The types of the predicate and of the values, or a function type.
ParseResult parseSelectTypes(AsmParser &parser, Type &result, Type &pred,
                             Type &onTrue, Type &onFalse);
void printSelectTypes(OpAsmPrinter &printer, Operation *op, Type result,
                      Type pred, Type onTrue, Type onFalse);

/// The complex type of the result, or a function type.
ParseResult parseComplexTypes(AsmParser &parser, Type &result, Type &real,
                              Type &imag);
void printComplexTypes(OpAsmPrinter &printer, Operation *op, Type result,
                       Type real, Type imag);

/// `e5m10`
ParseResult parseFloatFormat(AsmParser &parser, IntegerAttr &exponentBits,
                             IntegerAttr &mantissaBits);
void printFloatFormat(AsmPrinter &printer, Operation *,
                      IntegerAttr exponentBits, IntegerAttr mantissaBits);

/// `dense<1> : tensor<i32>`, which gives the result type as well.
ParseResult parseElements(AsmParser &parser, ElementsAttr &value, Type &type);
void printElements(AsmPrinter &printer, Operation *, ElementsAttr value, Type);

/// `[0:4, 1:9:2]`
ParseResult parseRanges(AsmParser &parser, DenseI64ArrayAttr &starts,
                        DenseI64ArrayAttr &limits, DenseI64ArrayAttr &strides);
void printRanges(AsmPrinter &printer, Operation *, ArrayRef<int64_t> starts,
                 ArrayRef<int64_t> limits, ArrayRef<int64_t> strides);

/// `[1, ?]`
ParseResult
parseSizes(AsmParser &parser, DenseI64ArrayAttr &sizes,
           AsmParser::Delimiter delimiter = AsmParser::Delimiter::Square);
void printSizes(AsmPrinter &printer, Operation *, ArrayRef<int64_t> sizes,
                StringRef brackets = "[]");

/// `%a, %b, `
ParseResult parseOperandsWithCommas(
    OpAsmParser &parser,
    SmallVectorImpl<OpAsmParser::UnresolvedOperand> &operands);
void printOperandsWithCommas(OpAsmPrinter &printer, Operation *,
                             OperandRange operands);

/// `batching_dims = [0] x [0], contracting_dims = [2] x [1]`
ParseResult parseDotDims(AsmParser &parser, DotDimensionNumbersAttr &dims);
void printDotDims(AsmPrinter &printer, Operation *,
                  DotDimensionNumbersAttr dims);

/// `, precision = [HIGH, HIGH], algorithm = <...>`, where each is optional.
ParseResult parseDotOptions(AsmParser &parser, ArrayAttr &precision,
                            DotAlgorithmAttr &algorithm);
ParseResult parseDotOptions(AsmParser &parser, ArrayAttr &precision);
void printDotOptions(AsmPrinter &printer, Operation *, ArrayAttr precision,
                     DotAlgorithmAttr algorithm = {});

/// `[b, 0, f]x[0, i, o]->[b, 0, f]`
ParseResult parseConvDims(AsmParser &parser, ConvDimensionNumbersAttr &dims);
void printConvDims(AsmPrinter &printer, Operation *,
                   ConvDimensionNumbersAttr dims);

/// `{stride = [2], pad = [[0, 1]], reverse = [false]}`, where each is optional.
ParseResult parseConvWindow(AsmParser &parser, DenseI64ArrayAttr &strides,
                            DenseIntElementsAttr &padding,
                            DenseI64ArrayAttr &lhsDilation,
                            DenseI64ArrayAttr &rhsDilation,
                            DenseBoolArrayAttr &reversal);
void printConvWindow(AsmPrinter &printer, Operation *,
                     DenseI64ArrayAttr strides, DenseIntElementsAttr padding,
                     DenseI64ArrayAttr lhsDilation,
                     DenseI64ArrayAttr rhsDilation,
                     DenseBoolArrayAttr reversal);

/// `@name`
ParseResult parseTarget(AsmParser &parser, StringAttr &name);
void printTarget(AsmPrinter &printer, Operation *, StringAttr name);

} // namespace mlir::mhlo

#endif // MLIR_HLO_LIB_DIALECT_MHLO_SYNTAX_H
