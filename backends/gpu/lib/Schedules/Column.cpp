// The schedule for any reduction.
//
//   for (block, some lines) in items, if the depth has several blocks:
//     totals[block, line] = fold(block)
//   for some lines in items:
//     store(epilogue(combine(init, fold(totals, or else the input))))

#include "Schedules/Folder.h"
#include "Schedules/Schedules.h"

namespace mlir::disc_gpu {

static void launchResults(FusionCode &code, const LineGeometry &geometry,
                          Folder::From from, const Expr &depth) {
  Folder folder(code, "", geometry, from, depth);
  Kernel &kernel = folder.kernel;
  Expr end = kernel.name(depth);
  folder.launch(1, [&](const Expr &) {
    Values folded = folder.fold(0, end);
    folder.ifFirstPart([&](const Expr &line) {
      Values inits = geometry.emitInits(kernel);
      Values reduced = kernel.ifInside({{0, end}}, inits, [&] {
        return geometry.combine(kernel, inits, folded);
      });
      kernel.emitEpilogue(geometry.op, reduced,
                          hlo::delinearize(line, geometry.kept));
    });
  });
}

Expr launchDeepReduction(FusionCode &code) {
  LineGeometry geometry(code);
  code.when(geometry.isDeep, "_deep", [&] {
    launchBlocks(code, geometry);
    launchResults(code, geometry, Folder::From::Blocks, geometry.blocks);
  });
  return geometry.isDeep;
}

void scheduleColumn(FusionCode &code) {
  code.when(1 - launchDeepReduction(code), "", [&] {
    LineGeometry geometry(code);
    launchResults(code, geometry, Folder::From::Inputs, geometry.depth);
  });
}

} // namespace mlir::disc_gpu
