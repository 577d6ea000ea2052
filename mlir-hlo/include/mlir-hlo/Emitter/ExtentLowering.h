// Replaces `mhlo.symbol`, `mhlo.extent` and `mhlo.require` by host code.

#ifndef MLIR_HLO_EMITTER_EXTENTLOWERING_H
#define MLIR_HLO_EMITTER_EXTENTLOWERING_H

#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Symbolic/Facts.h"

namespace mlir::hlo {

/// Follows the symbols and the facts of one function. A subclass chooses the
/// arithmetic, and what a requirement does when it fails.
class ExtentLowering {
public:
  explicit ExtentLowering(Operation *function)
      : builder(function->getLoc(), function->getContext()),
        function(function) {}
  virtual ~ExtentLowering() = default;

  LogicalResult run();

protected:
  /// Gives the value of a symbol the type that the arithmetic has.
  virtual Value convertSymbol(Value index) { return index; }
  /// These emit in place of an op, all of whose symbols are defined.
  virtual Value emitIndex(const Expr &expr) = 0;
  virtual LogicalResult emitRequirement(mhlo::RequireOp op) = 0;

  /// Whether `op` is met, where its condition is `value`.
  Value emitIsMet(mhlo::RequireOp op, Value value);

  ImplicitLocOpBuilder builder;
  DenseMap<unsigned, Value> symbols;
  Facts facts;

private:
  LogicalResult lower(Operation *op);
  LogicalResult verifyDefined(ArrayRef<Expr> exprs);

  Operation *function;
  /// The block that `facts` hold in, or null once they are out of date.
  Block *factsBlock = nullptr;
};

} // namespace mlir::hlo

#endif // MLIR_HLO_EMITTER_EXTENTLOWERING_H
