// The schedule for [B, M, K] x [B, K, N]. The right operand is read in panels,
// each as wide as a register tile. A block of rows stays in the L2 cache while
// the panels pass by, and a slice of a panel stays in L1 while the tiles do.
//
//   for (batch, block of rows, panel) in items:
//     for slice of K:
//       pack the panel's slice, unless that has been done
//       for tile of rows in block:
//         sums = 0, in registers
//         for k in slice:
//           sums[row] += lhs[row, k] * panel[k], for each row in tile
//         add the sums of earlier slices, and keep them or run the epilogue
//
// A weight arrives packed. Another operand is packed slice by slice, or, if
// several blocks of rows would each do so, by a kernel of its own.

#include "Schedules/Packing.h"
#include "Schedules/Schedules.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Emitter/Arithmetic.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::disc::cpu {

constexpr int64_t kMaxSliceDepth = 512;
constexpr int64_t kBlockBytes = int64_t{256} * 1024;
constexpr int64_t kMinBlockRows = 24;
constexpr int64_t kMaxBlockRows = 512;
constexpr int64_t kUnroll = 4;

namespace {

/// How the work is cut up, in terms of the fusion's symbols.
struct Tiling {
  explicit Tiling(FusionCode &code);

  mhlo::DotGeneralOp dot;
  Type sumType;
  Expr batches, rows, depth, columns;
  /// Whether the right operand is an input that is already in panels.
  bool isPacked;
  int64_t panelWidth;
  int64_t tileRows;
  Expr panels;
  Expr blockRows, blocks;
  Expr sliceDepth, slices;
  /// 1 if a kernel of its own packs the right operand, else 0.
  Expr isPackedAhead;
};

class ContractionKernel {
public:
  ContractionKernel(FusionCode &code, Tiling &tiling);
  void run();

private:
  void preparePanel();
  Value readPanel(const Expr &k);
  void prefetchNextPanel(const Expr &k);
  Values multiplyAdd(const Expr &firstRow, const Expr &k, ValueRange sums);
  void emitTile(const Expr &firstRow, int64_t count);
  void emitAnyTile(const Expr &firstRow, const Expr &count, int64_t most);
  void finishTile(const Expr &firstRow, const Expr &count);
  void emitTiles();

  Kernel kernel;
  Tiling &tiling;
  /// The sums of the last tile, and those of the block's earlier slices.
  Array tileSums, blockSums;
  Array ownPanel;

  // Where the loops stand.
  Expr blockBegin, blockEnd;
  Expr sliceNumber;
  PanelSlice slice;
  /// A panel packed at run time, and the row in it of k = 0.
  Array panel;
  Expr panelOrigin;
  /// The offset that k = 0 prefetches, and the step for each further k.
  Expr prefetchOrigin, prefetchStep;
};

} // namespace

/// Cuts `extent` into nearly equal parts of at most about `limit`.
static Expr getPartSize(const Expr &extent, const Expr &limit,
                        int64_t alignment) {
  Expr size = ceilDiv(extent, max(ceilDiv(extent, limit), 1));
  return max(ceilDiv(size, alignment), 1) * alignment;
}

Tiling::Tiling(FusionCode &code)
    : dot(code.getHero<mhlo::DotGeneralOp>()),
      sumType(hlo::getAccumulatorType(dot)) {
  Shape lhs = hlo::getShape(dot.getLhs());
  batches = lhs[0];
  rows = lhs[1];
  depth = lhs[2];
  columns = hlo::getShape(dot.getRhs())[2];

  const Architecture &cpu = code.architecture;
  panelWidth =
      cpu.getLayoutPolicy().getPanelWidth(dot.getType().getDimSize(2), sumType);
  hlo::Layout layout = hlo::getLayout(dot.getRhs().getType());
  isPacked = layout.blocks.size() == 1 &&
             layout.blocks[0] == std::pair<int64_t, int64_t>(2, panelWidth);
  panels = ceilDiv(columns, panelWidth);

  int64_t bytes = std::max(4U, sumType.getIntOrFloatBitWidth() / 8);
  int64_t registersPerRow = panelWidth * bytes / cpu.vectorBytes;
  tileRows =
      std::min<int64_t>(cpu.vectorRegisters * 3 / 4 / registersPerRow, 8);

  Expr fitting = hlo::floorDiv(kBlockBytes / bytes, max(depth, 1));
  blockRows = getPartSize(rows, min(max(fitting, kMinBlockRows), kMaxBlockRows),
                          tileRows);
  blocks = ceilDiv(rows, blockRows);
  sliceDepth = getPartSize(depth, kMaxSliceDepth, kPackedRowAlignment);
  slices = max(ceilDiv(depth, sliceDepth), 1);
  isPackedAhead = isPacked ? 0 : hlo::isPositive(blocks - 1);
}

static Expr getPaddedDepth(const Tiling &tiling) {
  return ceilDiv(tiling.depth, kPackedRowAlignment) * kPackedRowAlignment;
}

