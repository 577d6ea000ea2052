#include "LibraryCall.h"

namespace mlir::hlo {

SmallVector<Tensor> LibraryCall::emit(ImplicitLocOpBuilder &builder) const {
  NamedAttrList named;
  for (auto [name, value] : options)
    named.append(name, builder.getI64IntegerAttr(value));
  auto callee =
      mhlo::CalleeAttr::get(builder.getContext(), library, function,
                            named.getDictionary(builder.getContext()));

  SmallVector<Type> types;
  SmallVector<Value> dynamicExtents;
  for (const Result &result : results) {
    types.push_back(getTypeOfShape(result.extents, result.element));
    for (const Extent &extent : result.extents)
      if (const auto *value = std::get_if<Value>(&extent))
        dynamicExtents.push_back(*value);
  }
  auto call = mhlo::LibraryCallOp::create(builder, types, inputs,
                                          dynamicExtents, callee);
  return llvm::map_to_vector(
      call.getResults(), [&](Value result) { return Tensor(builder, result); });
}

} // namespace mlir::hlo
