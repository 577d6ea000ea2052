#include "Syntax.h"

namespace mlir::lmhlo {

ParseResult
parseBufferList(OpAsmParser &parser, StringRef keyword,
                SmallVectorImpl<OpAsmParser::UnresolvedOperand> &buffers,
                SmallVectorImpl<Type> &types) {
  SMLoc loc = parser.getCurrentLocation();
  if (parser.parseKeyword(keyword) || parser.parseLParen() ||
      parser.parseOperandList(buffers) ||
      parser.parseOptionalColonTypeList(types) || parser.parseRParen())
    return failure();
  if (buffers.size() != types.size())
    return parser.emitError(loc) << "needs one type for each of " << keyword;
  return success();
}

static void printBufferList(OpAsmPrinter &printer, StringRef keyword,
                            ValueRange buffers) {
  printer << keyword << '(';
  if (!buffers.empty())
    printer << buffers << " : " << buffers.getTypes();
  printer << ')';
}

void printInsAndOuts(OpAsmPrinter &printer, ValueRange inputs,
                     ValueRange outputs) {
  printBufferList(printer, "ins", inputs);
  printBufferList(printer << ' ', "outs", outputs);
}

} // namespace mlir::lmhlo
