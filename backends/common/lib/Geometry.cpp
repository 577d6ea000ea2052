#include "disc/Kernels/Geometry.h"

#include "mlir-hlo/Analysis/OpKinds.h"

namespace mlir::disc {

ReductionGeometry::ReductionGeometry(ScheduledFusion &fusion)
    : op(&*llvm::find_if(
          fusion.getBody(),
          llvm::IsaPred<mhlo::ReduceOp, mhlo::CumulativeReduceOp>)),
      input(hlo::getShape(op->getOperand(0))) {
  for (Type type : op->getResultTypes())
    elementTypes.push_back(getElementTypeOrSelf(type));
  if (auto reduce = dyn_cast<mhlo::ReduceOp>(op)) {
    reducedDims.assign(reduce.getDimensions());
    llvm::sort(reducedDims);
    isCommutative = static_cast<bool>(hlo::getReducerIdentity(reduce));
  } else {
    auto scan = cast<mhlo::CumulativeReduceOp>(op);
    reducedDims = {scan.getDimensionAttr().getInt()};
    isReversed = scan.getReverse();
  }

  keptDims = hlo::getOtherDims(input.size(), reducedDims);
  kept = hlo::select(input, keptDims);
  outerRank = keptDims.size();
  while (outerRank > 0 && columns.getConstant().value_or(2) <= 1 &&
         (reducedDims.empty() || keptDims[outerRank - 1] > reducedDims.back()))
    columns = kept[--outerRank];
  outer = hlo::product(ArrayRef(kept).take_front(outerRank));
  columns = hlo::product(ArrayRef(kept).drop_front(outerRank));
  depth = hlo::product(hlo::select(input, reducedDims));
}

Index ReductionGeometry::getKeptIndex(const Expr &outer,
                                      const Expr &column) const {
  return hlo::splitIndex(outer, column, kept, outerRank);
}

Index ReductionGeometry::getInputIndex(ArrayRef<Expr> keptIndex,
                                       const Expr &position) const {
  Index index(input.size());
  for (auto [dim, coordinate] : llvm::zip(keptDims, keptIndex))
    index[dim] = coordinate;
  Index reduced = hlo::delinearize(isReversed ? depth - 1 - position : position,
                                   hlo::select(input, reducedDims));
  for (auto [dim, coordinate] : llvm::zip(reducedDims, reduced))
    index[dim] = coordinate;
  return index;
}

Values ReductionGeometry::emitInputs(KernelBuilder &kernel,
                                     ArrayRef<Expr> keptIndex,
                                     const Expr &position) const {
  Index index = getInputIndex(keptIndex, position);
  return llvm::map_to_vector(
      op->getOperands().take_front(elementTypes.size()),
      [&](Value tensor) { return kernel.elements.emit(tensor, index); });
}

Values ReductionGeometry::emitInits(KernelBuilder &kernel) const {
  return llvm::map_to_vector(
      op->getOperands().drop_front(elementTypes.size()),
      [&](Value init) { return kernel.elements.emit(init, {}); });
}

Values ReductionGeometry::combine(KernelBuilder &kernel, ValueRange lhs,
                                  ValueRange rhs) const {
  return kernel.elements.combine(op->getRegion(0), lhs, rhs);
}

Values ReductionGeometry::fold(KernelBuilder &kernel, const Expr &begin,
                               const Expr &end, Source source,
                               const Expr &step) const {
  auto foldNext = [&](const Expr &position, ValueRange partial) {
    return combine(kernel, partial, source(position));
  };
  return kernel.forEach(begin + step, end, source(begin), foldNext, step);
}

Values ReductionGeometry::scan(KernelBuilder &kernel, const Expr &begin,
                               const Expr &end, ValueRange carry, Source source,
                               Sink sink) const {
  auto pass = [&](const Expr &position, Values partial) {
    sink(position, combine(kernel, carry, partial));
    return partial;
  };
  auto scanNext = [&](const Expr &position, ValueRange partial) {
    return pass(position, combine(kernel, partial, source(position)));
  };
  Values first = pass(begin, source(begin));
  return combine(kernel, carry,
                 kernel.forEach(begin + 1, end, first, scanNext));
}

bool isLoneReduction(ScheduledFusion &fusion) {
  auto reduce = fusion.getHero<mhlo::ReduceOp>();
  return llvm::hasSingleElement(fusion.getBody().getOps<mhlo::ReduceOp>()) &&
         llvm::all_of(fusion.getResults(), [&](Value result) {
           return hlo::getElementCount(result) ==
                  hlo::getElementCount(reduce.getResult(0));
         });
}

TransposedRead findTransposedRead(Value tensor) {
  SetVector<Value> sources;
  sources.insert(tensor);
  for (size_t next = 0; next < sources.size(); ++next) {
    Operation *op = sources[next].getDefiningOp();
    if (auto transpose = dyn_cast_or_null<mhlo::TransposeOp>(op);
        transpose && hlo::movesLastDimension(transpose)) {
      ArrayRef<int64_t> order = transpose.getPermutation();
      return {transpose,
              static_cast<size_t>(llvm::max_element(order) - order.begin())};
    }
    if (op && (mhlo::isElementwise(op) || isa<mhlo::CopyOp>(op)))
      sources.insert_range(op->getOperands());
  }
  return {};
}

} // namespace mlir::disc
