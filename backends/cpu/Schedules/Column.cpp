// The schedule for any reduction. Each lane folds one result in order, so the
// reducer needs neither an identity nor commutativity. The input is seen as
// [outer, depth, columns], where `depth` is all reduced dimensions.
//
//   for (outer, tile) in items:
//     sums[tile] = init
//     for strip in depth:
//       for column in tile, by vectors:
//         sums[column] = combine(sums[column], fold(strip, column))
//     store(epilogue(sums))
//
// A deep reduction is first cut into blocks, which another kernel folds in the
// same way. That gives threads work, and keeps a long sum accurate.

#include "Schedules/Schedules.h"

namespace mlir::disc::cpu {

constexpr int64_t kTileColumns = 1024;
constexpr int64_t kStripDepth = 8;
constexpr int64_t kMinBlockDepth = 256;
constexpr int64_t kMaxBlocks = 8192;

namespace {

struct Geometry {
  explicit Geometry(mhlo::ReduceOp reduce);

  Shape input;
  SmallVector<int64_t> reducedDims;
  SmallVector<int64_t> keptDims;
  /// The result's dimensions that count as `outer`.
  size_t outerRank;
  Expr outer, depth, columns, tiles;
  Expr blockDepth, blocks;
};

/// What the two kernels share: the sums of one tile, and how to fold into them.
class TileFolder {
public:
  /// Gives the elements at a depth and a column.
  using Source = function_ref<Values(const Expr &, const Expr &)>;

  TileFolder(Kernel &kernel, const Geometry &geometry);

