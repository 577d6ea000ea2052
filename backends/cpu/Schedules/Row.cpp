// The schedule for stitched row reductions.
//
//   for row in items:
//     store(sweeps(row))

#include "Schedules/RowSweeps.h"
#include "Schedules/Schedules.h"

namespace mlir::disc::cpu {

void scheduleRow(FusionCode &code) {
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
