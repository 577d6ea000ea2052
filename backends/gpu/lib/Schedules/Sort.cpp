// The schedule for an argsort. See Merger.h for the merges.
//
//   for (some rows, tile) in items:
//     read the records into shared memory
//     for width in 1, 2, 4, ...:
//       each thread merges a chunk of records, into other shared memory
//   for round in log(tiles):
//     each thread merges a chunk of records, between temporaries
//
// A row that is shorter than a tile takes only some threads of a workgroup.

#include "Schedules/Schedules.h"
#include "disc/Kernels/Merger.h"

namespace mlir::disc_gpu {

/// The most records that a thread merges for one search.
constexpr int64_t kMaxChunk = 8;

/// The most records of which shared memory holds two copies.
static int64_t getTileSize(const SortGeometry &geometry, int64_t sharedBytes) {
  int64_t bytes = 0;
  for (Type field : geometry.fields)
    bytes += 2 * getSharedBytes(field);
  auto fitting =
      static_cast<int64_t>(llvm::bit_floor<uint64_t>(sharedBytes / bytes));
  return std::clamp(fitting, kMaxChunk, kThreads * kMaxChunk);
}

namespace {

/// The kernel that sorts tiles.
class TileSorter {
public:
  TileSorter(FusionCode &code, const SortTiling &tiling);
  void launch();

private:
  Slots getSide(const Expr &side) { return shared.from(side * size); }
  void forOwnShare(const Expr &count, Kernel::Body body);
  Expr sort(const Expr &length);

  Kernel kernel;
  const SortTiling &tiling;
  Merger merger;
  int64_t size, chunk;
  /// A team of threads takes a row.
  Expr teamSize, teams;
  /// This thread's team, its number in that, and the team's memory.
  Expr team, member;
  Slots shared;
};

} // namespace

TileSorter::TileSorter(FusionCode &code, const SortTiling &tiling)
    : kernel(code), tiling(tiling), merger(kernel, tiling, Merger::Ends::Front),
      size(tiling.size.getConstant().value()),
      chunk(llvm::divideCeilSigned(size, kThreads)),
      teamSize(max(ceilDiv(min(tiling.length, size), chunk), 1)),
      teams(hlo::floorDiv(size / chunk, teamSize)) {
  teamSize = kernel.name(teamSize);
  team = kernel.name(floorDiv(kernel.thread, teamSize));
  member = kernel.name(kernel.thread - team * teamSize);
  for (Type field : tiling.fields)
    shared.fields.push_back(kernel.allocateShared({2 * size}, field));
  shared.first = kernel.name(team * teamSize * chunk);
}

/// Neighbouring threads take neighbouring records, so that accesses coalesce.
void TileSorter::forOwnShare(const Expr &count, Kernel::Body body) {
  kernel.forEach(member, count, body, teamSize);
}

/// Gives the side that the sorted records are on.
Expr TileSorter::sort(const Expr &length) {
  hlo::IndexEmitter &indices = kernel.indices;
  // All teams run as many levels, since all must reach each barrier.
  auto hasPairs = [&](ValueRange now) {
    return indices.emitLess(merger.shiftLeft(1, indices.bind(now[0])),
                            min(tiling.length, size));
  };
  auto mergeLevel = [&](ValueRange now) -> Values {
    Expr number = indices.bindNonNegative(now[0]);
    Expr side = kernel.name(mod(number, 2));
    Merger::Level level{getSide(side), getSide(1 - side),
                        merger.shiftLeft(1, number), length};
    Expr step = kernel.name(min(2 * level.width, chunk));
    kernel.forEach(
        member * chunk, (member + 1) * chunk,
        [&](const Expr &slot) { merger.mergeChunk(level, slot, step); }, step);
    kernel.barrier();
    return {indices.emit(number + 1)};
  };
  Values levels = kernel.whileTrue(indices.emit(0), hasPairs, mergeLevel);
  return kernel.name(mod(indices.bindNonNegative(levels[0]), 2));
}

void TileSorter::launch() {
  Expr groups = ceilDiv(tiling.rows, teams) * hlo::isPositive(tiling.count);
  kernel.launch({groups, tiling.tiles}, [&](ArrayRef<Expr> item) {
    Expr row = kernel.name(item[0] * teams + team);
    Expr isActive = min(isLess(team, teams), isLess(row, tiling.rows));
    Expr length =
        kernel.name(kernel.name(isActive) * tiling.getLength(item[1]));
    forOwnShare(length, [&](const Expr &slot) {
      merger.store(merger.emitRecord(kernel.nameIndex(row, tiling.rows),
                                     item[1] * size + slot),
                   shared, slot);
    });
    kernel.barrier();
    Slots sorted = getSide(sort(length));
    forOwnShare(min(length, tiling.count), [&](const Expr &rank) {
      merger.finishTile(merger.load(sorted, rank),
                        kernel.nameIndex(row, tiling.rows), item[1], rank);
    });
    kernel.barrier();
  });
}

static void launchMerges(FusionCode &code, const SortTiling &tiling) {
  Kernel kernel(code, "_merge");
  Merger merger(kernel, tiling, Merger::Ends::Front);
  Expr round = kernel.repeat(tiling.rounds);
  Shape space = {tiling.rows,
                 tiling.tiles * floorDiv(tiling.stride, kMaxChunk)};
  kernel.launchThreads(hlo::product(space), [&](const Expr &number) {
    Index own = kernel.nameCoordinates(number, space);
    merger.mergeTiles(round, own[0], own[1] * kMaxChunk, kMaxChunk);
  });
}

void scheduleSort(FusionCode &code) {
  SortGeometry geometry(code.getHero<mhlo::ArgsortOp>());
  if (geometry.rows * geometry.length * geometry.count == 0)
    return;
  SortTiling tiling(geometry, getTileSize(geometry, code.device.sharedBytes),
                    kMaxChunk);
  tiling.addTemporaries(code);
  TileSorter(code, tiling).launch();
  if (tiling.rounds != 0)
    launchMerges(code, tiling);
}

} // namespace mlir::disc_gpu
