#include "TranslateBroadcast.h"

namespace mlir::hlo {

/// For each dimension of the result, the distinct extents that may not be 1.
static SmallVector<Extents> align(ArrayRef<Extents> shapes) {
  SmallVector<Extents> dims;
  for (const Extents &shape : shapes) {
    if (shape.size() > dims.size())
      dims.insert(dims.begin(), shape.size() - dims.size(), Extents());
    for (auto [extent, rivals] :
         llvm::zip(llvm::reverse(shape), llvm::reverse(dims)))
      if (extent != Extent(1) && !llvm::is_contained(rivals, extent))
        rivals.push_back(extent);
  }
  return dims;
}

// The extents are equal or 1. So the result is the largest, unless the least is
// 0. This form of it is plain where all are equal.
static Extent choose(ImplicitLocOpBuilder &builder, const Extents &rivals) {
  for (const Extent &extent : rivals)
    if (std::holds_alternative<int64_t>(extent))
      return extent;
  if (rivals.size() <= 1)
    return rivals.empty() ? Extent(1) : rivals.front();
  Tensor least(builder, rivals.front()), largest = least;
  for (const Extent &extent : llvm::drop_begin(rivals)) {
    least = map<mhlo::MinOp>(least, Tensor(builder, extent));
    largest = map<mhlo::MaxOp>(largest, Tensor(builder, extent));
  }
  return Value(map<mhlo::MinOp>(largest, least * (largest - least + 1)));
}

Extents broadcastShapes(Translator &translator, ArrayRef<Extents> shapes) {
  Extents result;
  for (const Extents &rivals : align(shapes))
    result.push_back(choose(translator.builder, rivals));
  return result;
}

SmallVector<Tensor> getBroadcastConditions(Translator &translator,
                                           ArrayRef<Extents> shapes) {
  SmallVector<Tensor> conditions;
  for (const Extents &rivals : align(shapes)) {
    for (auto [position, extent] : llvm::enumerate(rivals)) {
      for (const Extent &earlier : ArrayRef(rivals).take_front(position)) {
        Tensor x(translator.builder, earlier), y(translator.builder, extent);
        Tensor agree = x == y;
        agree = agree | (x == 1);
        conditions.push_back(agree | (y == 1));
      }
    }
  }
  return conditions;
}

} // namespace mlir::hlo
