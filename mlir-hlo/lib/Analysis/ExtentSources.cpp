#include "mlir-hlo/Analysis/ExtentSources.h"

#include "mlir-hlo/Dialect/chlo/ChloOps.h"
#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::hlo {

using MaybeList = std::optional<SourceList>;

bool Sources::fits(const Sources &result) const {
  return (size == 1 || size == result.size) &&
         std::ranges::includes(result.origins, origins);
}

void Sources::merge(const Sources &other) {
  if (size != 1)
    return;
  if (other.size != 1)
    *this = other;
  else
    origins.insert(other.origins.begin(), other.origins.end());
}

void mergeSources(SourceList &result, const SourceList &shape,
                  ArrayRef<int64_t> dims) {
  for (auto [extent, dim] : llvm::zip_equal(shape, dims))
    result[dim].merge(extent);
}

Value getResultShapeOperand(Operation *op) {
  return isa<mhlo::DynamicBroadcastInDimOp, mhlo::DynamicIotaOp,
             mhlo::DynamicReshapeOp>(op)
             ? op->getOperands().back()
             : nullptr;
}

SmallVector<int64_t> getLastDims(size_t count, size_t rank) {
  return llvm::to_vector_of<int64_t>(llvm::seq(rank - count, rank));
}

//===----------------------------------------------------------------------===//
// Queries
//===----------------------------------------------------------------------===//

Sources ExtentSources::addOrigin(Origin origin) {
  origins.push_back(origin);
  return {.origins = {static_cast<unsigned>(origins.size() - 1)}};
}

static Operation *getIsolatedParent(Value value) {
  Operation *op = value.getParentRegion()->getParentOp();
  while (op && !op->hasTrait<OpTrait::IsIsolatedFromAbove>())
    op = op->getParentOp();
  return op;
}

/// What the type of `tensor` says comes before what was `found`.
SourceList ExtentSources::refine(Value tensor, const MaybeList &found) {
  auto type = cast<RankedTensorType>(tensor.getType());
  SourceList shape;
  for (int64_t dim : llvm::seq(type.getRank())) {
    if (!type.isDynamicDim(dim)) {
      shape.push_back({type.getDimSize(dim)});
    } else if (hasShape(type)) {
      Expr expr = hlo::getShape(type)[dim];
      auto [known, isNew] =
          symbolic.try_emplace({getIsolatedParent(tensor), expr});
      if (isNew)
        known->second = addOrigin({Origin::Kind::Symbolic, tensor, dim});
      shape.push_back(known->second);
    } else if (found && (*found)[dim].size != ShapedType::kDynamic) {
      shape.push_back((*found)[dim]);
    } else {
      shape.push_back(addOrigin({Origin::Kind::Dimension, tensor, dim}));
    }
  }
  return shape;
}

SourceList ExtentSources::getShape(Value tensor) {
  if (!shapes.contains(tensor))
    shapes[tensor] = refine(tensor, std::nullopt);
  return shapes[tensor];
}

/// An extent does not fit in a narrower integer.
static bool holdsExtents(Type type) {
  constexpr int64_t maxLength = 64;
  Type element = getElementTypeOrSelf(type);
  auto tensor = dyn_cast<RankedTensorType>(type);
  return isa<shape::ShapeType, shape::SizeType>(type) ||
         ((element.isIndex() || element.isInteger(32) ||
           element.isInteger(64)) &&
          (type == element || (tensor && tensor.getRank() <= 1 &&
                               (!tensor.hasStaticShape() ||
                                tensor.getNumElements() <= maxLength))));
}

MaybeList ExtentSources::getElements(Value value) {
  if (auto known = elements.find(value); known != elements.end())
    return known->second;
  auto tensor = dyn_cast<ShapedType>(value.getType());
  if (!holdsExtents(value.getType()) ||
      isa<shape::ShapeType>(value.getType()) ||
      (tensor && !tensor.hasStaticShape()))
    return std::nullopt;
  SourceList list;
  for (int64_t position : llvm::seq(tensor ? tensor.getNumElements() : 1))
    list.push_back(addOrigin({Origin::Kind::Element, value, position}));
  return elements[value] = list;
}

SourceList ExtentSources::mergeOperands(Operation *op) {
  SourceList merged(cast<ShapedType>(op->getResult(0).getType()).getRank());
  for (Value operand : op->getOperands())
    mergeSources(merged, getShape(operand),
                 chlo::getBroadcastDimensions(op, operand));
  return merged;
}

