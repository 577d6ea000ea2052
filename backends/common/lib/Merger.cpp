#include "disc/Kernels/Merger.h"

namespace mlir::disc {

//===----------------------------------------------------------------------===//
// Tiles
//===----------------------------------------------------------------------===//

SortTiling::SortTiling(const SortGeometry &geometry, const Expr &size,
                       int64_t alignment)
    : SortGeometry(geometry), size(size), tiles(ceilDiv(length, size)),
      stride(ceilDiv(min(count, size), alignment) * alignment) {
  // The logarithm of `tiles`, rounded up.
  int64_t mostTiles =
      INT32_MAX / hlo::Facts().getInterval(size).lower.value_or(1);
  for (int64_t merged = 1; merged <= mostTiles; merged *= 2)
    rounds += hlo::isPositive(tiles - merged);
}

void SortTiling::addTemporaries(ScheduledFusion &fusion) const {
  Expr slots = 2 * hlo::isPositive(tiles - 1) * rows * tiles * stride;
  if (rounds != 0)
    for (Type field : fields)
      fusion.temporaries.push_back(getExactType(slots, field));
}

Expr SortTiling::getLength(const Expr &tile) const {
  return tiles == 1 ? length : min(length - tile * size, size);
}

Slots Merger::getTemporaries(const Expr &side, const Expr &row) {
  Slots slots;
  for (size_t number : llvm::seq(tiling.fields.size()))
    slots.fields.push_back(kernel.getTemporary(number));
  return slots.from(
      kernel.name((side * tiling.rows + row) * tiling.tiles * tiling.stride));
}

void Merger::finishTile(ValueRange record, const Expr &row, const Expr &tile,
                        const Expr &rank) {
  kernel.ifLess(
      1, tiling.tiles,
      [&] {
        store(record, getTemporaries(0, row), tile * tiling.stride + rank);
      },
      [&] { emitResult(record, row, rank); });
}

void Merger::mergeTiles(const Expr &round, const Expr &row, const Expr &slot,
                        const Expr &chunk) {
  Expr side = kernel.name(mod(round, 2));
  Expr last = kernel.name(tiling.tiles - 1);
  Level level{getTemporaries(side, row), getTemporaries(1 - side, row),
              shiftLeft(tiling.stride, round),
              kernel.name(last * tiling.stride +
                          min(tiling.getLength(last), tiling.count))};
  Expr made = mergeChunk(level, slot, chunk);
  kernel.ifLess(last, shiftLeft(2, round), [&] {
    kernel.forEach(slot, slot + made, [&](const Expr &rank) {
      emitResult(load(level.to, rank), row, rank);
    });
  });
}

//===----------------------------------------------------------------------===//
// Values in loops
//===----------------------------------------------------------------------===//

Expr Merger::shiftLeft(const Expr &value, const Expr &exponent) {
  Value bits = kernel.indices.emit(value);
  return kernel.indices.bindNonNegative(arith::ShLIOp::create(
      kernel.builder, bits, kernel.indices.emit(exponent)));
}

Values Merger::emitPair(const Pair &pair) {
  return llvm::map_to_vector(
      std::array{pair.left, pair.leftEnd, pair.right, pair.rightEnd},
      [&](const Expr &slot) { return kernel.indices.emit(slot); });
}

Merger::Pair Merger::bindPair(ValueRange values) {
  auto bind = [&](size_t number) {
    return kernel.indices.bindNonNegative(values[number]);
  };
  return {bind(0), bind(1), bind(2), bind(3)};
}

/// Adding this takes no branch, which would be mispredicted half the time.
Expr Merger::bindBit(Value condition) {
  Value bit = arith::ExtUIOp::create(kernel.builder,
                                     kernel.builder.getI64Type(), condition);
  return kernel.indices.bindNonNegative(arith::IndexCastOp::create(
      kernel.builder, kernel.builder.getIndexType(), bit));
}

Values Merger::select(Value condition, ValueRange chosen, ValueRange others) {
  Values values;
  for (auto [x, y] : llvm::zip_equal(chosen, others))
    values.push_back(arith::SelectOp::create(kernel.builder, condition, x, y));
  return values;
}

//===----------------------------------------------------------------------===//
// Searching
//===----------------------------------------------------------------------===//

Merger::Pair Merger::getPair(const Level &level, const Expr &slot) {
  Expr kept = kernel.name(min(level.width, geometry.count));
  auto clip = [&](const Expr &end) {
    return kernel.name(min(end, level.length));
  };
  Expr right = slot + level.width;
  return {clip(slot), clip(slot + kept), clip(right), clip(right + kept)};
}

/// Gives what makes the first `count` records of the merge, and the rest.
std::pair<Merger::Pair, Merger::Pair>
Merger::split(const Slots &from, const Pair &pair, const Expr &count) {
  hlo::IndexEmitter &indices = kernel.indices;
  // The two places at which the runs are cut add up to this.
  Expr sum = kernel.name(pair.left + pair.right + count);
  Values bounds = kernel.whileTrue(
      {indices.emit(max(pair.left, sum - pair.rightEnd)),
       indices.emit(min(pair.left + count, pair.leftEnd))},
      [&](ValueRange now) {
        return indices.emitLess(indices.bind(now[0]), indices.bind(now[1]));
      },
      [&](ValueRange now) {
        Expr middle = kernel.name(floorDiv(indices.bindNonNegative(now[0]) +
                                               indices.bindNonNegative(now[1]),
                                           2));
        Values right = load(from, sum - middle - 1);
        Value isPast = overtakes(right, load(from, middle));
        Value next = indices.emit(middle + 1);
        return select(isPast, {now[0], indices.emit(middle)}, {next, now[1]});
      });
  Expr left = indices.bindNonNegative(bounds[0]);
  Expr right = kernel.name(sum - left);
  return {{pair.left, left, pair.right, right},
          {left, pair.leftEnd, right, pair.rightEnd}};
}

/// If the comparator is no order, the searches for two chunks may contradict
/// each other, which would lose records. So the pair is halved until one chunk
/// is left, by steps that are the same for all chunks in a half.
Merger::Pair Merger::findChunk(const Slots &from, const Pair &pair,
                               const Expr &offset, const Expr &chunk) {
  if (geometry.isOrdered)
    return split(from, pair, offset).second;
  Expr target = kernel.name(pair.left + pair.right + offset);
  return bindPair(kernel.whileTrue(
      emitPair(pair),
      [&](ValueRange now) {
        return kernel.indices.emitLess(chunk, bindPair(now).getSize());
      },
      [&](ValueRange now) {
        Pair whole = bindPair(now);
        Expr size = kernel.name(whole.getSize());
        auto [front, back] =
            split(from, whole, kernel.name(ceilDiv(size, 2 * chunk) * chunk));
        Value isInFront =
            kernel.indices.emitLess(target, back.left + back.right);
        Values first = emitPair(front);
        return select(isInFront, first, emitPair(back));
      }));
}

//===----------------------------------------------------------------------===//
// Merging
//===----------------------------------------------------------------------===//

void Merger::mergeFront(const Slots &from, const Pair &pair, const Slots &to,
                        const Expr &count) {
  hlo::IndexEmitter &indices = kernel.indices;
  auto step = [&](const Expr &slot, ValueRange now) -> Values {
    Expr left = indices.bind(now[0]), right = indices.bind(now[1]);
    Value hasLeft = indices.emitLess(left, pair.leftEnd);
    Value hasRight = indices.emitLess(right, pair.rightEnd);
    // A run that has ended reads the other one's record.
    Values lhs = load(from, indices.bind(select(hasLeft, now[0], now[1])[0]));
    Values rhs = load(from, indices.bind(select(hasRight, now[1], now[0])[0]));
    Value wins =
        arith::AndIOp::create(kernel.builder, hasRight, overtakes(rhs, lhs));
    store(select(wins, rhs, lhs), to, slot);
    Expr taken = bindBit(select(hasLeft, wins, hasRight)[0]);
    return {indices.emit(left + 1 - taken), indices.emit(right + taken)};
  };
  kernel.forEach(0, count, {indices.emit(pair.left), indices.emit(pair.right)},
                 step);
}

/// Makes `steps` records at each end of the merge. Both runs have that many, so
/// no step tests for their ends. Gives what is left.
Merger::Pair Merger::mergeEnds(const Slots &from, const Pair &pair,
                               const Slots &to, const Expr &steps) {
  Expr last = kernel.name(pair.getSize() - 1);
  auto step = [&](const Expr &number, ValueRange values) {
    Pair now = bindPair(values);
    Values left = load(from, now.left), right = load(from, now.right);
    Values lastLeft = load(from, now.leftEnd - 1);
    Values lastRight = load(from, now.rightEnd - 1);
    Value atFront = overtakes(right, left);
    Value atBack = overtakes(lastRight, lastLeft);
    store(select(atFront, right, left), to, number);
    store(select(atBack, lastLeft, lastRight), to, last - number);
    Expr front = bindBit(atFront), back = bindBit(atBack);
    return emitPair({now.left + 1 - front, now.leftEnd - back,
                     now.right + front, now.rightEnd - 1 + back});
  };
  return bindPair(kernel.forEach(0, steps, emitPair(pair), step));
}

/// Makes the first `count` records of the merge.
void Merger::merge(const Slots &from, const Pair &pair, const Slots &to,
                   const Expr &count) {
  // Only under an order do the two ends take no record twice.
  if (ends == Ends::Front || !geometry.isOrdered)
    return mergeFront(from, pair, to, count);
  Pair used = split(from, pair, count).first;
  Expr steps =
      kernel.name(min(used.leftEnd - used.left, used.rightEnd - used.right));
  mergeFront(from, mergeEnds(from, used, to, steps), to.from(steps),
             count - 2 * steps);
}

void Merger::mergePair(const Level &level, const Expr &slot) {
  Pair pair = getPair(level, slot);
  merge(level.from, pair, level.to.from(slot),
        kernel.name(min(pair.getSize(), geometry.count)));
}

Expr Merger::mergeChunk(const Level &level, const Expr &slot,
                        const Expr &chunk) {
  Expr offset = kernel.name(mod(slot, 2 * level.width));
  Pair pair = getPair(level, slot - offset);
  Expr count = kernel.name(
      min(max(min(pair.getSize(), geometry.count) - offset, 0), chunk));
  kernel.ifLess(0, count, [&] {
    merge(level.from, findChunk(level.from, pair, offset, chunk),
          level.to.from(slot), count);
  });
  return count;
}

} // namespace mlir::disc
