#include "Shaping.h"
#include "mlir-hlo/Decompose/Passes.h"
#include "mlir-hlo/Dialect/mhlo/Einsum.h"
#include "mlir-hlo/Symbolic/Indexing.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_DECOMPOSESHORTHANDSPASS
#include "mlir-hlo/Decompose/Passes.h.inc"

using namespace mhlo;

//===----------------------------------------------------------------------===//
// Einsum
//===----------------------------------------------------------------------===//

namespace {
/// A tensor, with a label for each dimension.
struct Factor {
  std::optional<int64_t> find(Label label) const {
    const Label *found = llvm::find(labels, label);
    return found == labels.end() ? std::nullopt
                                 : std::optional(found - labels.begin());
  }
  int64_t getSize(int64_t dim) const { return x.getType().getDimSize(dim); }

  Tensor x;
  Labels labels;
};
} // namespace

static Factor sumAlong(const Factor &factor, ArrayRef<int64_t> dims) {
  Factor rest{sum(factor.x, dims), {}};
  for (int64_t dim : getOtherDims(factor.labels.size(), dims))
    rest.labels.push_back(factor.labels[dim]);
  return rest;
}

/// Leaves one dimension for each label.
static Factor takeDiagonals(Factor factor) {
  ImplicitLocOpBuilder &builder = factor.x.getBuilder();
  for (int64_t dim : llvm::reverse(llvm::seq(factor.x.getRank()))) {
    int64_t first = *factor.find(factor.labels[dim]);
    if (first == dim)
      continue;
    Extents extents = factor.x.getExtents();
    extents[dim] = extents[first];
    Tensor rows = iota(builder, extents, first, builder.getI64Type());
    Tensor onDiagonal =
        rows == iota(builder, extents, dim, builder.getI64Type());
    factor.x = select(onDiagonal, factor.x,
                      zeros(builder, extents, factor.x.getElementType()));
    factor = sumAlong(factor, dim);
  }
  return factor;
}

/// Sums along what neither `other` nor the result has. So goes an extent of 1
/// that `other` repeats.
static Factor dropUnshared(Factor factor, const Factor &other,
                           const Labels &result, Type element) {
  auto dims =
      llvm::filter_to_vector(llvm::seq(factor.x.getRank()), [&](int64_t dim) {
        std::optional<int64_t> shared = other.find(factor.labels[dim]);
        return shared ? factor.getSize(dim) == 1 && other.getSize(*shared) != 1
                      : !llvm::is_contained(result, factor.labels[dim]);
      });
  if (!dims.empty())
    factor.x = factor.x.convert(element);
  return sumAlong(factor, dims);
}

static Factor contract(const Factor &lhs, const Factor &rhs,
                       const Labels &result, Type element) {
  SmallVector<int64_t> lhsBatch, rhsBatch, lhsSummed, rhsSummed, sizes;
  for (int64_t dim : llvm::seq(lhs.x.getRank())) {
    if (std::optional<int64_t> shared = rhs.find(lhs.labels[dim])) {
      bool isKept = llvm::is_contained(result, lhs.labels[dim]);
      (isKept ? lhsBatch : lhsSummed).push_back(dim);
      (isKept ? rhsBatch : rhsSummed).push_back(*shared);
    }
  }
  Labels labels;
  auto append = [&](const Factor &factor, ArrayRef<int64_t> dims) {
    for (int64_t dim : dims) {
      labels.push_back(factor.labels[dim]);
      sizes.push_back(factor.getSize(dim));
    }
  };
  append(lhs, lhsBatch);
  append(lhs, getOtherDims(lhs.labels.size(), lhsBatch, lhsSummed));
  append(rhs, getOtherDims(rhs.labels.size(), rhsBatch, rhsSummed));
  auto dims = DotDimensionNumbersAttr::get(element.getContext(), lhsBatch,
                                           rhsBatch, lhsSummed, rhsSummed);
  return {lhs.x.create<DotGeneralOp>(RankedTensorType::get(sizes, element),
                                     lhs.x, rhs.x, dims),
          labels};
}

static Tensor einsum(Tensor first, Operation *op) {
  Equation equation = *Equation::parse(op);
  const Labels &result = equation.result;
  Type element = getElementTypeOrSelf(op->getResult(0));
  Factor factor = takeDiagonals({first, equation.operands[0]});
  if (op->getNumOperands() == 1) {
    factor = dropUnshared(factor, {first, {}}, result, element);
  } else {
    Factor rhs = takeDiagonals(
        {{first.getBuilder(), op->getOperand(1)}, equation.operands[1]});
    // The second round drops what the first left on one side only.
    for ([[maybe_unused]] int round : {0, 1}) {
      factor = dropUnshared(factor, rhs, result, element);
      rhs = dropUnshared(rhs, factor, result, element);
    }
    factor = contract(factor, rhs, result, element);
  }
  return transpose(factor.x, llvm::map_to_vector(result, [&](Label label) {
                     return *factor.find(label);
                   }));
}