MaybeList ExtentSources::mergeShapes(ValueRange shapes) {
  SourceList merged;
  for (Value operand : shapes) {
    MaybeList shape = getElements(operand);
    if (!shape)
      return std::nullopt;
    if (shape->size() > merged.size())
      merged.insert(merged.begin(), shape->size() - merged.size(), Sources());
    mergeSources(merged, *shape, getLastDims(shape->size(), merged.size()));
  }
  return merged;
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

/// Gives a shape rule a symbol for each dynamic extent of an operand, to see
/// where those end up. It knows no more than the verifier, so it cannot fail.
class ExtentSources::Context : public mhlo::ShapeContext {
public:
  Context(Operation *op, ExtentSources &analysis)
      : ShapeContext(op), analysis(analysis) {}

  Shape getShape(Value operand) override {
    Shape shape(cast<ShapedType>(operand.getType()).getShape());
    for (auto [extent, from] : llvm::zip(shape, analysis.getShape(operand)))
      if (extent == ShapedType::kDynamic)
        extent = name(from);
    return shape;
  }

  Shape getElements(Value operand) override {
    int64_t count = cast<ShapedType>(operand.getType()).getNumElements();
    return llvm::map_to_vector<4>(
        analysis.getElements(operand).value_or(SourceList(count, unknown)),
        [&](const Sources &from) { return name(from); });
  }

  /// An extent that the op computes has the size `kDynamic`.
  SourceList getResultSources() const {
    return llvm::map_to_vector<4>(getResultShape(), [&](const Expr &extent) {
      if (std::optional<int64_t> size = extent.getConstant())
        return Sources{*size};
      auto found = named.find(extent);
      return found == named.end() ? unknown : found->second;
    });
  }

private:
  bool assume(const mhlo::Requirement &) override { return true; }
  /// Counts down, to stay clear of the symbols of the program.
  Expr name(const Sources &from) {
    Expr symbol =
        Expr::symbol(std::numeric_limits<unsigned>::max() - named.size());
    named[symbol] = from;
    return symbol;
  }

  const Sources unknown = {ShapedType::kDynamic};
  ExtentSources &analysis;
  std::map<Expr, Sources> named;
};

static bool isRanked(Value value) {
  return isa<RankedTensorType>(value.getType());
}

MaybeList ExtentSources::findShape(OpResult result) {
  Operation *op = result.getOwner();
  // A rule cannot read a shape whose type leaves out its length.
  if (Value shape = getResultShapeOperand(op)) {
    MaybeList list = getElements(shape);
    int64_t rank = cast<ShapedType>(result.getType()).getRank();
    return list && std::ssize(*list) == rank ? list : std::nullopt;
  }
  if (!llvm::all_of(op->getOperands(), isRanked))
    return std::nullopt;
  if (op->hasTrait<chlo::BroadcastingTrait>())
    return mergeOperands(op);
  if (isa<tensor::CastOp>(op) ||
      (op->hasTrait<OpTrait::SameOperandsAndResultShape>() &&
       op->getNumOperands() > 0))
    return getShape(op->getOperand(0));
  Context context(op, *this);
  if (!isa<mhlo::ShapeRuleOpInterface>(op) || mhlo::hasUnrankedTensors(op) ||
      failed(context.apply()))
    return std::nullopt;
  return context.getResultSources();
}

MaybeList ExtentSources::pick(MaybeList list, Value position) {
  Sources at = getElements(position).value_or(SourceList{{-1}}).front();
  if (!list || !at.origins.empty() || at.size < 0 ||
      at.size >= std::ssize(*list))
    return std::nullopt;
  return SourceList{(*list)[at.size]};
}

MaybeList ExtentSources::join(ValueRange parts) {
  SourceList list;
  for (Value part : parts) {
    MaybeList more = getElements(part);
    if (!more)
      return std::nullopt;
    list.append(*more);
  }
  return list;
}

static MaybeList getConstants(Value value) {
  Attribute constant;
  if (!matchPattern(value, m_Constant(&constant)))
    return std::nullopt;
  if (auto number = dyn_cast<IntegerAttr>(constant))
    return SourceList{{number.getValue().getSExtValue()}};
  std::optional<Shape> numbers = mhlo::getConstantElements(value);
  if (!numbers)
    return std::nullopt;
  return llvm::map_to_vector<4>(*numbers, [](const Expr &number) {
    return Sources{number.getConstant().value_or(0)};
  });
}

MaybeList ExtentSources::findElements(OpResult result) {
  Operation *op = result.getOwner();
  auto getShapeOfOperand = [&]() -> MaybeList {
    Value tensor = op->getOperand(0);
    return isRanked(tensor) ? MaybeList(getShape(tensor)) : std::nullopt;
  };
  return TypeSwitch<Operation *, MaybeList>(op)
      .Case([&](shape::ShapeOfOp) { return getShapeOfOperand(); })
      .Case([&](shape::BroadcastOp) { return mergeShapes(op->getOperands()); })
      .Case([&](mhlo::GetDimensionSizeOp size) {
        return SourceList{getShape(size.getOperand())[size.getDimension()]};
      })
      .Case<shape::DimOp, tensor::DimOp>(
          [&](auto) { return pick(getShapeOfOperand(), op->getOperand(1)); })
      .Case<shape::GetExtentOp, tensor::ExtractOp>([&](auto) {
        MaybeList list = getElements(op->getOperand(0));
        return op->getNumOperands() == 2 ? pick(list, op->getOperand(1)) : list;
      })
      .Case<arith::IndexCastOp, mhlo::ConcatenateOp, mhlo::ConvertOp,
            mhlo::ReshapeOp, shape::ConcatOp, shape::FromExtentsOp,
            shape::FromExtentTensorOp, shape::IndexToSizeOp,
            shape::SizeToIndexOp, shape::ToExtentTensorOp, tensor::CastOp,
            tensor::FromElementsOp>(
          [&](auto) { return join(op->getOperands()); })
      .Default([&](Operation *) { return getConstants(result); });
}

/// Whether `list` has a length that the type of `value` allows. It need not, in
/// a program that fails when it runs.
static bool suits(const MaybeList &list, Value value) {
  auto type = dyn_cast<ShapedType>(value.getType());
  return list && (!type || !type.hasStaticShape() ||
                  type.getNumElements() == std::ssize(*list));
}

void ExtentSources::visit(Operation *op) {
  for (OpResult result : op->getResults()) {
    Value yielded;
    if (auto assuming = dyn_cast<shape::AssumingOp>(op))
      yielded = assuming.getBody()->back().getOperand(result.getResultNumber());
    if (holdsExtents(result.getType()))
      if (MaybeList list =
              yielded ? getElements(yielded) : findElements(result);
          suits(list, result))
        elements[result] = *list;
    if (isRanked(result) && !hasShape(result.getType()))
      shapes[result] =
          refine(result, yielded ? getShape(yielded) : findShape(result));
  }
}

ExtentSources::ExtentSources(Block &block) {
  block.walk([&](Operation *op) { visit(op); });
}

ExtentSources::ExtentSources(Operation *root) {
  root->walk([&](Operation *op) { visit(op); });
}

//===----------------------------------------------------------------------===//
// Checks
//===----------------------------------------------------------------------===//

Block *getBlockAroundAssuming(Operation *op) {
  while (isa_and_nonnull<shape::AssumingOp>(op->getParentOp()))
    op = op->getParentOp();
  return op->getBlock();
}

void CheckedBroadcasts::add(Operation *op, const SourceList &shape,
                            const SourceList &result, ArrayRef<int64_t> dims) {
  for (auto [extent, dim] : llvm::zip_equal(shape, dims))
    checks.emplace(getBlockAroundAssuming(op), extent, result[dim]);
}

void CheckedBroadcasts::addConstraint(Operation *op, ExtentSources &sources) {
  MaybeList result = sources.mergeShapes(op->getOperands());
  for (Value operand : op->getOperands())
    if (MaybeList shape = sources.getElements(operand); shape && result)
      add(op, *shape, *result, getLastDims(shape->size(), result->size()));
}

bool CheckedBroadcasts::covers(Operation *op, const SourceList &shape,
                               const SourceList &result,
                               ArrayRef<int64_t> dims) const {
  return llvm::all_of(llvm::zip_equal(shape, dims), [&](auto pair) {
    auto [extent, dim] = pair;
    return extent.fits(result[dim]) ||
           checks.contains({getBlockAroundAssuming(op), extent, result[dim]});
  });
}

// That an extent fits the broadcast of the shapes proves nothing, unless one of
// them has that extent: the constraint is what makes the broadcast valid.
bool CheckedBroadcasts::coversConstraint(Operation *op,
                                         ExtentSources &sources) const {
  MaybeList result = sources.mergeShapes(op->getOperands());
  if (!result)
    return false;
  SmallVector<SourceList> rivals(result->size());
  for (Value operand : op->getOperands()) {
    SourceList shape = sources.getElements(operand).value_or(SourceList());
    for (auto [extent, dim] :
         llvm::zip_equal(shape, getLastDims(shape.size(), rivals.size())))
      rivals[dim].push_back(extent);
  }
  Block *block = getBlockAroundAssuming(op);
  for (auto [extents, whole] : llvm::zip_equal(rivals, *result)) {
    bool isGiven = llvm::is_contained(extents, whole);
    for (const Sources &extent : extents)
      if (!extent.fits(isGiven ? whole : Sources()) &&
          !checks.contains({block, extent, whole}))
        return false;
  }
  return true;
}

} // namespace mlir::hlo
