#include "RandomBits.h"

#include "Shaping.h"

namespace mlir::hlo {

using namespace mhlo;

static Tensor toUnsigned(Tensor x, unsigned width) {
  return x.convert(x.getBuilder().getIntegerType(width, /*isSigned=*/false));
}

static Words split(Tensor x) {
  return {toUnsigned(x, 32), toUnsigned(x >> 32, 32)};
}

static Tensor join(Words words) {
  return toUnsigned(words.low, 64) | toUnsigned(words.high, 64) << 32;
}

static Tensor spread(Tensor x, Tensor like) {
  return x.getRank() == 0 ? x.broadcast(like.getExtents()) : x;
}

//===----------------------------------------------------------------------===//
// Threefry
//===----------------------------------------------------------------------===//

Words threefry(Words key, Words counter) {
  constexpr std::array rotations = {13, 15, 26, 6, 17, 29, 16, 24};
  std::array keys = {key.low, key.high, key.low ^ key.high ^ 0x1BD11BDA};
  auto [x, y] = counter;
  for (int round = 0;; ++round) {
    if (int step = round / 4; round % 4 == 0) {
      x = x + spread(keys[step % 3], x);
      y = y + spread(keys[(step + 1) % 3] + step, y);
    }
    if (round == 20)
      return {x, y};
    int rotation = rotations[round % 8];
    x = x + y;
    y = x ^ (y << rotation | y >> (32 - rotation));
  }
}

/// For each dimension, 1 if neighbours along it share a block, else 0. They do
/// along the first even dimension or, failing that, the first of the longest.
static SmallVector<Tensor> choosePairedDimension(ArrayRef<Tensor> extents) {
  if (extents.empty())
    return {};
  SmallVector<Tensor> ranks;
  for (Tensor extent : extents)
    ranks.push_back(select((extent & 1) == 0, ~extent.constant(0), extent));
  Tensor best = ranks.front();
  for (Tensor rank : llvm::drop_begin(ranks))
    best = map<MaxOp>(best, rank);
  Tensor isOpen = best.constant(1);
  SmallVector<Tensor> paired;
  for (Tensor rank : ranks) {
    paired.push_back(select(rank == best, isOpen, 0));
    isOpen = isOpen - paired.back();
  }
  return paired;
}

/// A block is one element of 64 bits, or else two narrower ones. Blocks are
/// numbered in row-major order.
static Tensor generateThreefry(RandomState &state, const Extents &extents,
                               unsigned width) {
  ImplicitLocOpBuilder &builder = state.key.getBuilder();
  Type u64 = state.key.getElementType();
  auto sizes = llvm::map_to_vector(extents, [&](const Extent &extent) {
    return Tensor(builder, extent).convert(u64);
  });
  SmallVector<Tensor> paired(sizes.size(), state.key.constant(0));
  if (width < 64)
    paired = choosePairedDimension(sizes);

  Tensor counters = state.counter.low.broadcast(extents);
  Tensor words = toUnsigned(counters, 32).constant(0);
  Tensor stride = state.key.constant(1);
  for (int64_t dim : llvm::reverse(llvm::seq(std::ssize(extents)))) {
    Tensor index = iota(builder, extents, dim, u64);
    Tensor isPaired = paired[dim].broadcast(extents);
    Tensor block = index >> isPaired;
    counters = counters + block * stride.broadcast(extents);
    words = words | toUnsigned(index & isPaired, 32);
    stride = stride * ((sizes[dim] + paired[dim]) >> paired[dim]);
  }
  state.counter.low = state.counter.low + stride;
  Words bits = threefry(split(state.key), split(counters));
  return width == 64 ? join(bits) : select(words == 0, bits.low, bits.high);
}

//===----------------------------------------------------------------------===//
// Philox
//===----------------------------------------------------------------------===//

/// Philox-4x32 with 10 rounds.
static std::array<Words, 2> philox(Words key, std::array<Words, 2> x) {
  for ([[maybe_unused]] int round : llvm::seq(10)) {
    Words p = split(toUnsigned(x[0].low, 64) * 0xD2511F53);
    Words q = split(toUnsigned(x[1].low, 64) * 0xCD9E8D57);
    x = {Words{q.high ^ x[0].high ^ spread(key.low, q.high), q.low},
         Words{p.high ^ x[1].high ^ spread(key.high, p.high), p.low}};
    key = {key.low + 0x9E3779B9, key.high + 0xBB67AE85};
  }
  return x;
}

/// Adds to a counter of 128 bits.
static Words advance(Words counter, Tensor count) {
  Tensor low = spread(counter.low, count) + count;
  return {low, spread(counter.high, count) + toUnsigned(low < count, 64)};
}

/// A block is two elements of 64 bits, or else four narrower ones.
static Tensor generatePhilox(RandomState &state, const Extents &extents,
                             unsigned width) {
  ImplicitLocOpBuilder &builder = state.key.getBuilder();
  Extent count = countElements(builder, extents);
  int shift = width == 64 ? 1 : 2;
  Tensor index = iota(builder, {count}, 0, state.key.getElementType());
  auto [low, high] = advance(state.counter, index >> shift);
  auto [first, second] = philox(split(state.key), {split(low), split(high)});
  Tensor rounded = toUnsigned({builder, count}, 64) + ((1 << shift) - 1);
  state.counter = advance(state.counter, rounded >> shift);

  Tensor place = toUnsigned(index, 32);
  Tensor isFirst = (place & (1 << (shift - 1))) == 0;
  Words half = {select(isFirst, first.low, second.low),
                select(isFirst, first.high, second.high)};
  return reshape(width == 64 ? join(half)
                             : select((place & 1) == 0, half.low, half.high),
                 extents);
}

Tensor generateBits(RngAlgorithm algorithm, RandomState &state,
                    const Extents &extents, unsigned width) {
  return toUnsigned(algorithm == RngAlgorithm::THREE_FRY
                        ? generateThreefry(state, extents, width)
                        : generatePhilox(state, extents, width),
                    width);
}

} // namespace mlir::hlo
