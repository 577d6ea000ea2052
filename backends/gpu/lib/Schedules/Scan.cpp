// The schedule for a cumulative reduction, in linear time. The first two
// kernels run only if the depth has several blocks.
//
//   for (block, some lines) in items:
//     totals[block, line] = fold(block)
//   for some lines in items:
//     totals = scan(init, totals)
//   for (block, some lines) in items:
//     store(epilogue(scan(the total before the block, or else init, block)))

#include "Schedules/Folder.h"
#include "Schedules/Schedules.h"

namespace mlir::disc_gpu {

/// It works in place: a barrier lies between a thread's reading of another
/// part and any writing.
static void launchTotals(FusionCode &code, const LineGeometry &geometry) {
  Folder folder(code, "_totals", geometry, Folder::From::Blocks,
                geometry.blocks);
  Kernel &kernel = folder.kernel;
  folder.launch(1, [&](const Expr &) {
    folder.scan(
        0, kernel.name(geometry.blocks),
        [&](const Expr &) { return geometry.emitInits(kernel); },
        [&](const Expr &line, const Expr &block, ValueRange sums) {
          kernel.storeTemporaries(sums, {block, line});
        });
  });
}

void scheduleScan(FusionCode &code) {
  LineGeometry geometry(code);
  code.when(geometry.isDeep, "", [&] {
    launchBlocks(code, geometry);
    launchTotals(code, geometry);
  });

  Folder folder(code, "", geometry, Folder::From::Inputs,
                min(geometry.depth, geometry.blockDepth));
  Kernel &kernel = folder.kernel;
  auto store = [&](const Expr &line, const Expr &depth, ValueRange sums) {
    kernel.emitEpilogue(
        geometry.op, sums,
        geometry.getInputIndex(hlo::delinearize(line, geometry.kept), depth));
  };
  Expr blockDepth = kernel.name(geometry.blockDepth);
  folder.launch(geometry.blocks, [&](const Expr &block) {
    auto getCarry = [&](const Expr &line) {
      return kernel.ifInside(
          {{0, geometry.isDeep == 0 ? 0 : block}}, geometry.emitInits(kernel),
          [&] { return kernel.loadTemporaries({block - 1, line}); });
    };
    Expr begin = kernel.name(block * blockDepth);
    folder.scan(begin, kernel.name(min(begin + blockDepth, geometry.depth)),
                getCarry, store);
  });
}

} // namespace mlir::disc_gpu
