// Turns expressions into arithmetic that import may evaluate again.

#ifndef MLIR_HLO_SYMBOLIC_EXTENTEMITTER_H
#define MLIR_HLO_SYMBOLIC_EXTENTEMITTER_H

#include "mlir-hlo/Symbolic/ExprEmitter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::hlo {

/// Emits `index` ops. A division is one of them, where kernels have bit tricks
/// that the shape analysis could not follow.
class ExtentEmitter : public ExprEmitter {
public:
  ExtentEmitter(ImplicitLocOpBuilder &builder, const Facts &facts)
      : ExprEmitter(builder, builder.getIndexType(), facts) {}

protected:
  Value emitAtom(const Atom &atom) override {
    if (atom.getKind() != Atom::Kind::FloorDiv)
      return ExprEmitter::emitAtom(atom);
    Value dividend = emit(atom.getLhs());
    return arith::FloorDivSIOp::create(builder, dividend,
                                       emit(max(atom.getRhs(), 1)));
  }
};

} // namespace mlir::hlo

#endif // MLIR_HLO_SYMBOLIC_EXTENTEMITTER_H
