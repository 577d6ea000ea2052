// The two forms of `mhlo.reduce`:
//
//   mhlo.reduce(%x init: %a) applies mhlo.add across dimensions = [1] : TYPE
//
//   mhlo.reduce(%x init: %a), (%y init: %b) across dimensions = [1] : TYPE
//     reducer(%xAccumulator: T, %xElement: T) (%yAccumulator: U, %yElement: U)
//     { ... }

#include "Syntax.h"

#include "mlir-hlo/Dialect/mhlo/HloOps.h"

namespace mlir::mhlo {

/// Gives the op of a body that the short form can express, else null.
static Operation *getAppliedOp(ReduceOp op) {
  Block &body = op.getBody().front();
  if (op.getInputs().size() != 1 || !llvm::hasNItems(body, 2))
    return nullptr;
  Operation &applied = body.front();
  Type type = op.getInitValues().front().getType();
  bool isPlain = isElementwise(&applied) && applied.getAttrs().empty() &&
                 llvm::equal(applied.getOperands(), body.getArguments()) &&
                 llvm::equal(applied.getResults(), body.back().getOperands()) &&
                 applied.getResult(0).getType() == type;
  return isPlain ? &applied : nullptr;
}

void ReduceOp::print(OpAsmPrinter &printer) {
  llvm::ListSeparator comma;
  for (auto [input, init] : llvm::zip(getInputs(), getInitValues()))
    printer << StringRef(comma) << '(' << input << " init: " << init << ')';
  Operation *applied = getAppliedOp(*this);
  if (applied)
    printer << " applies " << applied->getName();
  printer << " across dimensions = ";
  printDims(printer, getDimensions());
  printer.printOptionalAttrDict((*this)->getAttrs(), {getDimensionsAttrName()});
  printer << " : ";
  printer.printFunctionalType(*this);
  if (applied)
    return;

  printer.printNewline();
  printer << " reducer";
  for (size_t i = 0, count = getInputs().size(); i < count; ++i) {
    printer << '(';
    printer.printRegionArgument(getBody().getArgument(i));
    printer << ", ";
    printer.printRegionArgument(getBody().getArgument(count + i));
    printer << ") ";
  }
  printer.printRegion(getBody(), /*printEntryBlockArgs=*/false);
}

/// Parses the pairs, and gives all inputs and then all initial values.
static ParseResult
parseInputs(OpAsmParser &parser,
            SmallVectorImpl<OpAsmParser::UnresolvedOperand> &operands) {
  SmallVector<OpAsmParser::UnresolvedOperand> inits;
  ParseResult parsed = parser.parseCommaSeparatedList([&] {
    return failure(
        parser.parseLParen() || parser.parseOperand(operands.emplace_back()) ||
        parser.parseKeyword("init") || parser.parseColon() ||
        parser.parseOperand(inits.emplace_back()) || parser.parseRParen());
  });
  operands.append(inits);
  return parsed;
}

static ParseResult parseReducer(OpAsmParser &parser, Region &body) {
  SmallVector<OpAsmParser::Argument> arguments;
  SmallVector<OpAsmParser::Argument> elements;
  if (parser.parseKeyword("reducer"))
    return failure();
  while (succeeded(parser.parseOptionalLParen()))
    if (parser.parseArgument(arguments.emplace_back(), /*allowType=*/true) ||
        parser.parseComma() ||
        parser.parseArgument(elements.emplace_back(), /*allowType=*/true) ||
        parser.parseRParen())
      return failure();
  arguments.append(elements);
  return parser.parseRegion(body, arguments);
}

/// Builds the body that applies the op called `name`, in either spelling.
static ParseResult buildAppliedBody(OpAsmParser &parser, StringRef name,
                                    Type type, OperationState &result) {
  auto [dialect, mnemonic] = name.split('.');
  std::optional<RegisteredOperationName> applied;
  if (dialect == "mhlo" || dialect == "stablehlo")
    applied = RegisteredOperationName::lookup(("mhlo." + mnemonic).str(),
                                              parser.getContext());
  if (!applied || !applied->hasTrait<ElementwiseTrait>() ||
      result.operands.size() != 2)
    return parser.emitError(parser.getNameLoc())
           << "expected one input and an elementwise op to apply, but got "
           << result.operands.size() / 2 << " and '" << name << "'";
  OpBuilder builder(parser.getContext());
  Location loc = result.location;
  Block *body = builder.createBlock(result.regions.front().get(), {},
                                    {type, type}, {loc, loc});
  Operation *op =
      builder.create(loc, applied->getIdentifier(), body->getArguments(), type);
  ReturnOp::create(builder, loc, op->getResults());
  return success();
}

ParseResult ReduceOp::parse(OpAsmParser &parser, OperationState &result) {
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  StringRef applied;
  FailureOr<SmallVector<int64_t>> dims;
  FunctionType type;
  if (parseInputs(parser, operands) ||
      (succeeded(parser.parseOptionalKeyword("applies")) &&
       parser.parseKeyword(&applied)) ||
      parser.parseKeyword("across") || parser.parseKeyword("dimensions") ||
      parser.parseEqual() || failed(dims = parseDims(parser)) ||
      parser.parseOptionalAttrDict(result.attributes) ||
      parser.parseColonType(type) ||
      parser.resolveOperands(operands, type.getInputs(), parser.getNameLoc(),
                             result.operands))
    return failure();
  result.getOrAddProperties<Properties>().setDimensions(
      parser.getBuilder().getDenseI64ArrayAttr(*dims));
  result.addTypes(type.getResults());
  Region *body = result.addRegion();
  if (applied.empty())
    return parseReducer(parser, *body);
  return buildAppliedBody(parser, applied, type.getInputs().back(), result);
}

} // namespace mlir::mhlo
