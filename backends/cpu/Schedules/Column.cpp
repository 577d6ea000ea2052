// The schedule for any reduction. The input is seen as [outer, depth, columns],
// where `depth` is all reduced dimensions.
//
//   for (outer, block, tile) in items, if the depth has several blocks:
//     totals[outer, block, tile] = fold(block)
//   for (outer, tile) in items:
//     store(epilogue(combine(init, fold(totals, or else the input))))

#include "Schedules/Schedules.h"
#include "Schedules/TileFolder.h"

namespace mlir::disc::cpu {

void scheduleColumn(FusionCode &code) {
  TiledGeometry geometry(code);
  if (geometry.blocks != 0)
    launchBlocks(code, geometry);

  Kernel kernel(code);
  TileFolder folder(kernel, geometry);
  Shape space = {geometry.outer, geometry.tiles};
  kernel.forEachItem(space, [&](ArrayRef<Expr> item) {
    folder.select(item[0], item[1]);
    folder.setSumsToInits();
    kernel.ifLess(
        0, geometry.blocks,
        [&] {
          folder.fold(0, geometry.blocks,
                      std::bind_front(&TileFolder::readBlock, &folder));
        },
        [&] {
          folder.fold(0, geometry.depth,
                      std::bind_front(&TileFolder::readInput, &folder));
        });
    folder.forEachColumn([&](const Expr &column) {
      kernel.emitEpilogue(geometry.op, folder.getSums(column),
                          folder.getKeptIndex(column));
    });
  });
  kernel.launch(hlo::product(space),
                folder.getCycles(min(geometry.depth, geometry.blockDepth)));
}

} // namespace mlir::disc::cpu