//===----------------------------------------------------------------------===//
// Data movement
//===----------------------------------------------------------------------===//

static Tensor broadcast(Tensor x, ArrayRef<int64_t> sizes) {
  Extents extents(sizes);
  extents.append(x.getExtents());
  return x.broadcast(extents, llvm::to_vector(llvm::seq(std::ssize(sizes),
                                                        std::ssize(extents))));
}

static Tensor indexSelect(Tensor x, TorchIndexSelectOp op) {
  int64_t indexRank = op.getIndex().getType().getRank();
  int64_t dim = op.getDimAttr().getInt(),
          batch = op.getBatchDimsAttr().getInt();
  dim += dim < 0 ? x.getRank() : 0;
  batch += batch < 0 ? indexRank : 0;
  auto batchDims = llvm::to_vector(llvm::seq(batch));
  auto offsetDims = llvm::to_vector(llvm::seq(batch, dim));
  llvm::append_range(
      offsetDims, llvm::seq(dim + indexRank - batch, op.getType().getRank()));
  auto dims = GatherDimensionNumbersAttr::get(
      op.getContext(), offsetDims, dim, batchDims, batchDims, dim, indexRank);
  // A size of 0 also gives one element, and suits an empty operand.
  auto collapse = [&](auto sizes) {
    std::fill_n(sizes.begin(), batch, int64_t{0});
    sizes[dim] = int64_t{0};
    return sizes;
  };
  if (hasShape(x.getType()) && hasShape(op.getType()))
    return x.create<GatherOp>(op.getType(), x, op.getIndex(), dims,
                              collapse(llvm::to_vector(x.getType().getShape())),
                              false);
  Extents sizes = collapse(x.getExtents());
  return x.create<DynamicGatherOp>(op.getType(), x, op.getIndex(),
                                   createShapeTensor(x.getBuilder(), sizes),
                                   dims, false);
}

/// XLA lists the dimensions of a layout from minor to major.
static bool isRowMajor(Attribute layout) {
  auto order = dyn_cast_or_null<DenseIntElementsAttr>(layout);
  return !order || llvm::is_sorted(order, [](const APInt &a, const APInt &b) {
    return a.sgt(b);
  });
}

static std::optional<Tensor> compute(Tensor x, Operation *op) {
  return TypeSwitch<Operation *, std::optional<Tensor>>(op)
      .Case<EinsumOp, UnaryEinsumOp>([&](auto) { return einsum(x, op); })
      .Case(
          [&](BroadcastOp op) { return broadcast(x, op.getBroadcastSizes()); })
      .Case([&](TorchIndexSelectOp op) { return indexSelect(x, op); })
      .Case([&](BitcastOp op) {
        return reshape(x, Extents(op.getType().getShape()))
            .bitcast(op.getType().getElementType());
      })
      .Case([&](MulhiOp op) {
        return multiplyHigh(x, {x.getBuilder(), op.getRhs()});
      })
      .Default(std::nullopt);
}

/// The type of the tensor with no defined values that `op` gives, if it is
/// JAX's `lax.empty`.
static ShapedType matchAllocation(Operation *op) {
  auto call = dyn_cast<CustomCallOp>(op);
  if (!call || call.getCallTargetName() != "AllocateBuffer" ||
      op->getNumOperands() != 0 || op->getNumResults() != 1 ||
      !isSupportedTensor(op->getResult(0).getType()))
    return nullptr;
  auto type = cast<ShapedType>(op->getResult(0).getType());
  return type.hasStaticShape() ? type : nullptr;
}

static WalkResult decompose(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  if (isa<BitcastOp>(op) && !(isRowMajor(op->getAttr("source_layout")) &&
                              isRowMajor(op->getAttr("result_layout"))))
    return op->emitOpError("is supported only between row-major layouts");
  if (isa<AddDependencyOp, DomainOp>(op))
    IRRewriter(op).replaceOp(op, op->getOperand(0));
  else if (isa<AfterAllOp, CreateTokenOp>(op))
    replaceOp(op, zeros(builder, {Extent(0)}, builder.getI1Type()));
  else if (ShapedType type = matchAllocation(op))
    replaceOp(op,
              zeros(builder, Extents(type.getShape()), type.getElementType()));
  else if (isa<TraceOp>(op))
    op->erase();
  else if (op->getNumOperands() > 0)
    if (std::optional<Tensor> result =
            compute({builder, op->getOperand(0)}, op))
      replaceOp(op, *result);
  return WalkResult::advance();
}

namespace {
struct DecomposeShorthandsPass
    : impl::DecomposeShorthandsPassBase<DecomposeShorthandsPass> {
  void runOnOperation() override {
    if (getOperation().walk(decompose).wasInterrupted())
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
