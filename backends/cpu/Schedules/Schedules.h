// One schedule for each kind of fusion.

#ifndef DISC_BACKENDS_CPU_SCHEDULES_SCHEDULES_H
#define DISC_BACKENDS_CPU_SCHEDULES_SCHEDULES_H

#include "Kernel.h"

namespace mlir::disc::cpu {

void scheduleLoop(FusionCode &code);
void scheduleRow(FusionCode &code);
void scheduleColumn(FusionCode &code);
void scheduleScan(FusionCode &code);
void scheduleContraction(FusionCode &code);
void scheduleAttention(FusionCode &code);
void scheduleScatter(FusionCode &code);
void scheduleSort(FusionCode &code);

/// Schedules a loop fusion, if it is one that transposes.
bool scheduleTranspose(FusionCode &code);

/// Fills and launches the kernel of a loop fusion, if its columns follow a
/// short pattern.
bool launchInterleaved(Kernel &kernel);

struct TileShape;

/// Launches the variant of a contraction for few rows. Gives 1 for the sizes at
/// which that does the work, and 0 for the others.
Expr launchForFewRows(FusionCode &code, const TileShape &shape);

/// Fills and launches `kernel`, which runs `body` for each index in `shape`.
void launchOverElements(Kernel &kernel, ArrayRef<Expr> shape,
                        function_ref<void(ArrayRef<Expr>)> body);

} // namespace mlir::disc::cpu

#endif // DISC_BACKENDS_CPU_SCHEDULES_SCHEDULES_H
