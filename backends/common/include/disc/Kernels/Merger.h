// The merge sort that every device runs.
//
// Sorted runs start at the multiples of a width. A level merges them in pairs,
// into other memory, and so doubles the width. A run never keeps more records
// than the result has in a row, so the first k of n take n log k steps.
//
// Any chunk of a merge can be made alone, once a search has found where in the
// two runs it starts. That lets all threads work on one row.

#ifndef DISC_KERNELS_MERGER_H
#define DISC_KERNELS_MERGER_H

#include "disc/Kernels/Records.h"

namespace mlir::disc {

/// A row is cut into tiles, which one kernel sorts. If there are several, it
/// leaves them in the temporaries, and rounds of another kernel merge them.
struct SortTiling : SortGeometry {
  /// `alignment` is a factor of `size`.
  SortTiling(const SortGeometry &geometry, const Expr &size,
             int64_t alignment = 1);

  void addTemporaries(ScheduledFusion &fusion) const;
  /// Of the tile that has this number.
  Expr getLength(const Expr &tile) const;

  Expr size, tiles;
  /// The slots from one sorted tile to the next.
  Expr stride;
  Expr rounds;
};

class Merger : public Records {
public:
  /// Merging from both ends at once hides the latency of each step, at the
  /// price of a second search.
  enum class Ends : bool { Front, Both };

  Merger(KernelBuilder &kernel, const SortTiling &tiling, Ends ends)
      : Records(kernel, tiling), tiling(tiling), ends(ends) {}

  /// One level over `length` slots.
  struct Level {
    Slots from, to;
    Expr width, length;
  };

  /// Merges the pair of runs that starts at `slot`.
  void mergePair(const Level &level, const Expr &slot);
  /// Makes the records from `slot` on, up to `chunk` of them. Both `slot` and
  /// the size of a pair are multiples of `chunk`. Gives how many there are.
  Expr mergeChunk(const Level &level, const Expr &slot, const Expr &chunk);

  /// Hands on the record that has `rank` in its sorted tile.
  void finishTile(ValueRange record, const Expr &row, const Expr &tile,
                  const Expr &rank);
  /// `mergeChunk` on the temporaries. The last round stores the result.
  void mergeTiles(const Expr &round, const Expr &row, const Expr &slot,
                  const Expr &chunk);

  /// `value * 2^exponent`
  Expr shiftLeft(const Expr &value, const Expr &exponent);

private:
  /// What is left to merge of two runs.
  struct Pair {
    Expr left, leftEnd, right, rightEnd;

    Expr getSize() const { return leftEnd - left + rightEnd - right; }
  };

  Pair getPair(const Level &level, const Expr &slot);
  Values emitPair(const Pair &pair);
  Pair bindPair(ValueRange values);
  Expr bindBit(Value condition);
  Values select(Value condition, ValueRange chosen, ValueRange others);

  std::pair<Pair, Pair> split(const Slots &from, const Pair &pair,
                              const Expr &count);
  Pair findChunk(const Slots &from, const Pair &pair, const Expr &offset,
                 const Expr &chunk);
  void merge(const Slots &from, const Pair &pair, const Slots &to,
             const Expr &count);
  void mergeFront(const Slots &from, const Pair &pair, const Slots &to,
                  const Expr &count);
  Pair mergeEnds(const Slots &from, const Pair &pair, const Slots &to,
                 const Expr &steps);
  Slots getTemporaries(const Expr &side, const Expr &row);

  const SortTiling &tiling;
  Ends ends;
};

} // namespace mlir::disc

#endif // DISC_KERNELS_MERGER_H
