// The verifiers and the syntax of branches, loops and tuples.

#include "mlir-hlo/Dialect/mhlo/ControlFlow.h"
#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::mhlo {

//===----------------------------------------------------------------------===//
// Verifiers
//===----------------------------------------------------------------------===//

/// Whether the types are the same, but that an extent may be dynamic in one.
static bool areCompatible(TypeRange lhs, TypeRange rhs) {
  return llvm::equal(lhs, rhs, [](Type left, Type right) {
    if (isa<TupleType>(left) && isa<TupleType>(right))
      return areCompatible(cast<TupleType>(left).getTypes(),
                           cast<TupleType>(right).getTypes());
    return isSupportedTensor(withSomeRank(left)) &&
           isSupportedTensor(withSomeRank(right)) &&
           left.getTypeID() == right.getTypeID() &&
           getElementTypeOrSelf(left) == getElementTypeOrSelf(right) &&
           succeeded(verifyCompatibleShape(left, right));
  });
}

static LogicalResult checkTypes(Operation *op, TypeRange lhs, TypeRange rhs,
                                StringRef need, StringRef label) {
  if (areCompatible(lhs, rhs))
    return success();
  return op->emitOpError("needs ") << need << " (" << label << "), but got ("
                                   << lhs << ") and (" << rhs << ")";
}

static LogicalResult checkTerminators(Operation *op) {
  for (Region &region : op->getRegions())
    if (!isa<ReturnOp>(region.front().back()))
      return op->emitOpError("needs regions that end in mhlo.return");
  return success();
}

static TypeRange getReturnedTypes(Region &region) {
  return region.front().back().getOperandTypes();
}

/// `if` and `case` number the same three constraints differently.
static LogicalResult verifyBranches(Operation *op, StringRef argumentsLabel,
                                    StringRef agreementLabel,
                                    StringRef resultsLabel) {
  if (cast<ShapedType>(op->getOperand(0).getType()).getRank() != 0)
    return op->emitOpError("needs an operand of rank 0 (I1)");
  if (failed(checkTerminators(op)))
    return failure();
  for (Region &branch : op->getRegions()) {
    if (branch.getNumArguments() != 0)
      return op->emitOpError("needs branches without arguments (")
             << argumentsLabel << ")";
    if (failed(checkTypes(
            op, getReturnedTypes(op->getRegion(0)), getReturnedTypes(branch),
            "branches that return the same types", agreementLabel)))
      return failure();
  }
  for (Region &branch : op->getRegions())
    if (failed(checkTypes(op, op->getResultTypes(), getReturnedTypes(branch),
                          "the result types that its branches return",
                          resultsLabel)))
      return failure();
  return success();
}

LogicalResult IfOp::verifyRegions() {
  return verifyBranches(*this, "C1", "C2", "C3");
}

LogicalResult CaseOp::verifyRegions() {
  if (getBranches().empty())
    return emitOpError("needs at least one branch (C1)");
  return verifyBranches(*this, "C2", "C3", "C4");
}

LogicalResult WhileOp::verifyRegions() {
  auto check = [&](TypeRange types, StringRef need, StringRef label) {
    return failed(checkTypes(*this, types, getOperandTypes(), need, label));
  };
  Type predicate = RankedTensorType::get({}, IntegerType::get(getContext(), 1));
  return failure(
      failed(checkTerminators(*this)) ||
      check(getCond().getArgumentTypes(), "a condition that takes its operands",
            "C1") ||
      failed(checkTypes(*this, getReturnedTypes(getCond()), predicate,
                        "a condition that returns one boolean", "C1")) ||
      check(getBody().getArgumentTypes(), "a body that takes its operands",
            "C2") ||
      check(getReturnedTypes(getBody()),
            "a body that returns the types of its operands", "C2") ||
      check(getResultTypes(), "results of the types of its operands", "C3"));
}

LogicalResult OptimizationBarrierOp::verify() {
  if (!llvm::equal(getResultTypes(), getOperandTypes()))
    return emitOpError("needs results of the types of its operands (C1)");
  return success();
}

LogicalResult TupleOp::verify() {
  if (!llvm::equal(cast<TupleType>(getType()).getTypes(), getOperandTypes()))
    return emitOpError("needs a result that holds its operands' types (C1)");
  return success();
}

LogicalResult GetTupleElementOp::verify() {
  auto tuple = cast<TupleType>(getOperand().getType());
  if (getIndex() >= tuple.size())
    return emitOpError("needs an index within its tuple (C1)");
  if (getType() != tuple.getType(getIndex()))
    return emitOpError("needs a result of that element's type (C2)");
  return success();
}

