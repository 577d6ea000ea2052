#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Emitter/Arithmetic.h"
#include "mlir-hlo/Transforms/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_COMPUTEONHOSTPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

using namespace mhlo;

/// A type that computes in another would not be that of the read it replaces.
static bool isOneInteger(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.hasStaticShape() && tensor.getNumElements() == 1 &&
         tensor.getElementType().isInteger() &&
         getComputeType(tensor.getElementType())
             .isInteger(tensor.getElementTypeBitWidth());
}

/// Whether `op` becomes plain `arith`, which is all that host code has.
static bool suitsHost(Operation *op) {
  return isa<AddOp, AndOp, BroadcastInDimOp, ClampOp, CompareOp, ConstantOp,
             ConvertOp, DivOp, MaxOp, MinOp, MulOp, NegOp, NotOp, OrOp, RemOp,
             ReshapeOp, SelectOp, SignOp, SizesOp, SubtractOp, XorOp>(op) &&
         isOneInteger(op->getResult(0).getType());
}

static Value emitScalar(Operation *op, ValueRange operands) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  if (auto constant = dyn_cast<ConstantOp>(op))
    return emitConstant(builder, *constant.getValue().value_begin<Attribute>());
  if (auto sizes = dyn_cast<SizesOp>(op)) {
    Type i64 = builder.getI64Type();
    Value extent = ExtentOp::create(builder, sizes.getValues().front());
    return emitConvert(builder,
                       arith::IndexCastOp::create(builder, i64, extent), i64,
                       sizes.getType().getElementType());
  }
  return isElementwise(op) ? emitElementwise(builder, op, operands)
                           : operands.front();
}

/// Reads an integer that is data as it is, and converts it afterwards.
static void convertAfterRead(tensor::ExtractOp read) {
  auto convert = read.getTensor().getDefiningOp<ConvertOp>();
  if (!convert || !suitsHost(convert) ||
      !isOneInteger(convert.getOperand().getType()))
    return;
  IRRewriter rewriter(read);
  ImplicitLocOpBuilder builder(read.getLoc(), read);
  Value data = tensor::ExtractOp::create(builder, convert.getOperand(),
                                         read.getIndices());
  rewriter.replaceOp(read, emitElementwise(builder, convert, data));
}

namespace {
struct ComputeOnHostPass : impl::ComputeOnHostPassBase<ComputeOnHostPass> {
  void runOnOperation() override {
    SetVector<Operation *> computable;
    SmallVector<tensor::ExtractOp> reads;
    auto isComputable = [&](Value tensor) {
      return computable.contains(tensor.getDefiningOp());
    };
    getOperation().walk([&](Operation *op) {
      if (suitsHost(op) && llvm::all_of(op->getOperands(), isComputable))
        computable.insert(op);
      if (auto read = dyn_cast<tensor::ExtractOp>(op);
          read && read.getType().isSignlessInteger() &&
          isComputable(read.getTensor()))
        reads.push_back(read);
    });

    DenseSet<Value> needed;
    for (tensor::ExtractOp read : reads)
      needed.insert(read.getTensor());
    for (Operation *op : llvm::reverse(computable))
      if (needed.contains(op->getResult(0)))
        needed.insert_range(op->getOperands());

    DenseMap<Value, Value> scalars;
    auto getScalar = [&](Value tensor) { return scalars.at(tensor); };
    for (Operation *op : computable)
      if (needed.contains(op->getResult(0)))
        scalars.try_emplace(
            op->getResult(0),
            emitScalar(op, llvm::map_to_vector(op->getOperands(), getScalar)));
    for (tensor::ExtractOp read : reads)
      IRRewriter(read).replaceOp(read, getScalar(read.getTensor()));
    getOperation().walk(convertAfterRead);
  }
};
} // namespace

} // namespace mlir::hlo
