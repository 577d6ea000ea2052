// LAPACK reads a row-major matrix as its transpose. The calls here make up for
// that in their options, so no data moves.

#include "LibraryCall.h"
#include "Shaping.h"
#include "mlir-hlo/Decompose/Passes.h"
#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_CALLLIBRARIESPASS
#include "mlir-hlo/Decompose/Passes.h.inc"

using namespace mhlo;

namespace {
/// Turns what a shape rule needs into shape assertions. The rules that it
/// serves only equate extents of operands, with each other or with numbers.
class Assertions : public ShapeContext {
public:
  Assertions(ImplicitLocOpBuilder &builder, Operation *op)
      : ShapeContext(op), builder(builder) {}

  Shape getShape(Value operand) override {
    Shape shape;
    for (const Extent &extent : Tensor(builder, operand).getExtents()) {
      const auto *size = std::get_if<int64_t>(&extent);
      shape.push_back(size ? Expr(*size) : Expr::symbol(symbols.size()));
      symbols.push_back(extent);
    }
    return shape;
  }

  Shape getElements(Value) override {
    llvm_unreachable("these ops have no shape operand");
  }

  Extent getExtent(const Expr &expr) const {
    if (std::optional<unsigned> id = expr.getSymbol())
      return symbols[*id];
    return expr.getConstant().value_or(0);
  }

private:
  bool assume(const Requirement &requirement) override {
    Tensor lhs(builder, getExtent(requirement.lhs));
    Tensor rhs(builder, getExtent(requirement.rhs));
    assertShape(lhs == rhs,
                op->getName().stripDialect() + " needs " +
                    requirement.constraint.need + ", but got {0} and {1}",
                {Value(lhs), Value(rhs)});
    return true;
  }

  ImplicitLocOpBuilder &builder;
  Extents symbols;
};
} // namespace

static LibraryCall describe(FftOp op) {
  FftType type = op.getFftType();
  StringRef function = type == FftType::RFFT    ? "r2c"
                       : type == FftType::IRFFT ? "c2r"
                                                : "c2c";
  CallOptions options = {{"dimensions", op.getFftLength().size()}};
  if (function == "c2c")
    options.emplace_back("inverse", type == FftType::IFFT);
  return {"fft", function, options, {}, {}};
}

static LibraryCall describe(CholeskyOp op) {
  return {"lapack", "cholesky", {{"uplo", op.getLower() ? 'U' : 'L'}}, {}, {}};
}

static LibraryCall describe(TriangularSolveOp op) {
  TransposeKind kind = op.getTransposeA();
  CallOptions options = {{"side", op.getLeftSide() ? 'R' : 'L'},
                         {"uplo", op.getLower() ? 'U' : 'L'},
                         {"trans_x", kind == TransposeKind::ADJOINT     ? 'C'
                                     : kind == TransposeKind::TRANSPOSE ? 'T'
                                                                        : 'N'},
                         {"diag", op.getUnitDiagonal() ? 'U' : 'N'}};
  return {"lapack", "trsm", options, {}, {}};
}

static LogicalResult replaceByCall(Operation *op, LibraryCall call) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Assertions assertions(builder, op);
  if (failed(assertions.apply()))
    return failure();
  auto widen = [&](Value tensor) {
    Type element = getElementTypeOrSelf(tensor);
    return getBitWidth(element) < 32 ? builder.getF32Type() : element;
  };
  for (Value operand : op->getOperands())
    call.inputs.push_back(Tensor(builder, operand).convert(widen(operand)));
  Extents extents;
  for (const Expr &extent : assertions.getResultShape())
    extents.push_back(assertions.getExtent(extent));
  call.results = {{extents, widen(op->getResult(0))}};
  replaceOp(op, call.emit(builder));
  return success();
}

namespace {
struct CallLibrariesPass : impl::CallLibrariesPassBase<CallLibrariesPass> {
  void runOnOperation() override {
    WalkResult walk = getOperation().walk([](Operation *op) -> WalkResult {
      return TypeSwitch<Operation *, LogicalResult>(op)
          .Case<CholeskyOp, FftOp, TriangularSolveOp>(
              [](auto known) { return replaceByCall(known, describe(known)); })
          .Default(success());
    });
    if (walk.wasInterrupted())
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
