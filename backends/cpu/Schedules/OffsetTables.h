// Reads the left operand of a contraction where a step along K is no fixed
// distance in memory, as in the windows of a convolution. Finding an element
// would take divisions. But its offset is a sum of a part for its row and a
// part for its k, so two small tables hold them all.

#ifndef DISC_BACKENDS_CPU_SCHEDULES_OFFSETTABLES_H
#define DISC_BACKENDS_CPU_SCHEDULES_OFFSETTABLES_H

#include "Schedules/RegisterTile.h"

namespace mlir::disc::cpu {

class OffsetTables {
public:
  /// Adds the tables to the temporaries, if they can serve `shape` and help.
  static std::optional<OffsetTables> reserve(FusionCode &code,
                                             const TileShape &shape);

  /// Adds the launches that fill them.
  void launch(FusionCode &code) const;

  /// Looks up the rows of `tile`, and gives what reads one of them at a k.
  std::function<Value(const Expr &, const Expr &)>
  startTile(Kernel &kernel, const Expr &batch, const Tile &tile) const;

private:
  OffsetTables(const TileShape &shape, BlockArgument stored, size_t first)
      : shape(shape), stored(stored), first(first) {}

  /// The offset of the left operand's element at `index`.
  Expr getOffset(Index index) const;
  /// How far `position` along `dim` is from the first element.
  Expr getDistance(size_t dim, const Expr &position) const;
  bool areUseful(unsigned freeSymbol) const;
  void launchTable(FusionCode &code, size_t dim) const;
  Expr lookUp(Kernel &kernel, size_t dim, const Expr &position) const;

  mutable TileShape shape;
  /// The input that the operand is a view of.
  BlockArgument stored;
  /// The number of the temporary for rows. That for K is the next.
  size_t first;
};

} // namespace mlir::disc::cpu

#endif // DISC_BACKENDS_CPU_SCHEDULES_OFFSETTABLES_H
