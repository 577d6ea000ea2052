// What the column and scan schedules share: the running results of one tile of
// columns, and how to go down the depth with them. The order of the elements is
// kept, so a reducer needs neither an identity nor commutativity.

#ifndef DISC_BACKENDS_CPU_SCHEDULES_TILEFOLDER_H
#define DISC_BACKENDS_CPU_SCHEDULES_TILEFOLDER_H

#include "Kernel.h"
#include "disc/Kernels/Geometry.h"

namespace mlir::disc::cpu {

struct TiledGeometry : ReductionGeometry {
  explicit TiledGeometry(FusionCode &code);

  Expr tiles;
  /// A deep fold is cut into blocks. That gives threads work, and keeps a long
  /// sum accurate. There are 0 blocks where one would do.
  Expr blockDepth, blocks;
};

class TileFolder {
public:
  /// These take a depth and a column.
  using Source = function_ref<Values(const Expr &, const Expr &)>;
  using Sink = function_ref<void(const Expr &, const Expr &, ValueRange)>;

  TileFolder(Kernel &kernel, const TiledGeometry &geometry);

  void select(const Expr &outerIndex, const Expr &tile);
  void forEachColumn(Kernel::Body body);
  Index getKeptIndex(const Expr &column) const;

  /// Sources.
  Values readInput(const Expr &depth, const Expr &column);
  Values readBlock(const Expr &block, const Expr &column);

  Values getSums(const Expr &column);
  void setSums(const Expr &column, ValueRange values);
  void setSumsToInits();

  /// Combines the sums with a range of the depth.
  void fold(const Expr &begin, const Expr &end, Source source);
  /// The same, and hands the sums at each depth to `sink`.
  void scan(const Expr &begin, const Expr &end, Source source, Sink sink);

  /// A rough time to go down this far.
  Expr getCycles(const Expr &depth);

private:
  /// Takes a range of the depth, a source for it, and the sums before it. Gives
  /// the sums after it.
  using Step = function_ref<Values(const Expr &, const Expr &, const Expr &,
                                   ReductionGeometry::Source, ValueRange)>;
  void forEachStrip(const Expr &begin, const Expr &end, Source source,
                    Step step);
  bool hasLanesInDepth(Source source);
  void foldByLanes(const Expr &begin, const Expr &end, Source source);
  void scanByLanes(const Expr &begin, const Expr &end, Source source,
                   Sink sink);
  Values splat(Values values);

  Kernel &kernel;
  const TiledGeometry &geometry;
  std::function<Values(ValueRange, ValueRange)> combine;
  SmallVector<Array> sums;
  Expr outer;
  Expr firstColumn;
};

/// Folds each block into a new temporary for each input, which is [outer,
/// blocks, columns].
void launchBlocks(FusionCode &code, const TiledGeometry &geometry);

} // namespace mlir::disc::cpu

#endif // DISC_BACKENDS_CPU_SCHEDULES_TILEFOLDER_H
