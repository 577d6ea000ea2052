#include "mlir-hlo/Dialect/chlo/ChloOps.h"

#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Traits.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Transforms/InliningUtils.h"

#include "mlir-hlo/Dialect/chlo/ChloDialect.cpp.inc"

#define GET_OP_CLASSES
#include "mlir-hlo/Dialect/chlo/ChloOps.cpp.inc"

namespace mlir::chlo {

namespace {
struct InlinerInterface : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const final {
    return true;
  }
};
} // namespace

void ChloDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "mlir-hlo/Dialect/chlo/ChloOps.cpp.inc"
      >();
  addInterfaces<InlinerInterface>();
  allowUnknownOperations();
}

Attribute ChloDialect::parseAttribute(DialectAsmParser &parser,
                                      Type type) const {
  return getContext()->getLoadedDialect<mhlo::MhloDialect>()->parseAttribute(
      parser, type);
}

static ArrayRef<int64_t> getSizes(Value tensor) {
  return cast<ShapedType>(tensor.getType()).getShape();
}

SmallVector<int64_t> getBroadcastDimensions(Operation *op, Value operand) {
  int64_t rank = std::ssize(getSizes(op->getResult(0)));
  int64_t first = rank - std::ssize(getSizes(operand));
  auto given = op->getAttrOfType<DenseI64ArrayAttr>("broadcast_dimensions");
  if (given && first > 0 && first < rank)
    return llvm::to_vector(given.asArrayRef());
  return llvm::to_vector(llvm::seq(first, rank));
}

/// The sizes of `operand` in the dimensions of the result, with 1 in the rest.
static FailureOr<SmallVector<int64_t>> getAlignedSizes(Operation *op,
                                                       Value operand) {
  SmallVector<int64_t> aligned(getSizes(op->getResult(0)).size(), 1);
  SmallVector<int64_t> dims = getBroadcastDimensions(op, operand);
  if (dims.size() != getSizes(operand).size() ||
      !mhlo::areDistinctDims(std::ssize(aligned), dims))
    return op->emitOpError("needs a distinct dimension of its result for each "
                           "dimension of an operand");
  for (auto [dim, size] : llvm::zip_equal(dims, getSizes(operand)))
    aligned[dim] = size;
  return aligned;
}

LogicalResult verifyBroadcasting(Operation *op) {
  if (mhlo::hasUnrankedTensors(op))
    return success();
  SmallVector<int64_t> shape;
  size_t rank = 0;
  for (Value operand : op->getOperands()) {
    FailureOr<SmallVector<int64_t>> aligned = getAlignedSizes(op, operand);
    if (failed(aligned))
      return failure();
    if (!OpTrait::util::getBroadcastedShape(SmallVector<int64_t>(shape),
                                            *aligned, shape))
      return op->emitOpError("needs operands whose extents are equal or 1");
    rank = std::max(rank, getSizes(operand).size());
  }
  if (rank != shape.size() ||
      failed(verifyCompatibleShape(shape, getSizes(op->getResult(0)))))
    return op->emitOpError("needs the result shape that its operands imply");
  return success();
}

bool isRankAgnostic(Operation *op) {
  if (op->hasTrait<BroadcastingTrait>()) {
    auto given = op->getAttrOfType<DenseI64ArrayAttr>("broadcast_dimensions");
    return !given || given.empty();
  }
  if (auto cast = dyn_cast<mhlo::BitcastConvertOp>(op))
    return mhlo::getBitWidth(getElementTypeOrSelf(cast.getOperand())) ==
           mhlo::getBitWidth(cast.getType().getElementType());
  return mhlo::isElementwise(op) ||
         (isa_and_present<ChloDialect>(op->getDialect()) &&
          op->hasTrait<OpTrait::SameOperandsAndResultShape>());
}

LogicalResult RankSpecializationClusterOp::verifyRegions() {
  Block &body = getBody().front();
  if (!llvm::equal(body.getArgumentTypes(), getOperandTypes()))
    return emitOpError("needs a body whose arguments match its operands");
  if (!isa<RankSpecializationClusterYieldOp>(body.back()) ||
      !llvm::equal(body.back().getOperandTypes(), getResultTypes()))
    return emitOpError("needs a body that yields its results");
  for (Operation &op : body.without_terminator())
    if (!isRankAgnostic(&op))
      return op.emitOpError("cannot be in a cluster, as it depends on ranks");
  return success();
}

LogicalResult MinimumBroadcastShapesOp::verify() {
  if (getNumOperands() < 2 || getNumResults() != getNumOperands())
    return emitOpError("needs two shapes or more, and a result for each");
  return success();
}

LogicalResult TopKOp::verify() {
  return mhlo::TopKOp::verifyLike(*this, getKAttr().getInt());
}

LogicalResult ConstantLikeOp::verify() {
  if (!isa<IntegerAttr, FloatAttr, complex::NumberAttr>(getValue()) ||
      getValue().getType() != getType().getElementType())
    return emitOpError("needs a number of the element type of its result");
  return success();
}

} // namespace mlir::chlo
