#include "Kernel.h"

#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Emitter/Arithmetic.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::disc::cpu {

using Scope = hlo::ElementEmitter::Scope;
using Lanes = hlo::IndexEmitter::Lanes;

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

MemRefType getFlatBufferType(Type tensor) {
  return MemRefType::get({ShapedType::kDynamic},
                         hlo::getStorageType(getElementTypeOrSelf(tensor)));
}

RankedTensorType getExactType(ArrayRef<Expr> shape, Type element) {
  return hlo::getTensorType(
      shape, isa<FloatType>(element) ? hlo::getComputeType(element) : element);
}

static func::FuncOp createFunction(ImplicitLocOpBuilder &builder,
                                   FusionCode &code, StringRef suffix) {
  SmallVector<Type> types(code.getBody().getArgumentTypes());
  llvm::append_range(types, code.getResults().getTypes());
  llvm::append_range(types, code.temporaries);
  types.push_back(builder.getI8Type());
  llvm::transform(types, types.begin(), getFlatBufferType);
  types.append(code.fusion.getSymbols().size() + 2, builder.getIndexType());

  builder.setInsertionPointToEnd(code.kernels.getBody());
  auto function = func::FuncOp::create(builder, code.name + suffix.str(),
                                       builder.getFunctionType(types, {}));
  builder.setInsertionPointToStart(function.addEntryBlock());
  return function;
}

Kernel::Kernel(FusionCode &code, StringRef suffix)
    : code(code), builder(code.fusion.getLoc(), code.fusion.getContext()),
      function(createFunction(builder, code, suffix)),
      indices(builder, code.getBody(),
              function.getArguments().drop_back(2).take_back(
                  code.fusion.getSymbols().size())),
      elements(builder, indices) {
  for (BlockArgument tensor : code.getBody().getArguments())
    elements.defineStored(tensor, getInput(tensor).buffer);
}

