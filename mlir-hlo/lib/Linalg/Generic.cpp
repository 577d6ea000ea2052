#include "Generic.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::hlo {

GenericBuilder::GenericBuilder(BufferBuilder &buffers, ArrayRef<Expr> extents)
    : buffers(buffers), builder(buffers.builder),
      outside(builder.saveInsertionPoint()), extents(extents),
      firstCounter(buffers.indices.getSymbolCount()) {
  builder.setInsertionPointToStart(&body.emplaceBlock());
  for (auto [loop, extent] : llvm::enumerate(extents))
    counters.push_back(buffers.indices.bindIndex(
        linalg::IndexOp::create(builder, loop), extent));
}

std::optional<GenericBuilder::Linear>
GenericBuilder::toLinear(const Expr &coordinate) const {
  auto varies = [&](const Expr &expr) {
    bool found = false;
    expr.walkSymbols([&](unsigned symbol) { found |= symbol >= firstCounter; });
    return found;
  };
  Linear linear{coordinate, {}};
  for (auto [loop, counter] : llvm::enumerate(counters)) {
    Expr step;
    std::tie(step, linear.start) = linear.start.splitMultiples(counter);
    if (varies(step))
      return std::nullopt;
    if (step != 0)
      linear.steps[loop] = buffers.indices.simplify(step);
  }
  if (varies(linear.start))
    return std::nullopt;
  linear.start = buffers.indices.simplify(linear.start);
  return linear;
}

std::optional<GenericBuilder::Operand>
GenericBuilder::toOperand(const Buffer &buffer, ArrayRef<Expr> index) {
  Shape starts, sizes, steps;
  SmallVector<AffineExpr> results;
  for (auto [coordinate, extent] : llvm::zip_equal(index, buffer.shape)) {
    // Simplifying at once would take a loop of one iteration out of the maps.
    std::optional<Linear> linear = toLinear(coordinate);
    if (!linear || linear->steps.size() > 1)
      linear = toLinear(buffers.indices.simplify(coordinate));
    if (!linear)
      return std::nullopt;
    starts.push_back(linear->start);
    if (linear->steps.size() == 1) {
      auto [loop, step] = *linear->steps.begin();
      sizes.push_back(extents[loop]);
      steps.push_back(step);
      results.push_back(builder.getAffineDimExpr(loop));
      continue;
    }
    sizes.push_back(linear->steps.empty() ? 1 : extent - linear->start);
    steps.push_back(1);
    AffineExpr &sum = results.emplace_back(builder.getAffineConstantExpr(0));
    for (const auto &[loop, step] : linear->steps) {
      if (step.getConstant().value_or(0) <= 0)
        return std::nullopt;
      sum = sum + builder.getAffineDimExpr(loop) * *step.getConstant();
    }
  }
  OpBuilder::InsertionGuard guard(builder);
  builder.restoreInsertionPoint(outside);
  return Operand{
      buffers.slice(buffer, starts, sizes, steps).memref,
      AffineMap::get(counters.size(), 0, results, builder.getContext())};
}

Value GenericBuilder::addInput(const Operand &operand) {
  inputs.push_back(operand);
  return body.insertArgument(inputs.size() - 1,
                             getElementTypeOrSelf(operand.memref),
                             builder.getLoc());
}

Value GenericBuilder::read(const Buffer &buffer, ArrayRef<Expr> index) {
  // An operand is read in every iteration. Under a condition, or in a buffer
  // that is empty, the index need not be valid in every one.
  if (builder.getBlock() == &body.front() && product(buffer.shape) != 0)
    if (std::optional<Operand> operand = toOperand(buffer, index))
      return buffers.fromElement(addInput(*operand));
  return buffers.load(buffer, index);
}

Value GenericBuilder::addOutput(const Buffer &buffer, ArrayRef<Expr> index) {
  outputs.push_back(*toOperand(buffer, index));
  return buffers.fromElement(
      body.addArgument(buffer.getElementType(), builder.getLoc()));
}

/// A loop takes its extent from an operand that has it as a dimension. One that
/// has none, as in the sum of an iota, gets an input that nothing reads.
void GenericBuilder::boundLoops() {
  for (auto [loop, extent] : llvm::enumerate(extents)) {
    AffineExpr dim = builder.getAffineDimExpr(loop);
    auto hasDim = [&](const Operand &operand) {
      return llvm::is_contained(operand.map.getResults(), dim);
    };
    if (llvm::none_of(llvm::concat<Operand>(inputs, outputs), hasDim))
      addInput({buffers.allocate(extent, builder.getI1Type()).memref,
                AffineMap::get(counters.size(), 0, dim)});
  }
}

void GenericBuilder::finish(ValueRange results) {
  SmallVector<Value> elements;
  for (auto [result, output] : llvm::zip_equal(results, outputs))
    elements.push_back(
        buffers.toElement(result, getElementTypeOrSelf(output.memref)));
  linalg::YieldOp::create(builder, elements);
  builder.restoreInsertionPoint(outside);
  boundLoops();

  SmallVector<utils::IteratorType> kinds;
  for (unsigned loop : llvm::seq(counters.size()))
    kinds.push_back(outputs.front().map.isFunctionOfDim(loop)
                        ? utils::IteratorType::parallel
                        : utils::IteratorType::reduction);
  auto maps = llvm::map_to_vector(llvm::concat<Operand>(inputs, outputs),
                                  std::mem_fn(&Operand::map));
  auto ins = llvm::map_to_vector(inputs, std::mem_fn(&Operand::memref));
  auto outs = llvm::map_to_vector(outputs, std::mem_fn(&Operand::memref));
  linalg::GenericOp::create(builder, ins, outs, maps, kinds)
      .getRegion()
      .takeBody(body);
}

} // namespace mlir::hlo
