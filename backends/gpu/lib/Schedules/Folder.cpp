//   partial = fold(a part of the depth), one for each thread
//   for distance in 1, 2, 4, ...:
//     partial = combine(partial, that of part + distance), in shared memory
//
// That keeps the order of the elements, so the reducer needs neither an
// identity nor commutativity. One that has both gets interleaved parts, whose
// reads coalesce.

#include "Schedules/Folder.h"

namespace mlir::disc_gpu {

/// This many neighbouring columns are read together, if there are as many.
constexpr int64_t kRun = 32;
/// The elements that a thread folds: the fewest that are worth a part, those in
/// a block, and the most blocks.
constexpr int64_t kMinPart = 8, kBlockPart = 64, kMaxBlocksPart = 1024;

LineGeometry::LineGeometry(FusionCode &code) : ReductionGeometry(code) {
  int64_t bytes = 0;
  for (Type type : elementTypes)
    bytes += kThreads * getSharedBytes(type);
  maxParts = bytes > code.device.sharedBytes
                 ? 1
                 : hlo::floorDiv(kThreads, min(max(columns, 1), kRun));
  blockDepth =
      max(maxParts * kBlockPart, ceilDiv(depth, maxParts * kMaxBlocksPart));
  blocks = ceilDiv(depth, blockDepth);
  isDeep = isLess(blockDepth, depth);
}

Folder::Folder(FusionCode &code, StringRef suffix, const LineGeometry &geometry,
               From from, const Expr &depth)
    : kernel(code, suffix), geometry(geometry), from(from) {
  Expr count = max(min(ceilDiv(depth, kMinPart), geometry.maxParts), 1);
  groups = ceilDiv(geometry.lines, hlo::floorDiv(kThreads, count));
  parts = kernel.name(count);
  width = kernel.name(hlo::floorDiv(kThreads, parts));
  part = kernel.name(floorDiv(kernel.thread, width));
  if (parts != 1)
    for (Type type : geometry.elementTypes)
      exchanges.push_back(kernel.allocateShared({kThreads}, type));
}

void Folder::launch(const Expr &blocks, Kernel::Body body) {
  kernel.launch({blocks, groups}, [&](ArrayRef<Expr> item) {
    line = kernel.name((item[1] - part) * width + kernel.thread);
    body(item[0]);
  });
}

Values Folder::read(const Expr &ownLine, const Expr &position) {
  if (from == From::Blocks)
    return kernel.loadTemporaries({position, ownLine});
  return geometry.emitInputs(kernel, hlo::delinearize(ownLine, geometry.kept),
                             position);
}

/// Runs `body` in the threads of the first `used` parts of each line.
Values Folder::ifInUse(const Expr &used, ValueRange otherwise,
                       function_ref<Values(const Expr &)> body) {
  return kernel.ifInside(
      {{part, used}, {line, geometry.lines}}, otherwise,
      [&] { return body(kernel.nameIndex(line, geometry.lines)); });
}

void Folder::ifFirstPart(Kernel::Body body) {
  ifInUse(1, {}, [&](const Expr &own) {
    body(own);
    return Values();
  });
}

/// Combines each part with all the others on its way to `end`.
Values Folder::combineParts(Values partials, const Expr &used, Towards end) {
  if (parts == 1)
    return partials;
  auto runLevel = [&](const Expr &distance, ValueRange own) {
    for (auto [value, array] : llvm::zip(own, exchanges))
      kernel.store(value, array, kernel.thread);
    kernel.barrier();
    Expr step = end == Towards::Last ? distance : -distance;
    Values combined = kernel.ifInside(
        {{-1, part + step}, {max(part, part + step), used}}, own, [&] {
          Values other = llvm::map_to_vector(exchanges, [&](Array array) {
            return kernel.load(array, kernel.thread + step * width);
          });
          return end == Towards::Last ? geometry.combine(kernel, own, other)
                                      : geometry.combine(kernel, other, own);
        });
    kernel.barrier();
    return combined;
  };
  return kernel.forEach(
      0, llvm::Log2_64(kThreads), partials,
      [&](const Expr &level, ValueRange own) {
        Expr distance = kernel.indices.bindNonNegative(
            arith::ShLIOp::create(kernel.builder, kernel.indices.emit(1),
                                  kernel.indices.emit(level)));
        return kernel.ifInside({{distance, used}}, own,
                               [&] { return runLevel(distance, own); });
      });
}

Values Folder::fold(const Expr &begin, const Expr &end) {
  Expr first = begin + part, last = end, step = parts;
  Expr used = min(end - begin, parts);
  if (!geometry.isCommutative) {
    Expr length = kernel.name(ceilDiv(end - begin, parts));
    first = begin + part * length;
    last = min(first + length, end);
    step = 1;
    used = ceilDiv(end - begin, max(length, 1));
  }
  used = kernel.name(used);
  Values partials =
      ifInUse(used, geometry.emitInits(kernel), [&](const Expr &own) {
        return geometry.fold(kernel, kernel.name(first), last,
                             std::bind_front(&Folder::read, this, own), step);
      });
  return combineParts(partials, used, Towards::Last);
}

void Folder::scan(const Expr &begin, const Expr &end,
                  function_ref<Values(const Expr &)> carry, Sink sink) {
  Expr length = kernel.name(ceilDiv(end - begin, parts));
  Expr used = kernel.name(ceilDiv(end - begin, max(length, 1)));
  Expr first = kernel.name(begin + part * length);

  // A thread folds the part before its own, so that combining the parts leaves
  // it with all that comes before.
  Values inits = geometry.emitInits(kernel);
  Values before = ifInUse(used, inits, [&](const Expr &own) {
    return kernel.ifElse(
        kernel.indices.emitLess(0, parts == 1 ? 0 : part),
        ValueRange(inits).getTypes(),
        [&] {
          return geometry.fold(kernel, kernel.name(first - length), first,
                               std::bind_front(&Folder::read, this, own));
        },
        [&] { return carry(own); });
  });
  before = combineParts(before, used, Towards::First);

  ifInUse(used, {}, [&](const Expr &own) {
    geometry.scan(kernel, first, min(first + length, end), before,
                  std::bind_front(&Folder::read, this, own),
                  std::bind_front(sink, own));
    return Values();
  });
}

void launchBlocks(FusionCode &code, const LineGeometry &geometry) {
  for (Type type : geometry.elementTypes)
    code.temporaries.push_back(getExactType(
        {geometry.blocks * code.isChosen(), geometry.lines}, type));
  Folder folder(code, "_blocks", geometry, Folder::From::Inputs,
                geometry.blockDepth);
  Kernel &kernel = folder.kernel;
  Expr blockDepth = kernel.name(geometry.blockDepth);
  folder.launch(geometry.blocks, [&](const Expr &block) {
    Expr begin = kernel.name(block * blockDepth);
    Values folded = folder.fold(
        begin, kernel.name(min(begin + blockDepth, geometry.depth)));
    folder.ifFirstPart([&](const Expr &line) {
      kernel.storeTemporaries(folded, {block, line});
    });
  });
}

} // namespace mlir::disc_gpu
