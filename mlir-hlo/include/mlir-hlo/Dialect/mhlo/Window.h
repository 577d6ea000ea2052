// The geometry of sliding windows, whichever way an op states it.

#ifndef MLIR_HLO_DIALECT_MHLO_WINDOW_H
#define MLIR_HLO_DIALECT_MHLO_WINDOW_H

#include "mlir-hlo/Dialect/mhlo/HloOps.h"

namespace mlir::mhlo {

/// How windows slide along one dimension of a tensor.
struct WindowDim {
  hlo::Expr size = 1, stride = 1;
  /// The padding. A negative amount removes elements.
  hlo::Expr low = 0, high = 0;
  /// The distance between the elements of the tensor, and of the window.
  hlo::Expr baseDilation = 1, windowDilation = 1;

  /// What `extent` becomes by dilation and padding. It may be negative.
  hlo::Expr getPaddedExtent(const hlo::Expr &extent) const;
  /// How many windows fit in that.
  hlo::Expr getCount(const hlo::Expr &extent) const;

  bool operator==(const WindowDim &) const = default;
};

using Window = SmallVector<WindowDim, 4>;

/// Whether `window` reads anything but the elements of a tensor, as they are.
bool hasPadding(const Window &window);

/// These have an entry for each dimension of the inputs.
Window getWindow(ReduceWindowOp op);
Window getWindow(SelectAndScatterOp op);
/// This has one for each spatial dimension. It needs symbolic shapes.
Window getWindow(ConvolutionOp op);

} // namespace mlir::mhlo

#endif // MLIR_HLO_DIALECT_MHLO_WINDOW_H
