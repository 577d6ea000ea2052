// The schedule for stitched row reductions.
//
//   for row in items:
//     store(sweeps(row))

#include "Schedules/RowSweeps.h"
#include "Schedules/Schedules.h"
#include "Schedules/TileFolder.h"

namespace mlir::disc::cpu {

/// Fewer rows than this may leave threads idle.
constexpr int64_t kFewRows = 16;

/// Whether the fusion is one reduction of a few rows that may be long. The
/// column schedule does that better, since it cuts the rows into blocks.
static bool hasFewLongRows(FusionCode &code) {
  TiledGeometry geometry(code);
  return isLoneReduction(code) && geometry.blocks != 0 &&
         geometry.outer.getConstant().value_or(kFewRows) < kFewRows;
}

void scheduleRow(FusionCode &code) {
  if (hasFewLongRows(code))
    return scheduleColumn(code);
  Kernel kernel(code);
  RowSweeps sweeps(kernel, code.getResults());
  kernel.forEachItem(sweeps.getRows(), [&](ArrayRef<Expr> item) {
    sweeps.emit(item[0], [&](size_t number, const Expr &, ArrayRef<Expr> index,
                             Value element) {
      kernel.store(element, kernel.getOutput(number), index);
    });
  });
  kernel.launch(sweeps.getRows(), sweeps.getCycles());
}

} // namespace mlir::disc::cpu
