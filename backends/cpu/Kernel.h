// What the CPU schedules build kernels with.

#ifndef DISC_BACKENDS_CPU_KERNEL_H
#define DISC_BACKENDS_CPU_KERNEL_H

#include "Architecture.h"
#include "disc/Kernels/KernelBuilder.h"

namespace mlir::disc::cpu {

struct FusionCode : ScheduledFusion {
  const Architecture &architecture;

  /// The lanes of one vector register, for the types in this fusion.
  int64_t getLanes();
  /// A rough time for one register of elements to pass through the fusion.
  int64_t getCyclesPerVector();
};

/// One function in the making. Its arguments are the fusion's inputs, outputs
/// and temporaries, the scratch memory, the symbols, and the range of items.
class Kernel : public KernelBuilder {
public:
  explicit Kernel(FusionCode &code, StringRef suffix = "");

  /// Ends the function, and adds its launch to the fusion's.
  void launch(const Expr &items, const Expr &cyclesPerItem);

  //===--------------------------------------------------------------------===//
  // Memory
  //===--------------------------------------------------------------------===//

  /// Memory of the thread's own. A register's worth past its end may be
  /// accessed.
  Array allocateScratch(ArrayRef<Expr> shape, Type element);

  /// These ignore the mask, since masked accesses are slow on many CPUs.
  Value loadScratch(Array array, ArrayRef<Expr> index);
  void storeScratch(Value element, Array array, ArrayRef<Expr> index);
  /// Asks for `count` elements from `offset` on, which may lie past the end.
  void prefetch(Array array, const Expr &offset, int64_t count);

  //===--------------------------------------------------------------------===//
  // Control flow
  //===--------------------------------------------------------------------===//

  /// Loops over the items in the kernel's range, as indices in `space`.
  void forEachItem(ArrayRef<Expr> space,
                   function_ref<void(ArrayRef<Expr>)> body);

  /// Loops over the vectors of `lanes` columns that have the numbers from
  /// `begin` up to `end`. The body gets the column of each lane.
  Values forEachVector(int64_t lanes, const Expr &begin, const Expr &end,
                       ValueRange carried, CarryingBody body);

  /// Runs `body` under a mask, for the columns below `end` that are past the
  /// last whole vector, if there are any.
  Values forTail(int64_t lanes, const Expr &end, ValueRange carried,
                 CarryingBody body);

  /// Runs `body` for vector number `panel`, masked if it crosses `end`.
  void forPanel(const Expr &panel, int64_t lanes, const Expr &end, Body body);

  /// Whether it is harmless to run a body twice for a column.
  enum class MayRepeat : bool { No, Yes };

  /// Covers the columns from `begin`, a multiple of 64, up to `end`.
  void forEachColumn(const Expr &begin, const Expr &end, MayRepeat mayRepeat,
                     Body body);

  //===--------------------------------------------------------------------===//
  // Choosing by trial
  //===--------------------------------------------------------------------===//

  /// Whether a loop over `body` would neither gather nor divide.
  bool isRegular(Body body);

  /// How many leading dimensions of `shape` to loop over one by one. The others
  /// become one long row, as far as the accesses in `body` stay contiguous.
  size_t chooseOuterRank(ArrayRef<Expr> shape,
                         function_ref<void(ArrayRef<Expr>)> body);

  /// The lanes for the main loop over `body`. A vector of several registers
  /// interleaves independent work, which hides its latency.
  int64_t chooseWideLanes(Body body);

  FusionCode &code;

private:
  Value getAllLanes();

  Expr scratchBytes;
};

} // namespace mlir::disc::cpu

#endif // DISC_BACKENDS_CPU_KERNEL_H
