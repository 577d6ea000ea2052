// The variants of a fusion's kernels, and the sizes that each of them serves.

#ifndef DISC_GPU_LIB_FUSIONCODE_H
#define DISC_GPU_LIB_FUSIONCODE_H

#include "disc/Gpu/Capabilities.h"
#include "disc/Kernels/ScheduledFusion.h"

namespace mlir::disc_gpu {

using namespace disc;

/// The threads in every workgroup.
constexpr int64_t kThreads = 256;

/// 1 where `lhs < rhs`, else 0.
inline Expr isLess(const Expr &lhs, const Expr &rhs) {
  return hlo::isPositive(rhs - lhs);
}

/// Whether `extent` is a multiple of `factor` at all sizes.
inline bool isMultiple(const Expr &extent, int64_t factor) {
  return extent.splitMultiples(factor).second == 0;
}

/// The most lanes, up to `lanes`, of which `extent` is a multiple.
inline int64_t fitLanes(int64_t lanes, const Expr &extent) {
  return isMultiple(extent, lanes) ? lanes : fitLanes(lanes / 2, extent);
}

class FusionCode : public ScheduledFusion {
public:
  FusionCode(ScheduledFusion fusion, const Capabilities &device)
      : ScheduledFusion(std::move(fusion)), device(device),
        symbols(getSymbols()) {}

  /// The lanes that fill one access to the tensors with `count` elements.
  int64_t getLanes(const Expr &count);

  /// What `schedule` launches runs only at the sizes where `condition` is 1,
  /// and not 0. Unless that is all sizes, its kernels' names get `suffix`.
  void when(const Expr &condition, StringRef suffix,
            function_ref<void()> schedule);

  /// Calls `schedule` for a copy of the fusion in which `extent` is a multiple
  /// of `lanes`, if a symbol can make it one, and then for the other sizes.
  /// `schedule` must take all shapes anew from the fusion.
  void forEachAlignment(const Expr &extent, int64_t lanes,
                        function_ref<void()> schedule);

  /// Launches `kernel` at the sizes of the current variant.
  void addLaunch(StringAttr kernel, const Expr &workgroups,
                 std::optional<Expr> rounds);
  /// 1 at those sizes, else 0.
  const Expr &isChosen() const { return chosen; }

  const Capabilities &device;

private:
  /// `expr`, in terms of the original fusion's symbols.
  Expr toOriginal(const Expr &expr) const;

  SmallVector<Expr> symbols;
  Expr chosen = 1;
};

} // namespace mlir::disc_gpu

#endif // DISC_GPU_LIB_FUSIONCODE_H
