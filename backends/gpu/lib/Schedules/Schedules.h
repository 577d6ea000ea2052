// One schedule for each kind of fusion.

#ifndef DISC_GPU_LIB_SCHEDULES_SCHEDULES_H
#define DISC_GPU_LIB_SCHEDULES_SCHEDULES_H

#include "Kernel.h"

namespace mlir::disc_gpu {

void scheduleLoop(FusionCode &code);
void scheduleRow(FusionCode &code);
void scheduleColumn(FusionCode &code);
void scheduleScan(FusionCode &code);
void scheduleContraction(FusionCode &code);
void scheduleScatter(FusionCode &code);
void scheduleSort(FusionCode &code);

// These launch a variant. They give 1 for the sizes at which it does the work,
// and 0 for the others.

/// A loop fusion that transposes through tiles.
Expr launchTranspose(FusionCode &code);
/// The fusion's one reduction, in blocks.
Expr launchDeepReduction(FusionCode &code);

/// Launches kernels that run `body` for each index of the fusion's first
/// result.
void launchOverElements(FusionCode &code, StringRef suffix,
                        function_ref<void(Kernel &, ArrayRef<Expr>)> body);

} // namespace mlir::disc_gpu

#endif // DISC_GPU_LIB_SCHEDULES_SCHEDULES_H