// An op with a shape rule says itself what its body must return.
LogicalResult ReturnOp::verify() {
  Operation *parent = (*this)->getParentOp();
  if (llvm::any_of(getOperandTypes(), llvm::IsaPred<TupleType>) &&
      !hlo::isControlFlow(parent) &&
      !isa<FunctionOpInterface, ShapeRuleOpInterface>(parent))
    return emitOpError("cannot return a tuple from ") << parent->getName();
  return success();
}

//===----------------------------------------------------------------------===//
// Syntax
//===----------------------------------------------------------------------===//

/// `(%x = %init) : T`, which names the arguments of both regions. Where the
/// types of the state differ, `%init : (T) -> U` leaves that to the regions.
static ParseResult parseState(OpAsmParser &parser, OperationState &result,
                              SmallVectorImpl<OpAsmParser::Argument> &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> inits;
  OptionalParseResult named = parser.parseOptionalAssignmentList(state, inits);
  if (!named.has_value()) {
    FunctionType type;
    return failure(
        parser.parseOperandList(inits) || parser.parseColonType(type) ||
        parser.addTypesToList(type.getResults(), result.types) ||
        parser.resolveOperands(inits, type.getInputs(), parser.getNameLoc(),
                               result.operands));
  }
  if (*named || (!inits.empty() && parser.parseColonTypeList(result.types)) ||
      parser.resolveOperands(inits, result.types, parser.getNameLoc(),
                             result.operands))
    return failure();
  for (auto [argument, type] : llvm::zip_equal(state, result.types))
    argument.type = type;
  return success();
}

ParseResult WhileOp::parse(OpAsmParser &parser, OperationState &result) {
  SmallVector<OpAsmParser::Argument> state;
  return failure(parseState(parser, result, state) ||
                 parser.parseOptionalAttrDictWithKeyword(result.attributes) ||
                 parser.parseKeyword("cond") ||
                 parser.parseRegion(*result.addRegion(), state) ||
                 parser.parseKeyword("do") ||
                 parser.parseRegion(*result.addRegion(), state));
}

void WhileOp::print(OpAsmPrinter &printer) {
  bool typesDiffer =
      !llvm::equal(getResultTypes(), getOperandTypes()) ||
      !llvm::equal(getResultTypes(), getCond().getArgumentTypes()) ||
      !llvm::equal(getResultTypes(), getBody().getArgumentTypes());
  if (typesDiffer) {
    printer << " " << getInits() << " : ";
    printer.printFunctionalType(*this);
  } else {
    printer << "(";
    llvm::interleaveComma(
        getCond().getArguments(), printer, [&](BlockArgument state) {
          printer << state << " = " << getInits()[state.getArgNumber()];
        });
    printer << (getInits().empty() ? ")" : ") : ") << getResultTypes();
  }
  printer.printOptionalAttrDictWithKeyword((*this)->getAttrs());
  printer.printNewline();
  printer << "cond ";
  printer.printRegion(getCond(), /*printEntryBlockArgs=*/typesDiffer);
  printer << " do ";
  printer.printRegion(getBody(), /*printEntryBlockArgs=*/typesDiffer);
}

/// `%a, %b : T, U`, or `()`
ParseResult OptimizationBarrierOp::parse(OpAsmParser &parser,
                                         OperationState &result) {
  SmallVector<OpAsmParser::UnresolvedOperand> inputs;
  if (parser.parseOptionalAttrDict(result.attributes))
    return failure();
  if (succeeded(parser.parseOptionalLParen()))
    return parser.parseRParen();
  return failure(parser.parseOperandList(inputs) ||
                 parser.parseColonTypeList(result.types) ||
                 parser.resolveOperands(inputs, result.types,
                                        parser.getNameLoc(), result.operands));
}

void OptimizationBarrierOp::print(OpAsmPrinter &printer) {
  printer.printOptionalAttrDict((*this)->getAttrs());
  if (getInputs().empty())
    printer << "()";
  else
    printer << " " << getInputs() << " : " << getResultTypes();
}

/// `%a, %b : tuple<T, U>`
ParseResult TupleOp::parse(OpAsmParser &parser, OperationState &result) {
  SmallVector<OpAsmParser::UnresolvedOperand> elements;
  TupleType type;
  if (parser.parseOperandList(elements) ||
      parser.parseOptionalAttrDict(result.attributes) ||
      parser.parseColonType(type))
    return failure();
  result.addTypes(type);
  return parser.resolveOperands(elements, type.getTypes(), parser.getNameLoc(),
                                result.operands);
}

void TupleOp::print(OpAsmPrinter &printer) {
  printer << " " << getElements();
  printer.printOptionalAttrDict((*this)->getAttrs());
  printer << " : " << getType();
}

} // namespace mlir::mhlo
