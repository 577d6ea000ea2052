#include "WeightAnalysis.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Transforms/Passes.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_ASSIGNLAYOUTSPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

int64_t TargetDescription::getPanelWidth(int64_t columns,
                                         Type accumulator) const {
  int64_t bytes = getLaneBytes(accumulator);
  int64_t width = std::max<int64_t>(panelBytes / bytes, 1);
  while (ShapedType::isStatic(columns) && width >= 2 * columns && width > 1 &&
         width * bytes > vectorBytes)
    width /= 2;
  return width;
}

static void copyToLayout(OpOperand &operand, const Layout &layout) {
  ImplicitLocOpBuilder builder(operand.getOwner()->getLoc(),
                               operand.getOwner());
  Value tensor = operand.get();
  Type type =
      getTensorType(getShape(tensor), getElementTypeOrSelf(tensor), layout);
  operand.set(mhlo::CopyOp::create(builder, type, tensor));
}

/// Whether `tensor` can be the last value of a contraction's epilogue.
static bool endsEpilogue(Value tensor) {
  Operation *op = tensor.getDefiningOp();
  if (!op || !tensor.hasOneUse())
    return false;
  return isa<mhlo::DotGeneralOp>(op) ||
         ((isReshape(op) || mhlo::isElementwise(op)) &&
          llvm::any_of(op->getOperands(), endsEpilogue));
}

/// Whether rows of the transposed tensor are joined into longer ones. Reading
/// those in the operand's own order would take a division for each element.
static bool hasJoinedRows(mhlo::TransposeOp transpose) {
  ArrayRef<int64_t> permutation = transpose.getPermutation();
  if (permutation.empty() ||
      permutation.back() + 1 != std::ssize(permutation) ||
      !transpose->hasOneUse())
    return false;
  auto reshape = dyn_cast<mhlo::ReshapeOp>(*transpose->user_begin());
  return reshape && reshape.getType().getRank() > 0 &&
         getShape(reshape.getType()).back() !=
             getShape(transpose.getType()).back();
}

/// A tile reads its rows of the left operand side by side, once for each panel.
/// With several panels, it pays to make those rows contiguous first.
static void straightenRows(mhlo::DotGeneralOp dot) {
  constexpr int64_t kManyColumns = 128;
  auto transpose =
      skipReshapes(dot.getLhs()).getDefiningOp<mhlo::TransposeOp>();
  if (transpose && movesLastDimension(transpose) && transpose->hasOneUse() &&
      getShape(dot.getType())[2].getConstant().value_or(kManyColumns) >=
          kManyColumns)
    copyToLayout(*transpose->use_begin(), {});
}

/// Whether a loop multiplies by one matrix from outside, as a recurrent layer
/// does. It can then be packed ahead of the loop. Batches are left as they are,
/// since attention does not fuse with packed operands.
static bool reusesMatrix(mhlo::DotGeneralOp dot) {
  auto loop = dot->getParentOfType<LoopLikeOpInterface>();
  RankedTensorType type = dot.getRhs().getType();
  Value matrix = dot.getRhs();
  while (matrix.getDefiningOp() && isView(matrix.getDefiningOp()))
    matrix = matrix.getDefiningOp()->getOperand(0);
  return loop && loop.isDefinedOutsideOfLoop(matrix) && type.hasStaticShape() &&
         type.getDimSize(0) == 1 &&
         getElementCount(matrix) == type.getNumElements();
}

namespace {
struct AssignLayoutsPass : impl::AssignLayoutsPassBase<AssignLayoutsPass> {
  using Base::Base;

  void runOnOperation() override {
    func::FuncOp function = getOperation();
    if (failed(checkSymbolicShapes(function)))
      return signalPassFailure();

    WeightAnalysis weights(function);
    function.walk([&](mhlo::DotGeneralOp dot) {
      if (panelBytes == 0 || !isNormalized(dot) || weights.isFixed(dot))
        return;
      if (weights.isWorthStoring(dot.getRhs()) || reusesMatrix(dot))
        packIntoPanels(dot);
      if (!weights.isFixed(dot.getLhs()))
        straightenRows(dot);
    });

    function.walk([](mhlo::TransposeOp transpose) {
      if (hasJoinedRows(transpose) && endsEpilogue(transpose.getOperand()))
        copyToLayout(transpose->getOpOperand(0),
                     {llvm::to_vector(transpose.getPermutation()), {}});
    });
  }

  void packIntoPanels(mhlo::DotGeneralOp dot) {
    int64_t width = TargetDescription{panelBytes, vectorBytes}.getPanelWidth(
        dot.getType().getDimSize(2), getAccumulatorType(dot));
    copyToLayout(dot.getRhsMutable(), getPanelLayout(width));
  }
};
} // namespace

} // namespace mlir::hlo
