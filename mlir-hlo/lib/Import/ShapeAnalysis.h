// Finds the symbolic shape of each value of a function, and the checks that
// those shapes rest on.

#ifndef MLIR_HLO_LIB_IMPORT_SHAPEANALYSIS_H
#define MLIR_HLO_LIB_IMPORT_SHAPEANALYSIS_H

#include "Evaluator.h"

#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"

namespace mlir::hlo {

class ShapeAnalysis {
public:
  explicit ShapeAnalysis(Block &body) : body(body), evaluator(body, solver) {}

  /// Visits the ops in order. It reports one that is wrong at every size.
  LogicalResult run();

  const Solver &getSolver() const { return solver; }
  /// The shape that is right at every use of `value`.
  Shape getShape(Value value) const;
  /// The elements of a shape operand. They may depend on checks before its op.
  const Shape &getElements(OpOperand &operand) const {
    return operandElements.at(&operand);
  }

private:
  class Context;

  void addInput(BlockArgument input);
  Shape getShapeHere(Value value) const;
  LogicalResult visit(Operation *op);
  LogicalResult visitAssertion(mhlo::CustomCallOp op);
  bool requireTrue(Value predicate, Check check);

  Block &body;
  Solver solver;
  Evaluator evaluator;
  DenseMap<Value, Shape> shapes;
  DenseMap<OpOperand *, Shape> operandElements;
};

/// The check for something that `op` needs, with a message for the program's
/// user: it names inputs and values, and no symbols.
Check describe(const mhlo::Requirement &requirement, Operation *op,
               const Solver &solver);

/// Rewrites the body to state what the analysis found.
LogicalResult materializeShapes(Block &body, const ShapeAnalysis &analysis);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_IMPORT_SHAPEANALYSIS_H
