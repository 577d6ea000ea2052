// The schedule for a cumulative reduction, in linear time. The input is seen as
// [outer, depth, columns]. The first two kernels run only if the depth has
// several blocks.
//
//   for (outer, block, tile) in items:
//     totals[outer, block, tile] = fold(block)
//   for (outer, tile) in items:
//     totals = scan(init, totals)
//   for (outer, block, tile) in items:
//     store(epilogue(scan(the total before the block, or else init, block)))

#include "Schedules/Schedules.h"
#include "Schedules/TileFolder.h"

namespace mlir::disc::cpu {

static void launchTotals(FusionCode &code, const TiledGeometry &geometry) {
  Kernel kernel(code, "_totals");
  TileFolder folder(kernel, geometry);
  Shape space = {geometry.outer, geometry.tiles};
  kernel.forEachItem(space, [&](ArrayRef<Expr> item) {
    folder.select(item[0], item[1]);
    folder.setSumsToInits();
    folder.scan(0, geometry.blocks,
                std::bind_front(&TileFolder::readBlock, &folder),
                [&](const Expr &block, const Expr &column, ValueRange sums) {
                  kernel.storeTemporaries(sums, {item[0], block, column});
                });
  });
  kernel.launch(hlo::product(space) * min(geometry.blocks, 1),
                folder.getCycles(geometry.blocks));
}

void scheduleScan(FusionCode &code) {
  TiledGeometry geometry(code);
  if (geometry.blocks != 0) {
    launchBlocks(code, geometry);
    launchTotals(code, geometry);
  }

  Kernel kernel(code);
  TileFolder folder(kernel, geometry);
  auto store = [&](const Expr &depth, const Expr &column, ValueRange sums) {
    kernel.emitEpilogue(
        geometry.op, sums,
        geometry.getInputIndex(folder.getKeptIndex(column), depth));
  };
  Shape space = {geometry.outer, max(geometry.blocks, 1), geometry.tiles};
  kernel.forEachItem(space, [&](ArrayRef<Expr> item) {
    folder.select(item[0], item[2]);
    auto continueTotal = [&](const Expr &column) {
      folder.setSums(column, folder.readBlock(item[1] - 1, column));
    };
    kernel.ifLess(
        0, item[1], [&] { folder.forEachColumn(continueTotal); },
        [&] { folder.setSumsToInits(); });
    Expr begin = kernel.name(item[1] * geometry.blockDepth);
    folder.scan(begin,
                kernel.name(min(begin + geometry.blockDepth, geometry.depth)),
                std::bind_front(&TileFolder::readInput, &folder), store);
  });
  kernel.launch(hlo::product(space),
                2 * folder.getCycles(min(geometry.depth, geometry.blockDepth)));
}

} // namespace mlir::disc::cpu
