#include "TranslateBroadcast.h"

#include "Lists.h"
#include "Translator.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Iterators.h"

namespace mlir::hlo {

/// The values whose elements the program needs. Import drops the others.
static DenseSet<Value> findNeeded(Block &body) {
  DenseSet<Value> needed;
  auto givesNeeded = [&](Operation *op) {
    return llvm::any_of(op->getResults(),
                        [&](Value result) { return needed.contains(result); });
  };
  auto visit = [&](Operation *op) {
    Operation *parent = op->getParentOp();
    if (isa<shape::DimOp, shape::ShapeOfOp, tensor::DimOp>(op))
      return;
    if (isa<shape::AssumingYieldOp>(op)) {
      for (auto [value, result] :
           llvm::zip_equal(op->getOperands(), parent->getResults()))
        if (needed.contains(result))
          needed.insert(value);
    } else if (op == &body.back() ||
               givesNeeded(op->getNextNode() ? op : parent)) {
      needed.insert_range(op->getOperands());
    }
  };
  for (Operation &op : llvm::reverse(body))
    op.walk<WalkOrder::PostOrder, ReverseIterator>(visit);
  return needed;
}

Broadcasts::Broadcasts(Block &body) : sources(body) {
  DenseSet<Value> needed = findNeeded(body);
  body.walk([&](mhlo::DynamicBroadcastInDimOp op) {
    if (needed.contains(op))
      checked.add(op, sources.getShape(op.getOperand()), sources.getShape(op),
                  op.getBroadcastDimensions());
  });
}

bool isCheckedByBroadcasts(Translator &translator, Operation *op) {
  Broadcasts &known = translator.getBroadcasts(op);
  return known.checked.coversConstraint(op, known.sources);
}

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

/// The extents that `from` was first chosen among, if all are at hand.
static std::optional<Extents> getOrigins(Translator &translator,
                                         const ExtentSources &sources,
                                         const Sources &from) {
  if (from.origins.empty())
    return Extents{toExtent(translator.builder, from.size)};
  Extents extents;
  for (unsigned id : from.origins) {
    auto [kind, value, position] = sources.getOrigin(id);
    if (kind == Origin::Kind::Symbolic)
      return std::nullopt;
    Tensor tensor = translator.get(value);
    if (kind == Origin::Kind::Dimension)
      extents.push_back(translator.getShape(tensor)[position]);
    else
      extents.push_back(tensor.getRank() == 0 ? toExtent(tensor)
                                              : unpack(tensor)[position]);
  }
  llvm::erase(extents, Extent(1));
  return extents;
}

/// Equal choices look equal if they are among their origins, but a choice among
/// many slows the shape analysis down. One among the dimensions of tensors
/// stays small, since the analysis has named each of those that is a choice
/// itself.
static bool prefersRivals(const Extents &rivals, const Sources &from) {
  constexpr size_t maxOrigins = 4;
  return from.origins.size() > maxOrigins &&
         llvm::all_of(rivals, [](const Extent &extent) {
           const auto *value = std::get_if<Value>(&extent);
           auto wide =
               value ? value->getDefiningOp<mhlo::ConvertOp>() : nullptr;
           return wide &&
                  wide.getOperand().getDefiningOp<mhlo::GetDimensionSizeOp>();
         });
}

Extents broadcastShapes(Translator &translator, Operation *op,
                        ArrayRef<Extents> shapes) {
  ExtentSources &sources = translator.getBroadcasts(op).sources;
  std::optional<SourceList> merged = sources.mergeShapes(op->getOperands());
  Extents result;
  for (auto [dim, rivals] : llvm::enumerate(align(shapes))) {
    std::optional<Extents> origins;
    if (merged && rivals.size() > 1 && !prefersRivals(rivals, (*merged)[dim]))
      origins = getOrigins(translator, sources, (*merged)[dim]);
    result.push_back(choose(translator.builder, origins.value_or(rivals)));
  }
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
