#include "Schedules/OffsetTables.h"

#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Emitter/Arithmetic.h"

namespace mlir::disc::cpu {

constexpr size_t kBatchDim = 0, kRowDim = 1, kDepthDim = 2;
constexpr int64_t kEntriesPerItem = 256;
constexpr int64_t kCyclesPerEntry = 16;

std::optional<OffsetTables> OffsetTables::reserve(FusionCode &code,
                                                  const TileShape &shape) {
  Value source = shape.dot->getOperand(0);
  while (source.getDefiningOp() && hlo::isView(source.getDefiningOp()))
    source = source.getDefiningOp()->getOperand(0);
  OffsetTables tables(shape, dyn_cast<BlockArgument>(source),
                      code.temporaries.size());
  if (!tables.stored || !tables.areUseful(code.getSymbols().size()))
    return std::nullopt;
  for (const Expr &extent : {shape.rows, shape.depth})
    code.temporaries.push_back(
        getExactType(extent, IntegerType::get(source.getContext(), 64)));
  return tables;
}

Expr OffsetTables::getOffset(Index index) const {
  for (Operation *view = shape.dot.getLhs().getDefiningOp(); view;
       view = view->getOperand(0).getDefiningOp())
    index = hlo::getViewedIndex(view, index);
  return hlo::getStorageOffset(stored.getType(), index);
}

Expr OffsetTables::getDistance(size_t dim, const Expr &position) const {
  Index index(3);
  index[dim] = position;
  return getOffset(index) - getOffset(Index(3));
}

bool OffsetTables::areUseful(unsigned freeSymbol) const {
  Index index;
  Expr sum = getOffset(Index(3));
  for (size_t dim : {kBatchDim, kRowDim, kDepthDim})
    sum += getDistance(dim, index.emplace_back(Expr::symbol(freeSymbol + dim)));
  const Expr &k = index[kDepthDim];
  return sum == getOffset(index) &&
         getDistance(kDepthDim, k) != k * getDistance(kDepthDim, 1);
}

void OffsetTables::launchTable(FusionCode &code, size_t dim) const {
  Kernel kernel(code, dim == kRowDim ? "_rows" : "_depth");
  Expr extent = dim == kRowDim ? shape.rows : shape.depth;
  Expr items = ceilDiv(extent, kEntriesPerItem);
  auto fill = [&](const Expr &position) {
    kernel.store(arith::IndexCastOp::create(
                     kernel.builder, kernel.builder.getI64Type(),
                     kernel.indices.emit(getDistance(dim, position))),
                 kernel.getTemporary(first + dim - kRowDim), position);
  };
  kernel.forEachItem(items, [&](ArrayRef<Expr> item) {
    Expr begin = item[0] * kEntriesPerItem;
    kernel.forEach(begin, min(begin + kEntriesPerItem, extent), fill);
  });
  kernel.launch(items, kEntriesPerItem * kCyclesPerEntry);
}

void OffsetTables::launch(FusionCode &code) const {
  launchTable(code, kRowDim);
  launchTable(code, kDepthDim);
}

Expr OffsetTables::lookUp(Kernel &kernel, size_t dim,
                          const Expr &position) const {
  Value entry =
      kernel.load(kernel.getTemporary(first + dim - kRowDim), position);
  return kernel.indices.bind(arith::IndexCastOp::create(
      kernel.builder, kernel.builder.getIndexType(), entry));
}

std::function<Value(const Expr &, const Expr &)>
OffsetTables::startTile(Kernel &kernel, const Expr &batch,
                        const Tile &tile) const {
  Expr origin = getOffset({batch, 0, 0});
  std::map<Expr, Expr> starts;
  for (int64_t number : llvm::seq(shape.tileRows)) {
    Expr row = tile.firstRow + number;
    starts[row] = kernel.indices.bind(kernel.indices.emit(
        origin + lookUp(kernel, kRowDim, min(row, shape.rows - 1))));
  }
  return [this, &kernel, starts](const Expr &row, const Expr &k) {
    Type element = getElementTypeOrSelf(stored);
    Array flat{
        kernel.getInput(stored).buffer,
        hlo::getTensorType(hlo::product(hlo::getStorageShape(stored.getType())),
                           element)};
    return hlo::emitConvert(
        kernel.builder,
        kernel.load(flat, starts.at(row) + lookUp(kernel, kDepthDim, k)),
        element, shape.sumType);
  };
}

} // namespace mlir::disc::cpu
