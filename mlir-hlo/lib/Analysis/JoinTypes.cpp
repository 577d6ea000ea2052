#include "mlir-hlo/Analysis/JoinTypes.h"

#include "mlir/IR/BuiltinTypes.h"

namespace mlir::hlo {

Type joinTypes(TypeRange types) {
  if (llvm::all_equal(types))
    return types.front();
  auto first = cast<RankedTensorType>(types.front());
  SmallVector<int64_t> sizes(first.getShape());
  for (Type type : types)
    for (auto [size, other] :
         llvm::zip_equal(sizes, cast<ShapedType>(type).getShape()))
      size = size == other ? size : ShapedType::kDynamic;
  return RankedTensorType::get(sizes, first.getElementType());
}

} // namespace mlir::hlo