void Kernel::launch(const Expr &items, const Expr &cyclesPerItem) {
  func::ReturnOp::create(builder);
  Expr grain = hlo::floorDiv(kMinCyclesPerThread, max(cyclesPerItem, 1)) + 1;
  code.launches.push_back({function.getSymNameAttr(), indices.simplify(items),
                           indices.simplify(grain),
                           indices.simplify(scratchBytes)});
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

Array Kernel::getInput(BlockArgument tensor) {
  return {function.getArgument(tensor.getArgNumber()), tensor.getType()};
}

Array Kernel::getOutput(size_t number) {
  return {function.getArgument(code.getBody().getNumArguments() + number),
          code.getResults()[number].getType()};
}

Array Kernel::getTemporary(size_t number) {
  return {function.getArgument(code.getBody().getNumArguments() +
                               code.getResults().size() + number),
          code.temporaries[number]};
}

Array Kernel::allocateScratch(ArrayRef<Expr> shape, Type element) {
  RankedTensorType type = getExactType(shape, element);
  MemRefType flat = getFlatBufferType(type);
  Value scratch = function.getArguments()
                      .drop_back(code.fusion.getSymbols().size() + 2)
                      .back();
  Expr count = hlo::product(shape) + code.getLanes();
  Value offset = indices.emit(scratchBytes);
  Value view = memref::ViewOp::create(builder, flat, scratch, offset,
                                      indices.emit(count));
  scratchBytes +=
      ceilDiv(count * (flat.getElementTypeBitWidth() / 8), kCacheLineBytes) *
      kCacheLineBytes;
  return {view, type};
}

Value Kernel::load(Array array, ArrayRef<Expr> index) {
  return elements.load(array.buffer, array.type, index);
}

void Kernel::store(Value element, Array array, ArrayRef<Expr> index) {
  elements.store(element, array.buffer, array.type, index);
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

void Kernel::emitResult(size_t number, ArrayRef<Expr> index) {
  store(elements.emit(code.getResults()[number], index), getOutput(number),
        index);
}

void Kernel::emitResults(ArrayRef<Expr> index, ArrayRef<Expr> shape) {
  for (auto [number, result] : llvm::enumerate(code.getResults()))
    emitResult(number, hlo::reshapeIndex(index, shape, hlo::getShape(result)));
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

Expr Kernel::name(const Expr &expr) {
  Expr simplified = indices.simplify(expr);
  if (simplified.getConstant() || simplified.getSymbol())
    return simplified;
  return indices.bindNonNegative(indices.emit(simplified));
}

void Kernel::forEachItem(ArrayRef<Expr> space,
                         function_ref<void(ArrayRef<Expr>)> body) {
  auto range = function.getArguments().take_back(2);
  Expr begin = indices.bindNonNegative(range[0]);
  forEach(begin, indices.bindNonNegative(range[1]), [&](const Expr &item) {
    Index index = hlo::delinearize(item, space);
    for (auto [coordinate, extent] : llvm::zip(index, space))
      coordinate = indices.bindIndex(indices.emit(coordinate), extent);
    for (Expr &coordinate : index)
      coordinate = indices.simplify(coordinate);
    body(index);
  });
}

void Kernel::forEach(const Expr &begin, const Expr &end, Body body) {
  forEach(begin, end, {}, [&](const Expr &counter, ValueRange) {
    body(counter);
    return Values();
  });
}

Values Kernel::forEach(const Expr &begin, const Expr &end, ValueRange carried,
                       CarryingBody body) {
  if (indices.getFacts().isAtMost(indices.simplify(end),
                                  indices.simplify(begin)))
    return carried;
  if (indices.simplify(end - begin) == 1)
    return body(indices.simplify(begin), carried);

  Value first = indices.emit(begin);
  Value last = indices.emit(end);
  auto loop =
      scf::ForOp::create(builder, first, last, indices.emit(1), carried,
                         [](OpBuilder &, Location, Value, ValueRange) {});
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(loop.getBody());
  Scope scope(elements);
  scf::YieldOp::create(builder,
                       body(indices.bindIndex(loop.getInductionVar(), end),
                            loop.getRegionIterArgs()));
  return loop.getResults();
}

Values Kernel::ifElse(Value condition, TypeRange types,
                      function_ref<Values()> then,
                      function_ref<Values()> otherwise) {
  auto emitBranch = [&](function_ref<Values()> branch) {
    Scope scope(elements);
    return branch();
  };
  if (matchPattern(condition, m_Constant()))
    return emitBranch(matchPattern(condition, m_Zero()) ? otherwise : then);

  auto op = scf::IfOp::create(builder, types, condition, /*addThenBlock=*/true,
                              /*addElseBlock=*/true);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(op.thenBlock());
  scf::YieldOp::create(builder, emitBranch(then));
  builder.setInsertionPointToStart(op.elseBlock());
  scf::YieldOp::create(builder, emitBranch(otherwise));
  return op.getResults();
}

void Kernel::ifLess(const Expr &lhs, const Expr &rhs, function_ref<void()> then,
                    function_ref<void()> otherwise) {
  auto yieldNothing = [](function_ref<void()> branch) {
    return [branch] {
      if (branch)
        branch();
      return Values();
    };
  };
  ifElse(indices.emitLess(lhs, rhs), {}, yieldNothing(then),
         yieldNothing(otherwise));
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
  if (mayRepeat == MayRepeat::No || code.architecture.hasFastMasks) {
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

Kernel::Irregularity Kernel::probe(int64_t lanes, Body body) {
  OpBuilder::InsertionGuard guard(builder);
  auto trial = scf::ExecuteRegionOp::create(builder, TypeRange());
  Block *block = builder.createBlock(&trial.getRegion(), {},
                                     builder.getIndexType(), builder.getLoc());
  {
    Lanes vectors(indices, lanes);
    Scope scope(elements);
    body(indices.bindNonNegative(block->getArgument(0)) * lanes +
         indices.getLane());
  }

  Irregularity found;
  DenseSet<Value> varying = {block->getArgument(0)};
  trial.walk([&](Operation *op) {
    found.gathers += isa<vector::GatherOp, vector::ScatterOp>(op);
    if (llvm::none_of(op->getOperands(),
                      [&](Value operand) { return varying.contains(operand); }))
      return;
    varying.insert_range(op->getResults());
    found.divisions += isa<arith::DivUIOp>(op) &&
                       getElementTypeOrSelf(op->getResult(0)).isIndex();
  });
  trial.erase();
  return found;
}

size_t Kernel::chooseOuterRank(ArrayRef<Expr> shape,
                               function_ref<void(ArrayRef<Expr>)> body) {
  size_t last = shape.empty() ? 0 : shape.size() - 1;
  while (last > 0 && shape[last] == 1)
    --last;
  for (size_t rank = 0; rank < last; ++rank) {
    Irregularity found = probe(code.getLanes(), [&](const Expr &column) {
      Expr outer = indices.bindNonNegative(indices.emit(0));
      body(hlo::splitIndex(outer, column, shape, rank));
    });
    if (found.gathers == 0 && found.divisions == 0)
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