static void launchPacking(FusionCode &code, Tiling &tiling) {
  Shape space = {tiling.batches, tiling.panels};
  Expr items = hlo::product(space) * tiling.isPackedAhead;
  code.temporaries.push_back(getExactType(
      {items * getPaddedDepth(tiling), tiling.panelWidth}, tiling.sumType));
  Kernel kernel(code, "_pack");
  kernel.forEachItem(space, [&](ArrayRef<Expr> item) {
    emitPacking(kernel, tiling.dot,
                {item[0], item[1], tiling.panelWidth, 0, tiling.depth},
                kernel.getTemporary(0),
                hlo::linearize(item, space) * getPaddedDepth(tiling));
  });
  kernel.launch(items, tiling.depth * 8);
}

ContractionKernel::ContractionKernel(FusionCode &code, Tiling &tiling)
    : kernel(code), tiling(tiling) {
  auto allocate = [&](const Expr &rows) {
    return kernel.allocateScratch({rows, tiling.panelWidth}, tiling.sumType, 1);
  };
  tileSums = allocate(tiling.tileRows);
  if (!tiling.isPacked)
    ownPanel = allocate(tiling.sliceDepth);
  if (tiling.slices != 1)
    blockSums = allocate(tiling.blockRows);
}

void ContractionKernel::preparePanel() {
  if (tiling.isPacked)
    return;
  Expr isAhead = kernel.name(tiling.isPackedAhead);
  kernel.ifLess(isAhead, 1,
                [&] { emitPacking(kernel, tiling.dot, slice, ownPanel, 0); });
  panel = ownPanel;
  if (isAhead != 0)
    panel.buffer = arith::SelectOp::create(
        kernel.builder, kernel.indices.emitLess(0, isAhead),
        kernel.getTemporary(0).buffer, ownPanel.buffer);
  Expr number = slice.batch * tiling.panels + slice.panel;
  panelOrigin = kernel.indices.bind(kernel.indices.emit(
      isAhead * number * getPaddedDepth(tiling) + (isAhead - 1) * slice.begin));
}

Value ContractionKernel::readPanel(const Expr &k) {
  Expr lane = kernel.indices.getLane();
  if (!tiling.isPacked)
    return kernel.load(panel, {panelOrigin + k, lane});
  return emitFactor(kernel, tiling.dot, tiling.dot.getRhs(),
                    {slice.batch, k, slice.panel * slice.width + lane});
}

/// Weights come from memory. Each tile fetches its share of the next panel, so
/// that the transfer overlaps all of the arithmetic.
void ContractionKernel::prefetchNextPanel(const Expr &k) {
  if (!tiling.isPacked)
    return;
  Array weights = kernel.getInput(cast<BlockArgument>(tiling.dot.getRhs()));
  int64_t perLine = kCacheLineBytes * 8 /
                    getFlatBufferType(weights.type).getElementTypeBitWidth();
  for (int64_t part = 0; part < slice.width; part += perLine)
    memref::PrefetchOp::create(
        kernel.builder, weights.buffer,
        kernel.indices.emit(prefetchOrigin + k * prefetchStep + part),
        /*isWrite=*/false, /*localityHint=*/2, /*isDataCache=*/true);
}

Values ContractionKernel::multiplyAdd(const Expr &firstRow, const Expr &k,
                                      ValueRange sums) {
  ImplicitLocOpBuilder &builder = kernel.builder;
  prefetchNextPanel(k);
  Value right = kernel.indices.splat(readPanel(k));
  Values updated;
  for (Value sum : sums) {
    Value left = kernel.indices.splat(
        emitFactor(kernel, tiling.dot, tiling.dot.getLhs(),
                   {slice.batch, firstRow + std::ssize(updated), k}));
    updated.push_back(hlo::emitMultiplyAdd(builder, left, right, sum));
  }
  return updated;
}

void ContractionKernel::emitTile(const Expr &firstRow, int64_t count) {
  hlo::IndexEmitter::Lanes vectors(kernel.indices, slice.width);
  Values sums(count,
              kernel.indices.splat(hlo::emitConstant(
                  kernel.builder, kernel.builder.getZeroAttr(tiling.sumType))));
  // Only full tiles are common enough to pay for longer code.
  int64_t unroll = count == tiling.tileRows ? kUnroll : 1;
  sums =
      kernel.forEach(floorDiv(slice.begin, unroll), floorDiv(slice.end, unroll),
                     sums, [&](const Expr &group, ValueRange carried) {
                       Values now = carried;
                       for (int64_t step : llvm::seq(unroll))
                         now =
                             multiplyAdd(firstRow, group * unroll + step, now);
                       return now;
                     });
  sums = kernel.forEach(
      floorDiv(slice.end, unroll) * unroll, slice.end, sums,
      std::bind_front(&ContractionKernel::multiplyAdd, this, firstRow));
  for (auto [row, sum] : llvm::enumerate(sums))
    kernel.store(sum, tileSums,
                 {static_cast<int64_t>(row), kernel.indices.getLane()});
}

