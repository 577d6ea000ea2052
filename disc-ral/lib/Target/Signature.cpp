#include "disc-ral/Target/Signature.h"

#include "disc/abi/ral.h"
#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Dialect/mhlo/Weights.h"
#include "mlir-hlo/Unranked/Passes.h"

namespace mlir::disc_ral {

static_assert(hlo::kMaxRank == DISC_RAL_MAX_RANK);

/// The tensor that a caller gives or gets for a value of `type`.
static FailureOr<TensorType> getPassedType(Location loc, const Twine &what,
                                           Type type) {
  auto tensor = dyn_cast<TensorType>(type);
  if (type.isIntOrIndexOrFloat())
    tensor = RankedTensorType::get({}, type);
  if (tensor && tensor.getElementType().isIndex())
    tensor =
        cast<TensorType>(tensor.clone(IntegerType::get(type.getContext(), 64)));
  if (tensor && mhlo::isSupportedTensor(mhlo::withSomeRank(tensor)))
    return tensor;
  return emitError(loc) << what << " has the type " << type
                        << ", which is not supported";
}

/// JAX names an argument by its location, and formerly by an attribute.
static std::string getArgumentName(func::FuncOp entry, unsigned index) {
  if (auto name = entry.getArgAttrOfType<StringAttr>(index, "jax.arg_info"))
    return name.str();
  auto named = dyn_cast<NameLoc>(entry.getArgument(index).getLoc());
  return named ? named.getName().str() : "";
}

/// A tuple stands for the tensors in it. Each comes with its tuple's position.
static SmallVector<std::pair<unsigned, Type>> flatten(TypeRange types) {
  SmallVector<std::pair<unsigned, Type>> flat;
  for (auto [index, type] : llvm::enumerate(types)) {
    SmallVector<Type> leaves;
    TupleType::get(type.getContext(), type).getFlattenedTypes(leaves);
    for (Type leaf : leaves)
      flat.emplace_back(index, leaf);
  }
  return flat;
}

FailureOr<Signature> Signature::get(func::FuncOp entry) {
  Signature signature;
  for (auto [index, type] : flatten(entry.getArgumentTypes())) {
    if (entry.getArgAttr(index, mhlo::kPreparedAttrName))
      continue;
    FailureOr<TensorType> tensor =
        getPassedType(entry.getLoc(), "argument " + Twine(index), type);
    if (failed(tensor))
      return failure();
    if (auto name =
            entry.getArgAttrOfType<StringAttr>(index, mhlo::kWeightAttrName))
      signature.weights.push_back({name.str(), *tensor});
    else
      signature.inputs.push_back({getArgumentName(entry, index), *tensor});
  }
  for (auto [index, type] : flatten(entry.getResultTypes())) {
    FailureOr<TensorType> tensor =
        getPassedType(entry.getLoc(), "result " + Twine(index), type);
    if (failed(tensor))
      return failure();
    auto name = entry.getResultAttrOfType<StringAttr>(index, "jax.result_info");
    signature.outputs.push_back({name ? name.str() : "", *tensor});
  }
  return signature;
}

} // namespace mlir::disc_ral
