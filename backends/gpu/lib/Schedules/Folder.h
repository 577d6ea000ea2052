// What the column and scan schedules share. A line is the elements that differ
// only in their depth. Neighbouring threads take neighbouring lines, and the
// depth of each line is cut into parts.

#ifndef DISC_GPU_LIB_SCHEDULES_FOLDER_H
#define DISC_GPU_LIB_SCHEDULES_FOLDER_H

#include "Kernel.h"
#include "disc/Kernels/Geometry.h"

namespace mlir::disc_gpu {

struct LineGeometry : ReductionGeometry {
  explicit LineGeometry(FusionCode &code);

  Expr lines = outer * columns;
  Expr maxParts;
  /// A deep line is cut into blocks. That gives the device work, and keeps a
  /// long sum accurate.
  Expr blockDepth, blocks;
  /// 1 where there are several blocks, else 0.
  Expr isDeep;
};

/// One kernel, in which a workgroup takes one block of some lines.
class Folder {
public:
  /// The fusion's inputs, or the temporaries that `launchBlocks` fills.
  enum class From : bool { Inputs, Blocks };
  /// Takes a line, and a position in its depth.
  using Sink = function_ref<void(const Expr &, const Expr &, ValueRange)>;

  /// A block is at most `depth` deep.
  Folder(FusionCode &code, StringRef suffix, const LineGeometry &geometry,
         From from, const Expr &depth);

  /// Ends the kernel, which runs `body` for each of `blocks`.
  void launch(const Expr &blocks, Kernel::Body body);

  /// Gives the first part's thread the fold of a range, unless that is empty.
  Values fold(const Expr &begin, const Expr &end);
  /// Runs `body` for each line, in the thread of its first part.
  void ifFirstPart(Kernel::Body body);

  /// Hands `sink` the fold of `carry(line)` and each prefix of a range.
  void scan(const Expr &begin, const Expr &end,
            function_ref<Values(const Expr &)> carry, Sink sink);

  Kernel kernel;

private:
  enum class Towards : bool { First, Last };

  Values read(const Expr &ownLine, const Expr &position);
  Values ifInUse(const Expr &used, ValueRange otherwise,
                 function_ref<Values(const Expr &)> body);
  Values combineParts(Values partials, const Expr &used, Towards end);

  const LineGeometry &geometry;
  From from;
  SmallVector<Array> exchanges;
  /// A workgroup takes `width` lines, in `parts` each.
  Expr parts, width, groups;
  /// This thread's.
  Expr part, line;
};

/// Folds each block into a new temporary for each input, which is [blocks,
/// lines].
void launchBlocks(FusionCode &code, const LineGeometry &geometry);

} // namespace mlir::disc_gpu

#endif // DISC_GPU_LIB_SCHEDULES_FOLDER_H
