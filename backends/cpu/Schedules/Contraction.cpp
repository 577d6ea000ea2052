// The schedule for [B, M, K] x [B, K, N]. The right operand is read in panels,
// each as wide as a register tile. A block of rows stays in the L2 cache while
// the panels pass by, and a slice of a panel stays in L1 while the tiles do.
//
//   for (batch, block of rows, panel) in items:
//     for slice of K:
//       pack the panel's slice, unless that has been done
//       for tile of rows in block:
//         sums[tile] += lhs[tile, slice] * panel[slice]
//         after the last slice: store(epilogue(sums[tile]))
//
// A weight arrives packed. Another operand is packed slice by slice, or, if
// several blocks of rows would each do so, by a kernel of its own. With very
// few rows it is not packed at all: see FewRows.cpp. The left operand is never
// copied: a convolution's windows are read in place, through OffsetTables.h.

#include "Schedules/OffsetTables.h"
#include "Schedules/Packing.h"
#include "Schedules/RegisterTile.h"
#include "Schedules/Schedules.h"
#include "mlir-hlo/Analysis/OpKinds.h"

namespace mlir::disc::cpu {

constexpr int64_t kBlockBytes = int64_t{160} * 1024;
constexpr int64_t kMinBlockRows = 24;
/// Windows overlap, so many more of them fit in the cache.
constexpr int64_t kMinBlockWindows = 96;
constexpr int64_t kMaxBlockRows = 512;

namespace {

struct Blocking : TileShape {
  explicit Blocking(FusionCode &code);

  /// LLVM moves loads through tables above a prefetch, and then spills them.
  bool prefetches() const { return isPacked && !tables; }

  /// Whether the right operand is an input that is already in panels.
  bool isPacked;
  std::optional<OffsetTables> tables;
  Expr blockRows, blocks;
  /// 1 if a kernel of its own packs the right operand, else 0.
  Expr isPackedAhead;
  /// The number of the temporary that it packs into.
  size_t packed;
};

class ContractionKernel {
public:
  ContractionKernel(FusionCode &code, Blocking &shape);
  void run(const Expr &isChosen);

private:
  void preparePanel();
  Value readPanel(const Expr &k);
  void startPrefetching(const Tile &tile);
  void emitSlice(const Expr &number, const Expr &firstRow, const Expr &endRow);

  Kernel kernel;
  Blocking &shape;
  RegisterTile tiles;
  Array sums;
  Array ownPanel;

