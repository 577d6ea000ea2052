#include "mlir-hlo/Dialect/mhlo/Einsum.h"

#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

namespace mlir::mhlo {

static ArrayRef<int64_t> getSizes(Value tensor) {
  return cast<ShapedType>(tensor.getType()).getShape();
}

/// Reads `ab...c`, where the ellipsis stands for as many dimensions as it must.
static FailureOr<Labels> parseLabels(StringRef text, Value tensor) {
  auto [before, after] = text.split("...");
  int64_t unnamed =
      std::ssize(getSizes(tensor)) - std::ssize(before) - std::ssize(after);
  if (!llvm::all_of(before, llvm::isAlpha) ||
      !llvm::all_of(after, llvm::isAlpha) || unnamed < 0 ||
      (unnamed > 0 && before == text))
    return failure();
  Labels labels(before.begin(), before.end());
  llvm::append_range(labels, llvm::seq<Label>(-unnamed, 0));
  llvm::append_range(labels, after);
  return labels;
}

/// With no `->`, the result has the ellipsis and then each letter that occurs
/// once, in alphabetical order.
static Labels getImplicitResult(ArrayRef<Labels> operands) {
  std::map<Label, int> counts;
  for (const Labels &labels : operands)
    for (Label label : labels)
      ++counts[label];
  Labels result;
  for (auto [label, count] : counts)
    if (label < 0 || count == 1)
      result.push_back(label);
  return result;
}

FailureOr<Equation> Equation::parse(Operation *op) {
  std::string text = op->getAttrOfType<StringAttr>("einsum_config").str();
  llvm::erase(text, ' ');
  auto [left, right] = StringRef(text).split("->");
  auto terms = llvm::to_vector(llvm::split(left, ','));
  if (terms.size() != op->getNumOperands())
    return op->emitOpError("needs a term for each operand");
  Equation equation;
  for (auto [term, operand] : llvm::zip_equal(terms, op->getOperands())) {
    FailureOr<Labels> labels = parseLabels(term, operand);
    if (failed(labels))
      return op->emitOpError("needs a letter for each dimension of an operand, "
                             "but got '")
             << term << "' for " << operand.getType();
    equation.operands.push_back(*labels);
  }
  FailureOr<Labels> result = left == text
                                 ? getImplicitResult(equation.operands)
                                 : parseLabels(right, op->getResult(0));
  if (failed(result) || result->size() != getSizes(op->getResult(0)).size())
    return op->emitOpError("needs a letter for each dimension of its result");
  equation.result = *result;
  return equation;
}

static LogicalResult verifyEquation(Operation *op) {
  FailureOr<Equation> equation = Equation::parse(op);
  if (failed(equation))
    return failure();
  std::map<Label, int64_t> extents;
  for (auto [labels, operand] :
       llvm::zip_equal(equation->operands, op->getOperands()))
    for (auto [label, size] : llvm::zip_equal(labels, getSizes(operand))) {
      int64_t &known = extents.try_emplace(label, size).first->second;
      if (known == 1 || (ShapedType::isDynamic(known) && size != 1))
        known = size;
      else if (size != 1 && failed(verifyCompatibleDims({known, size})))
        return op->emitOpError("needs the extents of a letter to be equal or "
                               "1, but got ")
               << known << " and " << size;
    }
  for (auto [label, size] :
       llvm::zip_equal(equation->result, getSizes(op->getResult(0)))) {
    auto known = extents.extract(label);
    if (!known)
      return op->emitOpError("needs distinct letters of its operands in its "
                             "result");
    if (failed(verifyCompatibleDims({known.mapped(), size})))
      return op->emitOpError("needs the result shape that its operands imply");
  }
  return success();
}

LogicalResult EinsumOp::verify() { return verifyEquation(*this); }
LogicalResult UnaryEinsumOp::verify() { return verifyEquation(*this); }

} // namespace mlir::mhlo
