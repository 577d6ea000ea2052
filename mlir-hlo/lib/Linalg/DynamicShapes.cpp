// The element emitter needs an expression for each extent. Where a type has
// only a `?`, the op's shape rule gives one, over the extents and the contents
// of buffers.

#include "BodyLowering.h"
#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"

namespace mlir::hlo {

using namespace mhlo;

/// Checks nothing at run time, as linalg does not.
class BodyLowering::Shapes : public ShapeContext {
public:
  Shapes(Operation *op, BodyLowering &owner) : ShapeContext(op), owner(owner) {}

  Shape getShape(Value operand) override { return hlo::getShape(operand); }
  Shape getElements(Value operand) override {
    return owner.emitExtents(operand);
  }

private:
  bool assume(const Requirement &requirement) override {
    if (requirement.kind == Requirement::Kind::Equal)
      owner.buffers.assumeEqual(requirement.lhs, requirement.rhs);
    return true;
  }

  BodyLowering &owner;
};

/// The elements of a small tensor of integers, in row-major order.
Shape BodyLowering::emitExtents(Value tensor) {
  if (std::optional<Shape> constant = getConstantElements(tensor))
    return *constant;
  Shape shape = getShape(tensor);
  Shape values;
  for (int64_t at : llvm::seq(*product(shape).getConstant()))
    values.push_back(
        indices.bind(elements.emitDataAsIndex(tensor, delinearize(at, shape))));
  return values;
}

LogicalResult BodyLowering::inferShapes(Operation *op) {
  SmallVector<Type> declared(op->getResultTypes());
  // A rule may need the shape of the result, as that of a reshape does.
  for (auto [result, output] :
       llvm::zip_equal(body.back().getOperands(), outputs))
    if (result.getDefiningOp() == op && !hasShape(result.getType()))
      result.setType(getTensorType(buffers.bindExtents(output),
                                   getElementTypeOrSelf(result)));
  Shapes rule(op, *this);
  if (failed(rule.apply()))
    return failure();
  Shape shape = rule.getResultShape();
  if (auto broadcast = dyn_cast<DynamicBroadcastInDimOp>(op))
    for (int64_t dim : broadcast.getKnownNonexpandingDimensions().value_or(
             ArrayRef<int64_t>()))
      shape[broadcast.getBroadcastDimensions()[dim]] =
          getShape(broadcast.getOperand())[dim];
  // A layout matters only where a buffer is read or written.
  for (auto [result, type] : llvm::zip_equal(op->getResults(), declared))
    result.setType(getTensorType(hasShape(type) ? getShape(type) : shape,
                                 getElementTypeOrSelf(type)));
  return success();
}

/// Replaces `op` by an `Op` on its first operands, with the attributes that
/// both have, and with `more`.
template <typename Op>
static Operation *replaceBy(Operation *op, unsigned operands,
                            ArrayRef<NamedAttribute> more = {}) {
  NamedAttrList attributes(more);
  for (StringRef name : Op::getAttributeNames())
    if (Attribute value = op->getAttr(name))
      attributes.append(name, value);
  return IRRewriter(op).replaceOpWithNewOp<Op>(
      op, op->getResultTypes(), op->getOperands().take_front(operands),
      attributes.getAttrs());
}

/// Once the result has a shape, each of these ops is one that the emitter
/// knows, or that another is a special case of.
Operation *BodyLowering::dropShapeOperands(Operation *op) {
  auto list = [&](ArrayRef<Expr> values) {
    return ExprListAttr::get(op->getContext(), Shape(values));
  };
  auto embed = [&](ArrayRef<Expr> low, Shape steps) {
    for (Expr &holes : steps)
      holes += 1;
    return replaceBy<EmbedOp>(op, 2,
                              {{"starts", list(low)}, {"steps", list(steps)}});
  };
  return TypeSwitch<Operation *, Operation *>(op)
      .Case([&](DynamicIotaOp) { return replaceBy<IotaOp>(op, 0); })
      .Case([&](DynamicReshapeOp) { return replaceBy<ReshapeOp>(op, 1); })
      .Case([&](DynamicBroadcastInDimOp) {
        return replaceBy<BroadcastInDimOp>(op, 1);
      })
      .Case([&](DynamicGatherOp) { return replaceBy<GatherOp>(op, 2); })
      .Case([&](GetDimensionSizeOp size) {
        Expr extent = getShape(size.getOperand())[size.getDimension()];
        return replaceBy<SizesOp>(op, 0, {{"values", list(extent)}});
      })
      .Case([&](PadOp pad) {
        return embed(Shape(pad.getEdgePaddingLow()),
                     Shape(pad.getInteriorPadding()));
      })
      .Case([&](DynamicPadOp pad) {
        Shape low = emitExtents(pad.getEdgePaddingLow());
        return embed(low, emitExtents(pad.getInteriorPadding()));
      })
      .Case([&](DotOp dot) {
        return replaceBy<DotGeneralOp>(
            op, 2, {{"dot_dimension_numbers", dot.getDotDimensionNumbers()}});
      })
      .Case([&](DynamicConvOp conv) {
        return replaceBy<ConvolutionOp>(
            op, 2,
            {{"symbolic_padding", list(emitExtents(conv.getPadding()))}});
      })
      .Default(op);
}

} // namespace mlir::hlo
