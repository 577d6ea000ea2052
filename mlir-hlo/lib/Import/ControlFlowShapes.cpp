// The shape analysis of branches and loops. An extent that is not proven to be
// the same on every path becomes a new symbol, where the value is received.

#include "ShapeAnalysis.h"

#include <thread>

namespace mlir::hlo {

using namespace mhlo;

RankedTensorType ShapeAnalysis::getPassedType(Value value) const {
  Shape shape;
  for (const std::optional<Expr> &extent : passedShapes.at(value))
    shape.push_back(extent ? solver.simplifyEverywhere(*extent)
                           : Expr(ShapedType::kDynamic));
  Type element = getElementTypeOrSelf(value);
  if (!llvm::is_contained(passedShapes.at(value), std::nullopt))
    return getTensorType(shape, element);
  auto getSize = [](const Expr &extent) {
    return extent.getConstant().value_or(ShapedType::kDynamic);
  };
  return RankedTensorType::get(llvm::map_to_vector(shape, getSize), element);
}

LogicalResult ShapeAnalysis::receive(ValueRange values,
                                     ArrayRef<PassedShape> passed,
                                     Operation *op) {
  for (auto [value, extents] : llvm::zip_equal(values, passed)) {
    passedShapes[value] = extents;
    Shape shape;
    for (const std::optional<Expr> &extent : extents)
      shape.push_back(extent ? *extent
                             : solver.addSymbol({Symbol::Kind::PassedExtent,
                                                 stages.getDefinition(value),
                                                 /*isSigned=*/false, value,
                                                 std::ssize(shape)}));
    if (failed(requireDeclaredShape(value, shape, op)))
      return failure();
  }
  return success();
}

/// `visitResults` may rely on all the checks of the region.
LogicalResult
ShapeAnalysis::visitRegion(Region &region, ArrayRef<PassedShape> arguments,
                           function_ref<void(ValueRange)> visitResults) {
  Block &block = region.front();
  return solver.inRegion(stages.getEntry(&block), [&] {
    if (failed(
            receive(block.getArguments(), arguments, region.getParentOp())) ||
        failed(visit(block)))
      return failure();
    visitResults(block.getTerminator()->getOperands());
    return success();
  });
}

LogicalResult ShapeAnalysis::visitBranches(Operation *op) {
  Stage entry = stages.getEntry(&op->getRegion(0).front());
  SmallVector<PassedShape> results;
  auto propose = [&](ValueRange values) {
    for (Value value : values) {
      PassedShape &shape = results.emplace_back();
      for (const Expr &extent : getShapeHere(value))
        shape.push_back(solver.getStage(extent) < entry ? std::optional(extent)
                                                        : std::nullopt);
    }
  };
  auto confirm = [&](ValueRange values) {
    for (auto [value, proposed] : llvm::zip_equal(values, results))
      for (auto [extent, same] : llvm::zip_equal(getShapeHere(value), proposed))
        if (same && !solver.proves(solver.simplify(extent - *same),
                                   /*isEquality=*/true))
          same.reset();
  };
  if (failed(visitRegion(op->getRegion(0), {}, propose)))
    return failure();
  for (Region &branch : op->getRegions().drop_front())
    if (failed(visitRegion(branch, {}, confirm)))
      return failure();
  return receive(op->getResults(), results, op);
}

/// Each extent keeps its initial value, unless it has been seen to change.
SmallVector<ShapeAnalysis::PassedShape>
ShapeAnalysis::guessState(WhileOp loop) {
  SmallVector<PassedShape> state;
  for (auto [init, result] :
       llvm::zip_equal(loop.getInits(), loop.getResults())) {
    PassedShape &shape = state.emplace_back();
    for (const Expr &extent : getShapeHere(init))
      shape.push_back(changingExtents.contains({result, shape.size()})
                          ? std::nullopt
                          : std::optional(extent));
  }
  return state;
}

/// Whether an iteration keeps all that `state` says. It notes what does not.
FailureOr<bool> ShapeAnalysis::tryLoop(WhileOp loop,
                                       ArrayRef<PassedShape> state) {
  bool isKept = true;
  auto compare = [&](ValueRange values) {
    for (auto [value, guessed, result] :
         llvm::zip_equal(values, state, loop.getResults()))
      for (auto [dim, extent, same] :
           llvm::enumerate(getShapeHere(value), guessed))
        if (same && !solver.proves(solver.simplify(extent - *same),
                                   /*isEquality=*/true)) {
          changingExtents.insert({result, dim});
          isKept = false;
        }
  };
  if (failed(visitRegion(loop.getCond(), state, [](ValueRange) {})) ||
      failed(visitRegion(loop.getBody(), state, compare)))
    return failure();
  return isKept;
}

// Other threads may be at work on other functions.
void holdErrors(MLIRContext *context, std::vector<Diagnostic> &errors,
                function_ref<void()> attempt) {
  std::thread::id thread = std::this_thread::get_id();
  ScopedDiagnosticHandler handler(context, [&](Diagnostic &error) {
    if (std::this_thread::get_id() != thread)
      return failure();
    errors.push_back(std::move(error));
    return success();
  });
  attempt();
}

/// Adds each dynamic extent of the state. Gives false if none was missing.
static bool expectAllToChange(WhileOp loop,
                              DenseSet<std::pair<Value, size_t>> &changing) {
  size_t before = changing.size();
  for (Value result : loop.getResults())
    for (auto [dim, size] :
         llvm::enumerate(cast<ShapedType>(result.getType()).getShape()))
      if (ShapedType::isDynamic(size))
        changing.insert({result, dim});
  return changing.size() > before;
}

/// Proves by induction which extents stay. Each wrong guess is taken back, and
/// is never made again, even when a loop around this one tries anew.
LogicalResult ShapeAnalysis::visitLoop(WhileOp loop) {
  Solver solverBefore = solver;
  DenseMap<Value, Shape> findingsBefore = evaluator.getFindings();
  while (true) {
    SmallVector<PassedShape> state = guessState(loop);
    std::vector<Diagnostic> errors;
    FailureOr<bool> isKept;
    holdErrors(loop.getContext(), errors,
               [&] { isKept = tryLoop(loop, state); });
    if (isKept.value_or(false))
      return receive(loop.getResults(), state, loop);
    // An op may be wrong only at the guessed sizes, and never run at them.
    if (failed(isKept) && !expectAllToChange(loop, changingExtents)) {
      for (Diagnostic &error : errors)
        loop.getContext()->getDiagEngine().emit(std::move(error));
      return failure();
    }
    solver = solverBefore;
    evaluator.getFindings() = findingsBefore;
  }
}

} // namespace mlir::hlo
