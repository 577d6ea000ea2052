// The syntax and the constraints of the two forms of a fusion.

#include "Overlap.h"
#include "Syntax.h"
#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"
#include "mlir-hlo/Dialect/mhlo/HloOps.h"

namespace mlir::lmhlo {

/// Parses what follows the kind of an isolated fusion, up to its attributes.
static ParseResult parseOperands(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  SmallVector<Type> types;
  if (parseBufferList(parser, "ins", operands, types))
    return failure();
  auto inputs = static_cast<int32_t>(operands.size());
  if (parseBufferList(parser, "outs", operands, types))
    return failure();
  auto buffers = static_cast<int32_t>(operands.size());
  if (parser.parseKeyword("symbols") ||
      parser.parseOperandList(operands, AsmParser::Delimiter::Paren))
    return failure();
  types.resize(operands.size(), parser.getBuilder().getIndexType());

  auto &properties = state.getOrAddProperties<FusionOp::Properties>();
  properties.operandSegmentSizes = {inputs, buffers - inputs,
                                    static_cast<int32_t>(operands.size()) -
                                        buffers};
  if (succeeded(parser.parseOptionalKeyword("in_place")))
    properties.in_place = parser.getBuilder().getUnitAttr();
  return parser.resolveOperands(operands, types, parser.getNameLoc(),
                                state.operands);
}

static std::optional<mhlo::FusionKind> parseOptionalKind(OpAsmParser &parser) {
  for (uint32_t value = 0; auto kind = mhlo::symbolizeFusionKind(value);
       ++value)
    if (succeeded(parser.parseOptionalKeyword(stringifyFusionKind(*kind))))
      return kind;
  return std::nullopt;
}

ParseResult FusionOp::parse(OpAsmParser &parser, OperationState &state) {
  std::optional<mhlo::FusionKind> kind = parseOptionalKind(parser);
  if (kind) {
    state.getOrAddProperties<Properties>().kind =
        mhlo::FusionKindAttr::get(parser.getContext(), *kind);
    if (parseOperands(parser, state))
      return failure();
  }
  Region &body = *state.addRegion();
  if (parser.parseOptionalAttrDictWithKeyword(state.attributes) ||
      parser.parseRegion(body))
    return failure();
  if (!kind)
    OpTrait::SingleBlockImplicitTerminator<TerminatorOp>::Impl<
        FusionOp>::ensureTerminator(body, parser.getBuilder(), state.location);
  return success();
}

void FusionOp::print(OpAsmPrinter &printer) {
  if (!isOpen()) {
    printer << ' ' << stringifyFusionKind(getKind()) << ' ';
    printInsAndOuts(printer, getInputs(), getOutputs());
    printer << " symbols(" << getSymbols() << ')';
    if (getInPlace())
      printer << " in_place";
  }
  printer.printOptionalAttrDictWithKeyword(
      (*this)->getDiscardableAttrDictionary().getValue());
  printer << ' ';
  printer.printRegion(getBody(), /*printEntryBlockArgs=*/true,
                      /*printBlockTerminators=*/!isOpen());
}

/// A trait would make this hold for open fusions too.
static LogicalResult verifyIsolated(FusionOp fusion) {
  Region &body = fusion.getBody();
  WalkResult walk = body.walk([&](Operation *op) -> WalkResult {
    for (Value operand : op->getOperands())
      if (!body.isAncestor(operand.getParentRegion()))
        return op->emitOpError(
            "uses a value from outside a fusion that has operands");
    return success();
  });
  return failure(walk.wasInterrupted());
}

LogicalResult FusionOp::verifyRegions() {
  Block &body = getBody().front();
  if (!canHold(getInputs().getTypes(), body.getArgumentTypes()))
    return emitOpError("needs a body whose arguments match its inputs");
  if (isOpen()) {
    if (!isa<TerminatorOp>(body.back()))
      return emitOpError("needs outputs, or a body that ends in "
                         "'lmhlo.terminator'");
    return success();
  }
  if (getInPlace() &&
      (!llvm::is_contained({mhlo::FusionKind::Loop, mhlo::FusionKind::Scatter},
                           getKind()) ||
       !llvm::all_of(getOutputs(), [&](Value output) {
         return llvm::is_contained(getInputs(), output);
       })))
    return emitOpError(
        "works in place only as a loop or a scatter into an input");
  if (!llvm::all_of(body.getArgumentTypes(), mhlo::isSupportedTensor))
    return emitOpError("needs inputs of the types that HLO has");
  if (!isa<mhlo::ReturnOp>(body.back()) ||
      !canHold(getOutputs().getTypes(), body.back().getOperandTypes()))
    return emitOpError("needs a body that returns what its outputs hold");
  if (failed(verifyNoOverlap(
          *this, getInPlace() ? ValueRange() : ValueRange(getInputs()),
          getOutputs())))
    return failure();
  return verifyIsolated(*this);
}

} // namespace mlir::lmhlo
