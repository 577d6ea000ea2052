#include "Kernel.h"

#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::disc::cpu {

/// Less work than this is done before another thread could have helped.
constexpr int64_t kMinCyclesPerThread = 6000;

constexpr int64_t kCacheLineBytes = 64;

int64_t FusionCode::getLanes() {
  bool hasDoubles = llvm::any_of(getBody(), [](Operation &op) {
    return llvm::any_of(op.getOperandTypes(), [](Type type) {
      return getElementTypeOrSelf(type).isF64();
    });
  });
  return architecture.vectorBytes / (hasDoubles ? 8 : 4);
}

int64_t FusionCode::getCyclesPerVector() {
  int64_t cost = 0;
  for (Operation &op : getBody())
    cost += hlo::getElementCost(&op);
  return 1 + cost / 2 + getBody().getNumArguments() +
         static_cast<int64_t>(getResults().size());
}

static Block &createFunction(FusionCode &code, StringRef suffix) {
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(code.fusion.getLoc(), code.kernels);
  SmallVector<Type> types = code.getBufferTypes();
  types.push_back(getFlatBufferType(builder.getI8Type()));
  types.append(code.fusion.getSymbols().size() + 2, builder.getIndexType());
  return *func::FuncOp::create(builder, code.name + suffix.str(),
                               builder.getFunctionType(types, {}))
              .addEntryBlock();
}

Kernel::Kernel(FusionCode &code, StringRef suffix)
    : KernelBuilder(code, createFunction(code, suffix)), code(code) {
  elements.shufflesLanes = true;
}

