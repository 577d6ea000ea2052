// The schedule for an argsort. See Merger.h for the merges.
//
//   for (row, tile) in items:
//     held = the first records of the tile, as many as there is room for
//     sort(held)
//     while the tile has more:
//       held = the first `count` of them, and the next records that come before
//              the last of those, found by vectors
//       sort(held)
//   for round in log(tiles):
//     for (row, tile) in items: merge a tile's worth of records
//
// A whole sort has room for its tile. Where few records are wanted, most are
// never held, so the work is little more than reading the row.

#include "Schedules/Schedules.h"
#include "disc/Kernels/Merger.h"
#include "mlir-hlo/Emitter/Number.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::disc::cpu {

using hlo::Number;

/// Two copies of this many records stay in L2.
constexpr int64_t kSortedTile = 8192;
/// Up to this length, comparing all pairs by vectors is faster than merging.
constexpr int64_t kRankedRun = 32;
/// Several registers, and no more than `kRankedRun`.
constexpr int64_t kLanes = 16;
/// A rough time for one record to pass one level.
constexpr int64_t kMergeCycles = 4;

/// Each tile starts by holding many records in vain. So it is long beside what
/// it keeps, unless so much of the row is wanted that skipping gains nothing.
static Expr getTileSize(const SortGeometry &geometry) {
  if (geometry.count == geometry.length)
    return kSortedTile;
  Expr skips = hlo::isPositive(geometry.length - 8 * geometry.count);
  return max(skips * max(64 * geometry.count, 8 * kSortedTile), kSortedTile);
}

namespace {

/// The kernel that sorts tiles.
class TileSorter {
public:
  TileSorter(FusionCode &code, const SortTiling &tiling);
  void launch();

private:
  /// The records in scratch memory, which has two sides for merges to go
  /// between.
  struct Held {
    Expr side, count;
  };

  Slots getSide(const Expr &side) { return scratch.from(side * room); }
  Expr bind(Value index) { return kernel.indices.bindNonNegative(index); }
  Values emit(ArrayRef<Expr> indices);

  void holdFirst(const Expr &begin, const Expr &count);
  Number findBetter(const Expr &next, ValueRange threshold);
  Values holdBetter(const Held &held, const Expr &next);
  void rankRun(const Slots &from, const Slots &to, const Expr &length);
  Held sort(Held held);
  Held sortTile(const Expr &tile);

  Kernel kernel;
  const SortTiling &tiling;
  Merger merger;
  /// The most records that are held.
  Expr room;
  Slots scratch;
  Array ranks;
  /// The current row, and where the current tile ends in it.
  Expr row, end;
};

} // namespace

TileSorter::TileSorter(FusionCode &code, const SortTiling &tiling)
    : kernel(code), tiling(tiling), merger(kernel, tiling, Merger::Ends::Both),
      room(min(tiling.length, tiling.size)) {
  if (tiling.count != tiling.length)
    room = min(room, (floorDiv(3 * tiling.count, kRankedRun) + 1) * kRankedRun);
  for (Type field : tiling.fields)
    scratch.fields.push_back(kernel.allocateScratch(2 * room + kLanes, field));
  ranks = kernel.allocateScratch({kRankedRun}, kernel.builder.getI64Type());
  room = kernel.name(room);
}

Values TileSorter::emit(ArrayRef<Expr> indices) {
  return llvm::map_to_vector(
      indices, [&](const Expr &index) { return kernel.indices.emit(index); });
}

//===----------------------------------------------------------------------===//
// Reading the row
//===----------------------------------------------------------------------===//

void TileSorter::holdFirst(const Expr &begin, const Expr &count) {
  auto hold = [&](const Expr &slot, ValueRange) {
    Values record = merger.emitRecord(row, begin + slot);
    for (auto [value, field] : llvm::zip_equal(record, scratch.fields))
      kernel.storeScratch(value, field, slot);
    return Values();
  };
  int64_t lanes = kernel.code.getLanes();
  kernel.forEachVector(lanes, 0, floorDiv(count, lanes), {}, hold);
  kernel.forTail(lanes, count, {}, hold);
}

