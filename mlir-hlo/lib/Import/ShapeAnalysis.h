// Finds the symbolic shape of each value of a function, and the checks that
// those shapes rest on.

#ifndef MLIR_HLO_LIB_IMPORT_SHAPEANALYSIS_H
#define MLIR_HLO_LIB_IMPORT_SHAPEANALYSIS_H

#include "Evaluator.h"

#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"

namespace mlir::hlo {

class ShapeAnalysis {
public:
  explicit ShapeAnalysis(Block &body)
      : body(body), stages(body), evaluator(body, stages, solver) {}

  /// Visits the ops in order. It reports one that is wrong at every size.
  LogicalResult run();
  /// That op, if `run` failed for this reason.
  Operation *getContradiction() const { return contradiction; }

  const Solver &getSolver() const { return solver; }
  const Stages &getStages() const { return stages; }
  /// The shape that is right at every use of `value`.
  Shape getShape(Value value) const;
  /// The type that has to hold all that a branch or a loop may give as `value`.
  /// If some extent varies, this type has no symbols.
  RankedTensorType getPassedType(Value value) const;
  /// The elements of a shape operand. They may depend on checks before its op.
  const Shape &getElements(OpOperand &operand) const {
    return operandElements.at(&operand);
  }
  /// The same, in the symbols that are left at the end of the analysis.
  Shape getLastingElements(OpOperand &operand) const {
    return llvm::map_to_vector<4>(getElements(operand), [&](const Expr &value) {
      return solver.simplifyEverywhere(value);
    });
  }

private:
  class Context;

  /// For each dimension, the extent that a value always has, if there is one.
  using PassedShape = SmallVector<std::optional<Expr>>;

  void addInput(BlockArgument input);
  Shape getShapeHere(Value value) const;
  LogicalResult visit(Block &block);
  LogicalResult visit(Operation *op);
  LogicalResult visitAssertion(mhlo::CustomCallOp op);
  LogicalResult visitLibraryCall(mhlo::LibraryCallOp op);
  bool requireTrue(Value predicate, Check check);
  LogicalResult requireDeclaredShape(Value value, Shape shape, Operation *op);

  // In ControlFlowShapes.cpp.
  LogicalResult visitBranches(Operation *op);
  LogicalResult visitLoop(mhlo::WhileOp loop);
  LogicalResult visitRegion(Region &region, ArrayRef<PassedShape> arguments,
                            function_ref<void(ValueRange)> visitResults);
  FailureOr<bool> tryLoop(mhlo::WhileOp loop, ArrayRef<PassedShape> state);
  SmallVector<PassedShape> guessState(mhlo::WhileOp loop);
  LogicalResult receive(ValueRange values, ArrayRef<PassedShape> passed,
                        Operation *op);

  Block &body;
  Stages stages;
  Solver solver;
  Evaluator evaluator;
  DenseMap<Value, Shape> shapes;
  DenseMap<OpOperand *, Shape> operandElements;
  DenseMap<Value, PassedShape> passedShapes;
  /// The results of loops, and their dimensions, that were seen to change.
  DenseSet<std::pair<Value, size_t>> changingExtents;
  Operation *contradiction = nullptr;
};

/// Runs `attempt`, and puts its diagnostics in `errors`.
void holdErrors(MLIRContext *context, std::vector<Diagnostic> &errors,
                function_ref<void()> attempt);

/// The innermost block around `op` that a call need not enter, or null.
Block *findSkippableBlock(Operation *op);
/// Leaves in the block of a branch or a loop only an assertion that fails.
void replaceByFailure(Block &block, Location loc, StringRef message);

/// The check for something that `op` needs, with a message for the program's
/// user: it names inputs and values, and no symbols.
Check describe(const mhlo::Requirement &requirement, Operation *op,
               const Solver &solver);

/// Computes `op` with ops that have no shape operands. `getAmount` gives one
/// element of a shape operand, as a scalar of i64.
Value expandDynamicPad(mhlo::DynamicPadOp op, const ShapeAnalysis &analysis,
                       function_ref<Value(OpOperand &, int64_t)> getAmount);

/// The shape operands of a `dynamic_conv` or a `dynamic_reduce_window`.
MutableArrayRef<OpOperand> getWindowOperands(Operation *op);
/// Builds the op that has those as attributes.
Operation *fixWindow(Operation *op, const ShapeAnalysis &analysis);

/// `count` elements along `dim`, which are `stride` apart. The two scalars are
/// of i64, and the start is clamped so that all fit.
Value takeStrided(ImplicitLocOpBuilder &builder, Value tensor, int64_t dim,
                  const Expr &count, Value start, Value stride);

/// Rewrites the body to state what the analysis found.
LogicalResult materializeShapes(Block &body, const ShapeAnalysis &analysis);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_IMPORT_SHAPEANALYSIS_H