  // Where the loops stand.
  PanelSlice slice;
  /// A panel packed at run time, and the row in it of k = 0.
  Array panel;
  Expr panelOrigin;
  /// The offset that k = 0 prefetches, and the step for each further k.
  Expr prefetchOrigin, prefetchStep;
};

} // namespace

Blocking::Blocking(FusionCode &code)
    : TileShape(code.architecture, code.getHero<mhlo::DotGeneralOp>()) {
  isPacked =
      isa<BlockArgument>(dot.getRhs()) &&
      hlo::getLayout(dot.getRhs().getType()) == hlo::getPanelLayout(panelWidth);
  tables = OffsetTables::reserve(code, *this);
  packed = code.temporaries.size();
  int64_t fewest = tables ? kMinBlockWindows : kMinBlockRows;
  Expr fitting =
      hlo::floorDiv(kBlockBytes / hlo::getLaneBytes(sumType), max(depth, 1));
  blockRows =
      getPartSize(rows, min(max(fitting, fewest), kMaxBlockRows), tileRows);
  blocks = ceilDiv(rows, blockRows);
  isPackedAhead = isPacked ? 0 : hlo::isPositive(rows - blockRows);
}

static void launchPacking(FusionCode &code, Blocking &shape) {
  Shape space = {shape.batches, shape.panels};
  Expr items = hlo::product(space) * shape.isPackedAhead;
  Expr panelRows = getPackedRows(shape.depth);
  code.temporaries.push_back(
      getExactType({items * panelRows, shape.panelWidth}, shape.sumType));
  Kernel kernel(code, "_pack");
  kernel.forEachItem(space, [&](ArrayRef<Expr> item) {
    emitPacking(kernel, shape.dot,
                {item[0], item[1], shape.panelWidth, 0, shape.depth},
                kernel.getTemporary(shape.packed),
                hlo::linearize(item, space) * panelRows);
  });
  kernel.launch(items, shape.depth * kPackingCyclesPerRow);
}

ContractionKernel::ContractionKernel(FusionCode &code, Blocking &shape)
    : kernel(code), shape(shape), tiles(kernel, shape) {
  auto allocate = [&](const Expr &rows) {
    return kernel.allocateScratch({rows, shape.panelWidth}, shape.sumType);
  };
  sums = allocate(shape.slices == 1 ? shape.tileRows : shape.blockRows);
  if (!shape.isPacked)
    ownPanel = allocate(shape.sliceDepth);
}

void ContractionKernel::preparePanel() {
  if (shape.isPacked)
    return;
  Expr isAhead = kernel.name(shape.isPackedAhead);
  kernel.ifLess(isAhead, 1,
                [&] { emitPacking(kernel, shape.dot, slice, ownPanel, 0); });
  panel = ownPanel;
  if (isAhead != 0)
    panel.buffer = arith::SelectOp::create(
        kernel.builder, kernel.indices.emitLess(0, isAhead),
        kernel.getTemporary(shape.packed).buffer, ownPanel.buffer);
  Expr number = slice.batch * shape.panels + slice.panel;
  panelOrigin = kernel.indices.bind(
      kernel.indices.emit(isAhead * number * getPackedRows(shape.depth) +
                          (isAhead - 1) * slice.begin));
}

Value ContractionKernel::readPanel(const Expr &k) {
  Expr lane = kernel.indices.getLane();
  if (!shape.isPacked)
    return kernel.load(panel, {panelOrigin + k, lane});
  if (shape.prefetches())
    kernel.prefetch(kernel.getInput(cast<BlockArgument>(shape.dot.getRhs())),
                    prefetchOrigin + k * prefetchStep, slice.width);
  return kernel.emitFactor(shape.dot, shape.dot.getRhs(),
                           {slice.batch, k, slice.panel * slice.width + lane});
}

/// Weights come from memory. Each tile fetches its share of the next panel, so
/// that the transfer overlaps all of the arithmetic.
void ContractionKernel::startPrefetching(const Tile &tile) {
  if (!shape.prefetches())
    return;
  prefetchStep = kernel.name(hlo::ceilDiv(slice.width, tile.count));
  Expr nextPanel = slice.batch * shape.panels + slice.panel + 1;
  prefetchOrigin = kernel.indices.bind(kernel.indices.emit(
      (nextPanel * shape.depth + slice.begin) * slice.width +
      (tile.number * (slice.end - slice.begin) - slice.begin) * prefetchStep));
}

void ContractionKernel::emitSlice(const Expr &number, const Expr &firstRow,
                                  const Expr &endRow) {
  std::function readLeft = [&](const Expr &row, const Expr &k) {
    return kernel.emitFactor(shape.dot, shape.dot.getLhs(),
                             {slice.batch, row, k});
  };
  preparePanel();
  tiles.forEachTile(firstRow, endRow, [&](const Tile &tile) {
    RegisterTile::Sums place{
        sums, shape.slices == 1 ? 0 : tile.firstRow - firstRow, 0};
    startPrefetching(tile);
    if (shape.tables)
      readLeft = shape.tables->startTile(kernel, slice.batch, tile);
    tiles.multiply(
        tile, number,
        {readLeft, std::bind_front(&ContractionKernel::readPanel, this)},
        place);
    kernel.ifLess(shape.slices, number + 2, [&] {
      tiles.runEpilogue(tile, slice.batch, slice.panel, place);
    });
  });
}

void ContractionKernel::run(const Expr &isChosen) {
  Expr blockRows = kernel.name(shape.blockRows);
  Shape space = {shape.batches, shape.blocks, shape.panels};
  kernel.forEachItem(space, [&](ArrayRef<Expr> item) {
    Expr firstRow = kernel.name(item[1] * blockRows);
    Expr endRow = kernel.name(min(firstRow + blockRows, shape.rows));
    kernel.forEach(0, shape.slices, [&](const Expr &number) {
      slice = {item[0], item[2], shape.panelWidth, tiles.getSliceBegin(number),
               tiles.getSliceEnd(number)};
      emitSlice(number, firstRow, endRow);
    });
  });
  // A multiply-add takes about a cycle for a row of a panel. Few rows still pay
  // for reading the panel, and a shallow K for the epilogue.
  kernel.launch(hlo::product(space) * isChosen,
                (min(shape.rows, kMaxBlockRows) + 4) * (shape.depth + 8));
}

void scheduleContraction(FusionCode &code) {
  Blocking shape(code);
  if (shape.isPackedAhead != 0)
    launchPacking(code, shape);
  if (shape.tables)
    shape.tables->launch(code);
  Expr isFew = shape.isPacked ? 0 : launchForFewRows(code, shape);
  if (isFew != 1)
    ContractionKernel(code, shape).run(1 - isFew);
}

} // namespace mlir::disc::cpu