void Kernel::launch(const Expr &items, const Expr &cyclesPerItem) {
  func::ReturnOp::create(builder);
  Expr grain = hlo::floorDiv(kMinCyclesPerThread, max(cyclesPerItem, 1)) + 1;
  code.launches.push_back({SymbolTable::getSymbolName(entry.getParentOp()),
                           indices.simplify(items), indices.simplify(grain),
                           indices.simplify(scratchBytes), code.getSymbols(),
                           rounds});
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

Array Kernel::allocateScratch(ArrayRef<Expr> shape, Type element) {
  RankedTensorType type = getExactType(shape, element);
  MemRefType flat = getFlatBufferType(type);
  Value scratch = entry.getArgument(code.getBufferTypes().size());
  Expr count = hlo::product(shape) + code.getLanes();
  Value offset = indices.emit(scratchBytes);
  Value view = memref::ViewOp::create(builder, flat, scratch, offset,
                                      indices.emit(count));
  scratchBytes +=
      ceilDiv(count * (flat.getElementTypeBitWidth() / 8), kCacheLineBytes) *
      kCacheLineBytes;
  return {view, type};
}

Value Kernel::getAllLanes() {
  return indices.splat(
      arith::ConstantOp::create(builder, builder.getBoolAttr(true)));
}

Value Kernel::loadScratch(Array array, ArrayRef<Expr> index) {
  Scope unmasked(elements, getAllLanes());
  return load(array, index);
}

void Kernel::storeScratch(Value element, Array array, ArrayRef<Expr> index) {
  Scope unmasked(elements, getAllLanes());
  store(element, array, index);
}

void Kernel::prefetch(Array array, const Expr &offset, int64_t count) {
  constexpr unsigned kIntoL2 = 2;
  int64_t perLine = kCacheLineBytes * 8 /
                    getFlatBufferType(array.type).getElementTypeBitWidth();
  for (int64_t part = 0; part < count; part += perLine)
    memref::PrefetchOp::create(
        builder, array.buffer, indices.emit(offset + part),
        /*isWrite=*/false, kIntoL2, /*isDataCache=*/true);
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

void Kernel::forEachItem(ArrayRef<Expr> space,
                         function_ref<void(ArrayRef<Expr>)> body) {
  auto range = entry.getArguments().take_back(2);
  Expr begin = indices.bindNonNegative(range[0]);
  forEach(begin, indices.bindNonNegative(range[1]),
          [&](const Expr &item) { body(nameCoordinates(item, space)); });
}

Values Kernel::forEachVector(int64_t lanes, const Expr &begin, const Expr &end,
                             ValueRange carried, CarryingBody body) {
  Lanes vectors(indices, lanes);
  Scope scope(elements);
  return forEach(begin, end, carried, [&](const Expr &number, ValueRange now) {
    return body(number * lanes + indices.getLane(), now);
  });
}

Values Kernel::forTail(int64_t lanes, const Expr &end, ValueRange carried,
                       CarryingBody body) {
  Lanes vectors(indices, lanes);
  Expr left = mod(end, lanes);
  return ifElse(
      indices.emitLess(0, left), carried.getTypes(),
      [&] {
        Scope masked(elements, indices.emitLess(indices.getLane(), left));
        return body(name(floorDiv(end, lanes)) * lanes + indices.getLane(),
                    carried);
      },
      [&] { return Values(carried); });
}

void Kernel::forPanel(const Expr &panel, int64_t lanes, const Expr &end,
                      Body body) {
  Lanes vectors(indices, lanes);
  Expr column = panel * lanes + indices.getLane();
  ifLess(
      panel, floorDiv(end, lanes), [&] { body(column); },
      [&] {
        Scope masked(elements, indices.emitLess(column, end));
        body(column);
      });
}

void Kernel::forEachColumn(const Expr &begin, const Expr &end,
                           MayRepeat mayRepeat, Body body) {
  auto run = [&](const Expr &column, ValueRange) {
    body(column);
    return Values();
  };
  int64_t lanes = code.getLanes();
  int64_t wide = end == 1 ? lanes : chooseWideLanes(body);
  forEachVector(wide, floorDiv(begin, wide), floorDiv(end, wide), {}, run);
  Expr next = floorDiv(end, wide) * (wide / lanes);

  // Masked stores are slow before AVX-512, and there are two ways around them.
  // A tail of known length is a shorter vector.
  if (auto left = indices.simplify(mod(end, lanes)).getConstant()) {
    forEachVector(lanes, next, floorDiv(end, lanes), {}, run);
    if (*left > 0)
      forEachVector(*left, 0, 1, {}, [&](const Expr &lane, ValueRange) {
        return run(end - *left + lane, {});
      });
    return;
  }
  if (mayRepeat == MayRepeat::No || code.fusion.getInPlace() ||
      code.architecture.hasFastMasks) {
    forEachVector(lanes, next, floorDiv(end, lanes), {}, run);
    forTail(lanes, end, {}, run);
    return;
  }
  // Or the last vector moves back, and overlaps the one before it.
  auto runMovedBack = [&](const Expr &column, ValueRange) {
    Expr lane = indices.getLane();
    return run(name(min(column - lane, end - lanes)) + lane, {});
  };
  ifLess(
      lanes - 1, end - begin,
      [&] {
        forEachVector(lanes, next, ceilDiv(end, lanes), {}, runMovedBack);
      },
      [&] { forTail(lanes, end, {}, run); });
}

//===----------------------------------------------------------------------===//
// Choosing by trial
//===----------------------------------------------------------------------===//

bool Kernel::isRegular(Body body) {
  Irregularity found = probe(code.getLanes(), body);
  return found.gathers == 0 && found.divisions == 0;
}

size_t Kernel::chooseOuterRank(ArrayRef<Expr> shape,
                               function_ref<void(ArrayRef<Expr>)> body) {
  size_t last = shape.empty() ? 0 : shape.size() - 1;
  while (last > 0 && shape[last] == 1)
    --last;
  for (size_t rank = 0; rank < last; ++rank) {
    if (isRegular([&](const Expr &column) {
          Expr outer = indices.bindNonNegative(indices.emit(0));
          body(hlo::splitIndex(outer, column, shape, rank));
        }))
      return rank;
  }
  return last;
}

int64_t Kernel::chooseWideLanes(Body body) {
  int64_t lanes = code.getLanes();
  // A long body has enough to overlap in itself, and would spill.
  constexpr int64_t kLongBody = 64;
  int64_t registers = code.getCyclesPerVector() > kLongBody ? 2 : 4;
  while (registers > 1 && probe(registers * lanes, body).gathers > 0)
    registers /= 2;
  return registers * lanes;
}

} // namespace mlir::disc::cpu
