#include "disc/Kernels/KernelBuilder.h"

#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Emitter/Arithmetic.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::disc {

static ValueRange getBuffers(Block &entry) {
  return entry.getArguments().take_until(
      [](Value argument) { return argument.getType().isIndex(); });
}

static ValueRange getSymbols(ScheduledFusion &fusion, Block &entry) {
  return entry.getArguments()
      .drop_front(getBuffers(entry).size())
      .take_front(fusion.fusion.getSymbols().size());
}

KernelBuilder::KernelBuilder(ScheduledFusion &fusion, Block &entry)
    : builder(ImplicitLocOpBuilder::atBlockEnd(fusion.fusion.getLoc(), &entry)),
      indices(builder, fusion.getBody(), getSymbols(fusion, entry)),
      elements(builder, indices), entry(entry), fusion(fusion) {
  for (BlockArgument tensor : fusion.getBody().getArguments())
    elements.defineStored(tensor, getInput(tensor).buffer);
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

Array KernelBuilder::getInput(BlockArgument tensor) {
  // A kernel takes its buffers to be distinct, so it uses one name for both.
  lmhlo::FusionOp op = fusion.fusion;
  for (auto [number, output] : llvm::enumerate(op.getOutputs()))
    if (op.getInPlace() && op.getInputs()[tensor.getArgNumber()] == output)
      return getOutput(number);
  return {entry.getArgument(tensor.getArgNumber()), tensor.getType()};
}

Array KernelBuilder::getOutput(size_t number) {
  return {entry.getArgument(fusion.getBody().getNumArguments() + number),
          fusion.getResults()[number].getType()};
}

Array KernelBuilder::getTemporary(size_t number) {
  return {entry.getArgument(fusion.getBody().getNumArguments() +
                            fusion.getResults().size() + number),
          fusion.temporaries[number]};
}

Values KernelBuilder::loadTemporaries(ArrayRef<Expr> index) {
  return llvm::map_to_vector(
      llvm::seq(fusion.temporaries.size()),
      [&](size_t number) { return load(getTemporary(number), index); });
}

void KernelBuilder::storeTemporaries(ValueRange values, ArrayRef<Expr> index) {
  for (auto [number, value] : llvm::enumerate(values))
    store(value, getTemporary(number), index);
}

Value KernelBuilder::load(Array array, ArrayRef<Expr> index) {
  return elements.load(array.buffer, array.type, index);
}

void KernelBuilder::store(Value element, Array array, ArrayRef<Expr> index) {
  elements.store(element, array.buffer, array.type, index);
}

void KernelBuilder::emitResult(size_t number, ArrayRef<Expr> index) {
  store(elements.emit(fusion.getResults()[number], index), getOutput(number),
        index);
}

void KernelBuilder::emitResults(ArrayRef<Expr> index, ArrayRef<Expr> shape) {
  for (auto [number, result] : llvm::enumerate(fusion.getResults())) {
    // The facts cannot always split an index again once it has been joined.
    Value source = hlo::skipReshapes(result);
    hlo::Index own = hlo::reshapeIndex(index, shape, hlo::getShape(result));
    if (source != result && llvm::equal(hlo::getShape(source), shape))
      elements.remember(result, own, elements.emit(source, index));
    emitResult(number, own);
  }
}

Value KernelBuilder::emitFactor(mhlo::DotGeneralOp dot, Value operand,
                                ArrayRef<Expr> index) {
  return hlo::emitConvert(builder, elements.emit(operand, index),
                          getElementTypeOrSelf(operand),
                          hlo::getAccumulatorType(dot));
}

void KernelBuilder::emitEpilogue(mhlo::DotGeneralOp dot, Value sum,
                                 ArrayRef<Expr> index) {
  sum = hlo::emitConvert(builder, sum, hlo::getAccumulatorType(dot),
                         dot.getType().getElementType());
  emitEpilogue(dot.getOperation(), sum, index);
}

void KernelBuilder::emitEpilogue(Operation *hero, ValueRange finished,
                                 ArrayRef<Expr> index) {
  // An epilogue reads the hero only at its own position.
  for (auto [result, element] : llvm::zip(hero->getResults(), finished))
    elements.define(result, [element](ArrayRef<Expr>) { return element; });
  emitResults(index, hlo::getShape(hero->getResult(0)));
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

Expr KernelBuilder::name(const Expr &expr) {
  Expr simplified = indices.simplify(expr);
  if (simplified.getConstant() || simplified.getSymbol())
    return simplified;
  return indices.bindNonNegative(indices.emit(simplified));
}

Expr KernelBuilder::nameIndex(const Expr &expr, const Expr &extent) {
  return indices.simplify(indices.bindIndex(indices.emit(expr), extent));
}

Index KernelBuilder::nameCoordinates(const Expr &position,
                                     ArrayRef<Expr> shape) {
  Index index = hlo::delinearize(position, shape);
  for (auto [coordinate, extent] : llvm::zip(index, shape))
    coordinate = nameIndex(coordinate, extent);
  return index;
}

void KernelBuilder::forEach(const Expr &begin, const Expr &end, Body body,
                            const Expr &step) {
  auto carryNothing = [&](const Expr &counter, ValueRange) {
    body(counter);
    return Values();
  };
  forEach(begin, end, {}, carryNothing, step);
}

Values KernelBuilder::forEach(const Expr &begin, const Expr &end,
                              ValueRange carried, CarryingBody body,
                              const Expr &step) {
  if (indices.getFacts().isAtMost(indices.simplify(end),
                                  indices.simplify(begin)))
    return carried;
  if (indices.simplify(end - begin) == 1)
    return body(indices.simplify(begin), carried);

  Value first = indices.emit(begin);
  Value last = indices.emit(end);
  auto loop =
      scf::ForOp::create(builder, first, last, indices.emit(step), carried,
                         [](OpBuilder &, Location, Value, ValueRange) {});
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(loop.getBody());
  Scope scope(elements);
  scf::YieldOp::create(builder,
                       body(indices.bindIndex(loop.getInductionVar(), end),
                            loop.getRegionIterArgs()));
  return loop.getResults();
}

Values KernelBuilder::whileTrue(ValueRange state,
                                function_ref<Value(ValueRange)> condition,
                                function_ref<Values(ValueRange)> step) {
  // These callbacks run with `builder` moved into their region.
  auto emitTest = [&](OpBuilder &, Location, ValueRange now) {
    Scope scope(elements);
    scf::ConditionOp::create(builder, condition(now), now);
  };
  auto emitStep = [&](OpBuilder &, Location, ValueRange now) {
    Scope scope(elements);
    scf::YieldOp::create(builder, step(now));
  };
  return scf::WhileOp::create(builder, state.getTypes(), state, emitTest,
                              emitStep)
      .getResults();
}

Expr KernelBuilder::repeat(const Expr &count) {
  rounds = indices.simplify(count);
  unsigned position =
      getBuffers(entry).size() + fusion.fusion.getSymbols().size();
  (void)cast<FunctionOpInterface>(entry.getParentOp())
      .insertArgument(position, builder.getIndexType(), {}, builder.getLoc());
  return indices.bindNonNegative(entry.getArgument(position));
}

Values KernelBuilder::ifElse(Value condition, TypeRange types,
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

void KernelBuilder::ifLess(const Expr &lhs, const Expr &rhs,
                           function_ref<void()> then,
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

//===----------------------------------------------------------------------===//
// Choosing by trial
//===----------------------------------------------------------------------===//

KernelBuilder::Irregularity KernelBuilder::probe(int64_t lanes, Body body) {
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

bool KernelBuilder::gathersAlong(Value tensor, size_t dim, int64_t lanes) {
  auto read = [&](const Expr &position) {
    Index index(hlo::getShape(tensor).size(),
                indices.bindNonNegative(indices.emit(0)));
    index[dim] = position;
    elements.emit(tensor, index);
  };
  return probe(lanes, read).gathers > 0;
}

} // namespace mlir::disc
