// Each lane takes a column:
//
//   for strip in depth:
//     for column in tile, by vectors:
//       sums[column] = combine(sums[column], fold(strip, column))
//
// Or there is one column, and lanes take neighbours in the depth:
//
//   for run in depth, by vectors:
//     sum = combine(sum, the lanes of run, neighbours first)

#include "Schedules/TileFolder.h"

#include "Schedules/Shuffles.h"

namespace mlir::disc::cpu {

constexpr int64_t kTileColumns = 1024;
constexpr int64_t kStripDepth = 8;
/// The least depth of a block, with many columns and with one.
constexpr int64_t kMinBlockDepth = 256, kMinBlockLength = 8192;
constexpr int64_t kMaxBlocks = 8192;

TiledGeometry::TiledGeometry(FusionCode &code)
    : ReductionGeometry(code), tiles(ceilDiv(columns, kTileColumns)),
      blockDepth(max(ceilDiv(depth, kMaxBlocks),
                     columns == 1 ? kMinBlockLength : kMinBlockDepth)),
      blocks(ceilDiv(depth, blockDepth)) {
  blocks *= hlo::isPositive(blocks - 1);
}

TileFolder::TileFolder(Kernel &kernel, const TiledGeometry &geometry)
    : kernel(kernel), geometry(geometry),
      combine(std::bind_front(&TiledGeometry::combine, &geometry,
                              std::ref(kernel))) {
  for (Type type : geometry.elementTypes)
    sums.push_back(kernel.allocateScratch({kTileColumns}, type));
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

Index TileFolder::getKeptIndex(const Expr &column) const {
  return geometry.getKeptIndex(outer, column);
}

Values TileFolder::readInput(const Expr &depth, const Expr &column) {
  return geometry.emitInputs(kernel, getKeptIndex(column), depth);
}

Values TileFolder::readBlock(const Expr &block, const Expr &column) {
  return kernel.loadTemporaries({outer, block, column});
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

void TileFolder::setSumsToInits() {
  Values inits = geometry.emitInits(kernel);
  forEachColumn([&](const Expr &column) { setSums(column, inits); });
}

Values TileFolder::splat(Values values) {
  for (Value &value : values)
    value = kernel.indices.splat(value);
  return values;
}

Expr TileFolder::getCycles(const Expr &depth) {
  int64_t lanes = kernel.code.getLanes();
  Expr vectors =
      geometry.columns == 1
          ? ceilDiv(depth, lanes)
          : depth * ceilDiv(min(geometry.columns, kTileColumns), lanes);
  return vectors * kernel.code.getCyclesPerVector();
}

//===----------------------------------------------------------------------===//
// Lanes across the columns
//===----------------------------------------------------------------------===//

void TileFolder::forEachStrip(const Expr &begin, const Expr &end, Source source,
                              Step step) {
  kernel.forEach(0, ceilDiv(end - begin, kStripDepth), [&](const Expr &strip) {
    Expr first = kernel.name(begin + strip * kStripDepth);
    Expr last = kernel.name(min(first + kStripDepth, end));
    forEachColumn([&](const Expr &column) {
      auto read = [&](const Expr &depth) {
        Values values = source(depth, column);
        return kernel.indices.isUniform(column) ? values : splat(values);
      };
      setSums(column, step(first, last, column, read, getSums(column)));
    });
  });
}

void TileFolder::fold(const Expr &begin, const Expr &end, Source source) {
  if (hasLanesInDepth(source))
    return foldByLanes(begin, end, source);
  forEachStrip(begin, end, source,
               [&](const Expr &first, const Expr &last, const Expr &,
                   ReductionGeometry::Source read, ValueRange before) {
                 return combine(before,
                                geometry.fold(kernel, first, last, read));
               });
}

void TileFolder::scan(const Expr &begin, const Expr &end, Source source,
                      Sink sink) {
  if (hasLanesInDepth(source))
    return scanByLanes(begin, end, source, sink);
  forEachStrip(begin, end, source,
               [&](const Expr &first, const Expr &last, const Expr &column,
                   ReductionGeometry::Source read, ValueRange before) {
                 return geometry.scan(kernel, first, last, before, read,
                                      [&](const Expr &depth, ValueRange now) {
                                        sink(depth, column, now);
                                      });
               });
}

//===----------------------------------------------------------------------===//
// Lanes along the depth
//===----------------------------------------------------------------------===//

bool TileFolder::hasLanesInDepth(Source source) {
  return geometry.columns == 1 &&
         !kernel.indices.getFacts().isAtMost(geometry.depth,
                                             kernel.code.getLanes() - 1) &&
         kernel.isRegular([&](const Expr &depth) { source(depth, 0); });
}

void TileFolder::foldByLanes(const Expr &begin, const Expr &end,
                             Source source) {
  int64_t lanes = kernel.code.getLanes();
  Values total = getSums(0);
  Expr next = begin;
  for (int64_t width : {8 * lanes, lanes}) {
    auto read = [&](const Expr &run) {
      return splat(source(next + run * width + kernel.indices.getLane(), 0));
    };
    auto add = [&](ValueRange before, const Values &vectors) {
      return combine(before, foldLanes(kernel.builder, vectors, combine));
    };
    Lanes vectors(kernel.indices, width);
    Expr runs = kernel.name(floorDiv(end - next, width));
    if (geometry.isCommutative)
      total = kernel.ifElse(
          kernel.indices.emitLess(0, runs), ValueRange(total).getTypes(),
          [&] { return add(total, geometry.fold(kernel, 0, runs, read)); },
          [&] { return total; });
    else
      total = kernel.forEach(0, runs, total,
                             [&](const Expr &run, ValueRange before) {
                               return add(before, read(run));
                             });
    next = kernel.name(next + runs * width);
  }
  setSums(0, kernel.forEach(next, end, total,
                            [&](const Expr &depth, ValueRange before) {
                              return combine(before, source(depth, 0));
                            }));
}

void TileFolder::scanByLanes(const Expr &begin, const Expr &end, Source source,
                             Sink sink) {
  int64_t lanes = kernel.code.getLanes();
  Values total = getSums(0);
  Expr next = begin;
  for (int64_t width : {4 * lanes, lanes, int64_t{1}}) {
    Expr runs = kernel.name(floorDiv(end - next, width));
    auto scanRun = [&](const Expr &offset, ValueRange before) {
      Values run = source(next + offset, 0);
      if (width > 1)
        run = scanLanes(kernel.builder, splat(run), combine);
      sink(next + offset, 0, combine(before, run));
      return combine(before,
                     width > 1 ? getLastLane(kernel.builder, run) : run);
    };
    total = kernel.forEachVector(width, 0, runs, total, scanRun);
    next = kernel.name(next + runs * width);
  }
  setSums(0, total);
}

//===----------------------------------------------------------------------===//
// Blocks
//===----------------------------------------------------------------------===//

void launchBlocks(FusionCode &code, const TiledGeometry &geometry) {
  for (Type type : geometry.elementTypes)
    code.temporaries.push_back(getExactType(
        {geometry.outer, geometry.blocks, geometry.columns}, type));
  Kernel kernel(code, "_blocks");
  TileFolder folder(kernel, geometry);
  Shape space = {geometry.outer, geometry.blocks, geometry.tiles};
  kernel.forEachItem(space, [&](ArrayRef<Expr> item) {
    folder.select(item[0], item[2]);
    Expr begin = kernel.name(item[1] * geometry.blockDepth);
    folder.forEachColumn([&](const Expr &column) {
      folder.setSums(column, folder.readInput(begin, column));
    });
    folder.fold(begin + 1,
                kernel.name(min(begin + geometry.blockDepth, geometry.depth)),
                std::bind_front(&TileFolder::readInput, &folder));
    folder.forEachColumn([&](const Expr &column) {
      kernel.storeTemporaries(folder.getSums(column),
                              {item[0], item[1], column});
    });
  });
  kernel.launch(hlo::product(space), folder.getCycles(geometry.blockDepth));
}

} // namespace mlir::disc::cpu