  void select(const Expr &outerIndex, const Expr &tile);
  void forEachColumn(Kernel::Body body);
  Values readInput(const Expr &depth, const Expr &column);
  Values getSums(const Expr &column);
  void setSums(const Expr &column, ValueRange values);
  void fold(const Expr &begin, const Expr &end, Source source);
  void foldInput(const Expr &begin, const Expr &end);
  Index getResultIndex(const Expr &column) const;
  Expr getCyclesPerLevel();

private:
  Kernel &kernel;
  const Geometry &geometry;
  mhlo::ReduceOp reduce;
  SmallVector<Array> sums;
  Expr outer;
  Expr firstColumn;
};

} // namespace

Geometry::Geometry(mhlo::ReduceOp reduce)
    : input(hlo::getShape(reduce.getInputs()[0])),
      reducedDims(reduce.getDimensions()),
      keptDims(hlo::getOtherDims(input.size(), reducedDims)),
      outerRank(keptDims.size()) {
  llvm::sort(reducedDims);
  Shape result = hlo::select(input, keptDims);
  while (outerRank > 0 && columns.getConstant().value_or(2) <= 1 &&
         (reducedDims.empty() || keptDims[outerRank - 1] > reducedDims.back()))
    columns = result[--outerRank];
  outer = hlo::product(ArrayRef(result).take_front(outerRank));
  columns = hlo::product(ArrayRef(result).drop_front(outerRank));
  tiles = ceilDiv(columns, kTileColumns);
  depth = hlo::product(hlo::select(input, reducedDims));
  blockDepth = max(ceilDiv(depth, kMaxBlocks), kMinBlockDepth);
  blocks = ceilDiv(depth, blockDepth);
}

TileFolder::TileFolder(Kernel &kernel, const Geometry &geometry)
    : kernel(kernel), geometry(geometry),
      reduce(kernel.code.getHero<mhlo::ReduceOp>()) {
  for (Value result : reduce.getResults())
    sums.push_back(
        kernel.allocateScratch({kTileColumns}, getElementTypeOrSelf(result)));
}

void TileFolder::select(const Expr &outerIndex, const Expr &tile) {
  outer = outerIndex;
  firstColumn = tile * kTileColumns;
}

void TileFolder::forEachColumn(Kernel::Body body) {
  kernel.forEachColumn(firstColumn,
                       min(firstColumn + kTileColumns, geometry.columns),
                       Kernel::MayRepeat::No, body);
}

Index TileFolder::getResultIndex(const Expr &column) const {
  return hlo::splitIndex(outer, column,
                         hlo::select(geometry.input, geometry.keptDims),
                         geometry.outerRank);
}

Values TileFolder::readInput(const Expr &depth, const Expr &column) {
  Index index(geometry.input.size());
  for (auto [dim, coordinate] :
       llvm::zip(geometry.keptDims, getResultIndex(column)))
    index[dim] = coordinate;
  for (auto [dim, coordinate] :
       llvm::zip(geometry.reducedDims,
                 hlo::delinearize(
                     depth, hlo::select(geometry.input, geometry.reducedDims))))
    index[dim] = coordinate;
  return llvm::map_to_vector(reduce.getInputs(), [&](Value input) {
    return kernel.elements.emit(input, index);
  });
}

Values TileFolder::getSums(const Expr &column) {
  return llvm::map_to_vector(sums, [&](Array array) {
    return kernel.loadScratch(array, column - firstColumn);
  });
}

void TileFolder::setSums(const Expr &column, ValueRange values) {
  for (auto [value, array] : llvm::zip(values, sums))
    kernel.storeScratch(value, array, column - firstColumn);
}

void TileFolder::fold(const Expr &begin, const Expr &end, Source source) {
  auto combine = [&](ValueRange lhs, ValueRange rhs) {
    return kernel.elements.combine(reduce.getBody(), lhs, rhs);
  };
  kernel.forEach(0, ceilDiv(end - begin, kStripDepth), [&](const Expr &strip) {
    Expr first = kernel.name(begin + strip * kStripDepth);
    Expr last = kernel.name(min(first + kStripDepth, end));
    forEachColumn([&](const Expr &column) {
      Values start = source(first, column);
      if (!kernel.indices.isUniform(column))
        for (Value &value : start)
          value = kernel.indices.splat(value);
      Values folded = kernel.forEach(
          first + 1, last, start, [&](const Expr &depth, ValueRange partial) {
            return combine(partial, source(depth, column));
          });
      setSums(column, combine(getSums(column), folded));
    });
  });
}

void TileFolder::foldInput(const Expr &begin, const Expr &end) {
  fold(begin, end, std::bind_front(&TileFolder::readInput, this));
}

Expr TileFolder::getCyclesPerLevel() {
  return ceilDiv(min(geometry.columns, kTileColumns), kernel.code.getLanes()) *
         kernel.code.getCyclesPerVector();
}

/// Folds each block into the temporaries, which are [outer, blocks, columns].
static void launchBlocks(FusionCode &code, const Geometry &geometry,
                         const Expr &blocks) {
  Kernel kernel(code, "_blocks");
  TileFolder folder(kernel, geometry);
  Shape space = {geometry.outer, blocks, geometry.tiles};
  kernel.forEachItem(space, [&](ArrayRef<Expr> item) {
    folder.select(item[0], item[2]);
    Expr begin = kernel.name(item[1] * geometry.blockDepth);
    folder.forEachColumn([&](const Expr &column) {
      folder.setSums(column, folder.readInput(begin, column));
    });
    folder.foldInput(begin + 1, kernel.name(min(begin + geometry.blockDepth,
                                                geometry.depth)));
    folder.forEachColumn([&](const Expr &column) {
      for (auto [number, sum] : llvm::enumerate(folder.getSums(column)))
        kernel.store(sum, kernel.getTemporary(number),
                     {item[0], item[1], column});
    });
  });
  kernel.launch(hlo::product(space),
                geometry.blockDepth * folder.getCyclesPerLevel());
}

/// Folds the blocks if there are any, and else the input.
static void launchResults(FusionCode &code, const Geometry &geometry,
                          const Expr &blocks) {
  auto reduce = code.getHero<mhlo::ReduceOp>();
  Kernel kernel(code);
  TileFolder folder(kernel, geometry);
  Shape space = {geometry.outer, geometry.tiles};
  kernel.forEachItem(space, [&](ArrayRef<Expr> item) {
    folder.select(item[0], item[1]);
    Values inits = llvm::map_to_vector(reduce.getInitValues(), [&](Value init) {
      return kernel.elements.emit(init, {});
    });
    folder.forEachColumn(
        [&](const Expr &column) { folder.setSums(column, inits); });

    auto readBlock = [&](const Expr &block, const Expr &column) {
      return llvm::map_to_vector(llvm::seq(inits.size()), [&](size_t number) {
        return kernel.load(kernel.getTemporary(number),
                           {item[0], block, column});
      });
    };
    kernel.ifLess(
        0, blocks, [&] { folder.fold(0, blocks, readBlock); },
        [&] { folder.foldInput(0, geometry.depth); });

    folder.forEachColumn([&](const Expr &column) {
      for (auto [result, sum] :
           llvm::zip(reduce.getResults(), folder.getSums(column)))
        kernel.elements.define(result, [sum](ArrayRef<Expr>) { return sum; });
      kernel.emitResults(folder.getResultIndex(column),
                         hlo::getShape(reduce.getResult(0)));
    });
  });
  kernel.launch(hlo::product(space), min(geometry.depth, kMinBlockDepth) *
                                         folder.getCyclesPerLevel());
}

void scheduleColumn(FusionCode &code) {
  auto reduce = code.getHero<mhlo::ReduceOp>();
  Geometry geometry(reduce);
  Expr blocks = geometry.blocks * hlo::isPositive(geometry.blocks - 1);
  if (blocks != 0) {
    for (Value result : reduce.getResults())
      code.temporaries.push_back(
          getExactType({geometry.outer, blocks, geometry.columns},
                       getElementTypeOrSelf(result)));
    launchBlocks(code, geometry, blocks);
  }
  launchResults(code, geometry, blocks);
}

} // namespace mlir::disc::cpu