/// Emits a tile for each number of rows up to `most`, and picks one.
void ContractionKernel::emitAnyTile(const Expr &firstRow, const Expr &count,
                                    int64_t most) {
  if (most == 1)
    return emitTile(firstRow, 1);
  kernel.ifLess(
      most - 1, count, [&] { emitTile(firstRow, most); },
      [&] { emitAnyTile(firstRow, count, most - 1); });
}

void ContractionKernel::finishTile(const Expr &firstRow, const Expr &count) {
  mhlo::DotGeneralOp dot = tiling.dot;
  auto getSum = [&](const Expr &row) {
    return kernel.loadScratch(tileSums, {row, kernel.indices.getLane()});
  };
  auto inBlock = [&](const Expr &row) -> Index {
    return {firstRow + row - blockBegin, kernel.indices.getLane()};
  };
  auto forEachRow = [&](Kernel::Body body) {
    hlo::IndexEmitter::Lanes vectors(kernel.indices, slice.width);
    kernel.forEach(0, count, body);
  };

  kernel.ifLess(0, sliceNumber, [&] {
    forEachRow([&](const Expr &row) {
      Value earlier = kernel.load(blockSums, inBlock(row));
      Value one = kernel.indices.splat(hlo::emitConstant(
          kernel.builder, kernel.builder.getOneAttr(tiling.sumType)));
      kernel.store(
          hlo::emitMultiplyAdd(kernel.builder, getSum(row), one, earlier),
          tileSums, {row, kernel.indices.getLane()});
    });
  });
  auto keep = [&] {
    forEachRow([&](const Expr &row) {
      kernel.store(getSum(row), blockSums, inBlock(row));
    });
  };
  auto runEpilogue = [&](const Expr &column) {
    kernel.forEach(0, count, [&](const Expr &row) {
      Value sum = hlo::emitConvert(kernel.builder, getSum(row), tiling.sumType,
                                   dot.getType().getElementType());
      // The epilogue reads the contraction only at its own position.
      kernel.elements.define(dot, [sum](ArrayRef<Expr>) { return sum; });
      kernel.emitResults({slice.batch, firstRow + row, column},
                         hlo::getShape(dot.getType()));
    });
  };
  kernel.ifLess(sliceNumber + 1, tiling.slices, keep, [&] {
    kernel.forPanel(slice.panel, slice.width, tiling.columns, runEpilogue);
  });
}

void ContractionKernel::emitTiles() {
  int64_t most = tiling.tileRows;
  Expr tiles = kernel.name(ceilDiv(blockEnd - blockBegin, most));
  // The last two tiles share their rows evenly, since a tile of few rows waits
  // on the latency of its own sums.
  Expr tailRows = kernel.name(blockEnd - blockBegin - max(tiles - 2, 0) * most);
  Expr lastRows = kernel.name(floorDiv(tailRows, min(tiles, 2)));
  prefetchStep = kernel.name(hlo::ceilDiv(slice.width, tiles));
  Expr nextPanel = (slice.batch * tiling.panels + slice.panel + 1) *
                   tiling.depth * slice.width;

  kernel.forEach(0, tiles, [&](const Expr &tile) {
    auto getStart = [&](const Expr &number) {
      Expr isPastEnd = hlo::isPositive(number + 1 - tiles);
      return min(blockBegin + number * most,
                 blockEnd - lastRows + isPastEnd * lastRows);
    };
    Expr firstRow = kernel.name(getStart(tile));
    Expr count = kernel.name(getStart(tile + 1) - firstRow);
    prefetchOrigin = kernel.indices.bind(kernel.indices.emit(
        nextPanel + slice.begin * slice.width +
        (tile * (slice.end - slice.begin) - slice.begin) * prefetchStep));
    emitAnyTile(
        firstRow, count,
        std::clamp<int64_t>(tiling.rows.getConstant().value_or(most), 1, most));
    finishTile(firstRow, count);
  });
}

void ContractionKernel::run() {
  Expr blockRows = kernel.name(tiling.blockRows);
  Shape space = {tiling.batches, tiling.blocks, tiling.panels};
  kernel.forEachItem(space, [&](ArrayRef<Expr> item) {
    blockBegin = kernel.name(item[1] * blockRows);
    blockEnd = kernel.name(min(blockBegin + blockRows, tiling.rows));
    kernel.forEach(0, tiling.slices, [&](const Expr &number) {
      sliceNumber = number;
      Expr begin = number * tiling.sliceDepth;
      slice = {item[0], item[2], tiling.panelWidth, begin,
               kernel.indices.simplify(
                   min(begin + tiling.sliceDepth, tiling.depth))};
      preparePanel();
      emitTiles();
    });
  });
  constexpr int64_t kCyclesPerRow = 8;
  kernel.launch(hlo::product(space), (min(tiling.rows, tiling.blockRows) + 4) *
                                         (tiling.depth + kCyclesPerRow));
}

void scheduleContraction(FusionCode &code) {
  Tiling tiling(code);
  if (tiling.isPackedAhead != 0)
    launchPacking(code, tiling);
  ContractionKernel(code, tiling).run();
}

} // namespace mlir::disc::cpu
