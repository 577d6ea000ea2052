// The verifier of what any custom call may say about itself.

#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace mlir::mhlo {

static LogicalResult verifyConfig(CustomCallOp op) {
  constexpr int64_t typedFfi = 4;
  auto version = op->getAttrOfType<IntegerAttr>("api_version");
  Attribute config = op->getAttr("backend_config");
  if (config && isa<DictionaryAttr>(config) !=
                    (version && version.getValue() == typedFfi))
    return op.emitOpError("needs a backend_config that is a dictionary for "
                          "api_version 4, and a string for the others");
  return success();
}

static bool isLayoutOf(Attribute layout, Type type) {
  auto order = dyn_cast<DenseIntElementsAttr>(layout);
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!order || !tensor)
    return false;
  // A token has no dimensions, though the tensor that stands for it has one.
  if (order.empty() && type == getTokenType(type.getContext()))
    return true;
  auto getValue = [](const APInt &dim) { return dim.getSExtValue(); };
  return order.size() == tensor.getRank() &&
         isPermutationVector(llvm::map_to_vector(order, getValue));
}

/// One result that is a tuple stands for its elements.
static TypeRange getOutputTypes(CustomCallOp op) {
  if (op.getNumResults() == 1)
    if (auto tuple = dyn_cast<TupleType>(op.getType(0)))
      return tuple.getTypes();
  return op.getResultTypes();
}

static LogicalResult verifyLayouts(CustomCallOp op, StringRef name,
                                   TypeRange types) {
  auto layouts = op->getAttrOfType<ArrayAttr>(name);
  if (layouts && !llvm::equal(layouts, types, isLayoutOf))
    return op.emitOpError("needs ")
           << name << " with a permutation of each tensor's dimensions";
  return success();
}

/// The type at `path` in nested tuples, or null.
static Type getNestedType(Type type, ArrayRef<int64_t> path) {
  for (int64_t index : path) {
    auto tuple = dyn_cast<TupleType>(type);
    if (!tuple || index < 0 || std::cmp_greater_equal(index, tuple.size()))
      return {};
    type = tuple.getType(index);
  }
  return type;
}

static LogicalResult verifyAlias(CustomCallOp op,
                                 OutputOperandAliasAttr alias) {
  Type operand =
      getNestedType(TupleType::get(op.getContext(), op.getOperandTypes()),
                    alias.getOperandIndex());
  Type results = op.getNumResults() == 1
                     ? op.getType(0)
                     : TupleType::get(op.getContext(), op.getResultTypes());
  if (operand)
    operand = getNestedType(operand, alias.getOperandTupleIndices());
  Type result = getNestedType(results, alias.getOutputTupleIndices());
  if (!operand || !result)
    return op.emitOpError("needs aliases between its results and operands");
  if (failed(verifyCompatibleShape(operand, result)) ||
      getElementTypeOrSelf(operand) != getElementTypeOrSelf(result))
    return op.emitOpError("needs an alias to keep its type, but got ")
           << operand << " and " << result;
  return success();
}

LogicalResult CustomCallOp::verify() {
  if (auto aliases =
          (*this)->getAttrOfType<ArrayAttr>("output_operand_aliases"))
    for (Attribute each : aliases)
      if (auto alias = dyn_cast<OutputOperandAliasAttr>(each);
          alias && failed(verifyAlias(*this, alias)))
        return failure();
  return failure(
      failed(verifyConfig(*this)) ||
      failed(verifyLayouts(*this, "operand_layouts", getOperandTypes())) ||
      failed(verifyLayouts(*this, "result_layouts", getOutputTypes(*this))));
}

} // namespace mlir::mhlo