/// A bit for each of the `kLanes` positions from `next` on, which is set if
/// that is in the tile and has keys that come before `threshold`.
Number TileSorter::findBetter(const Expr &next, ValueRange threshold) {
  ImplicitLocOpBuilder &builder = kernel.builder;
  // The last vector moves back, over records that were held first.
  Expr start = kernel.name(min(next, end - kLanes));
  Lanes vectors(kernel.indices, kLanes);
  Scope scope(kernel.elements);
  Value isBetter = kernel.indices.splat(merger.compareKeys(
      merger.emitKeys(row, start + kernel.indices.getLane()), threshold));
  Value packed = vector::BitCastOp::create(
      builder, VectorType::get(1, builder.getIntegerType(kLanes)), isBetter);
  Number bits(builder, vector::ExtractOp::create(builder, packed, 0));
  Number seen(builder, kernel.indices.emit(next - start));
  return bits.cast<arith::ExtUIOp>(builder.getI64Type()) >>
         seen.cast<arith::IndexCastOp>(builder.getI64Type());
}

/// Adds to the sorted records those from `next` on that come before their last,
/// while there is room. Gives how many are held, and where to go on.
Values TileSorter::holdBetter(const Held &held, const Expr &next) {
  ImplicitLocOpBuilder &builder = kernel.builder;
  Slots slots = getSide(held.side);
  Values threshold = merger.getKeys(merger.load(slots, held.count - 1));
  auto hasRoomAnd = [&](Value count, Value other) -> Value {
    return arith::AndIOp::create(
        builder, kernel.indices.emitLess(bind(count), room), other);
  };
  auto holdVector = [&](ValueRange state) -> Values {
    Expr first = bind(state[1]);
    auto getLowest = [&](Number bits) {
      Number zeros = hlo::apply<math::CountTrailingZerosOp>(bits);
      return first + bind(zeros.cast<arith::IndexCastOp>(builder.getIndexType())
                              .getValue());
    };
    // One more bit stands for the next vector.
    constexpr int64_t kNext = 1 << kLanes;
    Values left = kernel.whileTrue(
        {state[0], (findBetter(first, threshold) | kNext).getValue()},
        [&](ValueRange now) {
          return hasRoomAnd(now[0],
                            (Number(builder, now[1]) != kNext).getValue());
        },
        [&](ValueRange now) -> Values {
          Number bits(builder, now[1]);
          Expr slot = bind(now[0]);
          merger.store(merger.emitRecord(row, getLowest(bits)), slots, slot);
          return {kernel.indices.emit(slot + 1),
                  (bits & (bits - 1)).getValue()};
        });
    return {left[0], kernel.indices.emit(getLowest({builder, left[1]}))};
  };
  return kernel.whileTrue(
      emit({held.count, next}),
      [&](ValueRange now) {
        return hasRoomAnd(now[0], kernel.indices.emitLess(bind(now[1]), end));
      },
      holdVector);
}

//===----------------------------------------------------------------------===//
// Sorting what is held
//===----------------------------------------------------------------------===//

/// Sorts a short run by counting the records that come before each.
void TileSorter::rankRun(const Slots &from, const Slots &to,
                         const Expr &length) {
  ImplicitLocOpBuilder &builder = kernel.builder;
  auto rankVector = [&](const Expr &slot, ValueRange) {
    Number own(builder, merger.load(from, slot)[0]);
    auto countOne = [&](const Expr &otherSlot, ValueRange rank) -> Values {
      Number other(builder,
                   kernel.indices.splat(merger.load(from, otherSlot)[0]));
      Number isBefore = other < own;
      if (!tiling.isPacked) {
        Number isEarlier(builder, kernel.indices.splat(kernel.indices.emitLess(
                                      otherSlot, slot)));
        isBefore = isBefore | ((other == own) & isEarlier);
      }
      return {(Number(builder, rank[0]) -
               isBefore.cast<arith::ExtSIOp>(builder.getI64Type()))
                  .getValue()};
    };
    Value zeros = own.constant(0).getValue();
    kernel.store(kernel.forEach(0, length, zeros, countOne)[0], ranks, slot);
    return Values();
  };
  kernel.forEachVector(kLanes, 0, ceilDiv(length, kLanes), {}, rankVector);
  kernel.forEach(0, length, [&](const Expr &slot) {
    Value rank = arith::IndexCastOp::create(builder, builder.getIndexType(),
                                            kernel.load(ranks, slot));
    merger.store(merger.load(from, slot), to, bind(rank));
  });
}

