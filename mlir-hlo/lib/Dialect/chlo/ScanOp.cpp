#include "mlir-hlo/Dialect/chlo/ChloOps.h"

namespace mlir::chlo {

/// Whether `body` has a slice of each of `wholes`, and then the `carries`.
static bool matches(TypeRange body, TypeRange wholes, TypeRange carries,
                    unsigned dim) {
  SmallVector<Type> expected;
  for (Type whole : wholes)
    expected.push_back(RankedTensorType(
        RankedTensorType::Builder(cast<RankedTensorType>(whole))
            .setEncoding({})
            .dropDim(dim)));
  llvm::append_range(expected, carries);
  return llvm::equal(body, expected, [](Type lhs, Type rhs) {
    return mhlo::isSupportedTensor(lhs) &&
           getElementTypeOrSelf(lhs) == getElementTypeOrSelf(rhs) &&
           succeeded(verifyCompatibleShape(lhs, rhs));
  });
}

LogicalResult ScanOp::verifyRegions() {
  SmallVector<int64_t> lengths;
  if (IntegerAttr length = getScanDimSizeAttr())
    lengths.push_back(length.getInt());
  if (getInputs().empty() && lengths.empty())
    return emitOpError("needs an input or a scan_dim_size");
  for (Value whole :
       llvm::concat<Value>(ValueRange(getInputs()), ValueRange(getOutputs()))) {
    ArrayRef<int64_t> sizes = cast<ShapedType>(whole.getType()).getShape();
    if (getDimension() >= sizes.size())
      return emitOpError("needs a dimension of its inputs and outputs");
    lengths.push_back(sizes[getDimension()]);
  }
  if (failed(verifyCompatibleDims(lengths)))
    return emitOpError("needs inputs and outputs of one length");
  Block &body = getBody().front();
  if (!matches(getCarries().getTypes(), {}, getInits().getTypes(), 0))
    return emitOpError("needs carries of the types of its initial values");
  // Until import renames it, a generic `stablehlo.return` is an unknown op.
  if (body.back().getName().stripDialect() != "return" ||
      !matches(body.getArgumentTypes(), getInputs().getTypes(),
               getInits().getTypes(), getDimension()) ||
      !matches(body.back().getOperandTypes(), getOutputs().getTypes(),
               getInits().getTypes(), getDimension()))
    return emitOpError("needs a body from slices of its inputs and the carries "
                       "to slices of its outputs and the carries");
  return success();
}

/// `(%x) inits (%a) dimension=0 attributes {...} {...} : TYPE`
ParseResult ScanOp::parse(OpAsmParser &parser, OperationState &result) {
  SmallVector<OpAsmParser::UnresolvedOperand> operands, inits;
  int64_t dimension = 0;
  FunctionType type;
  if (parser.parseOperandList(operands, AsmParser::Delimiter::Paren) ||
      parser.parseKeyword("inits") ||
      parser.parseOperandList(inits, AsmParser::Delimiter::Paren) ||
      parser.parseKeyword("dimension") || parser.parseEqual() ||
      parser.parseInteger(dimension) ||
      parser.parseOptionalAttrDictWithKeyword(result.attributes) ||
      parser.parseRegion(*result.addRegion()) || parser.parseColonType(type))
    return failure();
  auto count = static_cast<int32_t>(inits.size());
  auto outputs = static_cast<int32_t>(type.getNumResults()) - count;
  if (outputs < 0)
    return parser.emitError(parser.getNameLoc(),
                            "expected a result for each initial value");
  Properties &properties = result.getOrAddProperties<Properties>();
  properties.dimension = parser.getBuilder().getI64IntegerAttr(dimension);
  properties.operandSegmentSizes = {static_cast<int32_t>(operands.size()),
                                    count};
  properties.resultSegmentSizes = {outputs, count};
  result.addTypes(type.getResults());
  operands.append(inits);
  return parser.resolveOperands(operands, type.getInputs(), parser.getNameLoc(),
                                result.operands);
}

void ScanOp::print(OpAsmPrinter &printer) {
  printer << "(" << getInputs() << ") inits (" << getInits()
          << ") dimension=" << getDimension();
  printer.printOptionalAttrDictWithKeyword(
      (*this)->getAttrs(), {getDimensionAttrName(), getOperandSegmentSizeAttr(),
                            getResultSegmentSizeAttr()});
  printer << " ";
  printer.printRegion(getBody());
  printer << " : ";
  printer.printFunctionalType(*this);
}

} // namespace mlir::chlo