TileSorter::Held TileSorter::sort(Held held) {
  int64_t width = 1;
  if (tiling.isOrdered) {
    width = kRankedRun;
    auto rank = [&](const Expr &first) {
      rankRun(getSide(held.side).from(first),
              getSide(1 - held.side).from(first),
              kernel.name(min(held.count - first, width)));
    };
    kernel.forEach(0, held.count, rank, width);
    held.side = 1 - held.side;
  }
  auto mergeLevel = [&](ValueRange now) {
    Expr side = bind(now[0]);
    Merger::Level level{getSide(side), getSide(1 - side), bind(now[1]),
                        held.count};
    kernel.forEach(
        0, held.count, [&](const Expr &slot) { merger.mergePair(level, slot); },
        2 * level.width);
    return emit({1 - side, 2 * level.width});
  };
  auto hasPairs = [&](ValueRange now) {
    return kernel.indices.emitLess(bind(now[1]), held.count);
  };
  if (!kernel.indices.getFacts().isAtMost(room, width))
    held.side = bind(
        kernel.whileTrue(emit({held.side, width}), hasPairs, mergeLevel)[0]);
  return {held.side, kernel.name(min(held.count, tiling.count))};
}

TileSorter::Held TileSorter::sortTile(const Expr &tile) {
  Expr begin = kernel.name(tile * tiling.size);
  Expr length = kernel.name(tiling.getLength(tile));
  if (tiling.count == tiling.length || room == length) {
    holdFirst(begin, length);
    return sort({0, length});
  }
  end = kernel.name(begin + length);
  Expr first = kernel.name(min(length, room));
  holdFirst(begin, first);
  // The state is the side, the records that are held, those of them that are
  // sorted, and the next position.
  Values last = kernel.whileTrue(
      emit({0, first, 0, begin + first}),
      [&](ValueRange now) {
        return kernel.indices.emitLess(bind(now[2]), bind(now[1]));
      },
      [&](ValueRange now) {
        Held held = sort({bind(now[0]), bind(now[1])});
        Values more = holdBetter(held, bind(now[3]));
        return emit({held.side, bind(more[0]), held.count, bind(more[1])});
      });
  return {bind(last[0]), bind(last[1])};
}

void TileSorter::launch() {
  kernel.forEachItem({tiling.rows, tiling.tiles}, [&](ArrayRef<Expr> item) {
    row = item[0];
    Held held = sortTile(item[1]);
    kernel.forEach(0, held.count, [&](const Expr &rank) {
      merger.finishTile(merger.load(getSide(held.side), rank), row, item[1],
                        rank);
    });
  });
  Expr length = min(tiling.length, tiling.size);
  kernel.launch(tiling.rows * tiling.tiles * hlo::isPositive(tiling.count),
                length + min(length, 8 * tiling.count) * 4 * kMergeCycles);
}

static void launchMerges(FusionCode &code, const SortTiling &tiling) {
  Kernel kernel(code, "_merge");
  Merger merger(kernel, tiling, Merger::Ends::Both);
  Expr round = kernel.repeat(tiling.rounds);
  Expr chunk = kernel.name(tiling.stride);
  kernel.forEachItem({tiling.rows, tiling.tiles}, [&](ArrayRef<Expr> item) {
    merger.mergeTiles(round, item[0], item[1] * chunk, chunk);
  });
  kernel.launch(tiling.rows * tiling.tiles * hlo::isPositive(tiling.count),
                tiling.stride * kMergeCycles);
}

void scheduleSort(FusionCode &code) {
  SortGeometry geometry(code.getHero<mhlo::ArgsortOp>());
  if (geometry.rows * geometry.length * geometry.count == 0)
    return;
  SortTiling tiling(geometry, getTileSize(geometry));
  tiling.addTemporaries(code);
  TileSorter(code, tiling).launch();
  if (tiling.rounds != 0)
    launchMerges(code, tiling);
}

} // namespace mlir::disc::cpu
