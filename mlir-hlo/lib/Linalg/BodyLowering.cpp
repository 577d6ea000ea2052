#include "BodyLowering.h"

#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mlir::hlo {

using namespace mhlo;

//===----------------------------------------------------------------------===//
// What is supported
//===----------------------------------------------------------------------===//

static bool hasArithmetic(Operation *op) {
  if (isa<BitcastConvertOp>(op))
    return getBitWidth(getElementTypeOrSelf(op->getOperand(0))) ==
           getBitWidth(getElementTypeOrSelf(op->getResult(0)));
  return isElementwise(op) && !isa<ComplexOp, ImagOp, RealOp>(op);
}

/// Whether `op` may be in a region that combines scalars.
static bool isScalarOp(Operation *op) {
  return isa<ReturnOp>(op) || hasArithmetic(op) ||
         (isa<ConstantOp>(op) && isGenerator(op));
}

static bool isTensorOp(Operation *op) {
  if (isElementwise(op))
    return hasArithmetic(op);
  return isEmittable(op) ||
         isa<ConstantOp, ConvolutionOp, DotGeneralOp, DotOp,
             DynamicBroadcastInDimOp, DynamicConvOp, DynamicGatherOp,
             DynamicIotaOp, DynamicPadOp, DynamicReshapeOp, GetDimensionSizeOp,
             RealDynamicSliceOp, ReduceOp, ReduceWindowOp, ScatterOp>(op);
}

Operation *findUnsupportedOp(Block &body) {
  for (Operation &op : body.without_terminator()) {
    if (!isTensorOp(&op) || hasUnrankedTensors(&op))
      return &op;
    for (Region &region : op.getRegions())
      for (Operation &nested : region.getOps())
        if (!isScalarOp(&nested))
          return &nested;
  }
  return nullptr;
}

//===----------------------------------------------------------------------===//
// Tensors in buffers
//===----------------------------------------------------------------------===//

void BodyLowering::setBuffer(Value tensor, Value memref) {
  stored[tensor] = memref;
  Type type = tensor.getType();
  Buffer buffer{memref, getStorageShape(type)};
  elements.define(tensor, [this, type, buffer](ArrayRef<Expr> index) {
    Index at = getStorageIndex(type, index);
    return generic ? generic->read(buffer, at) : buffers.load(buffer, at);
  });
}

std::optional<Buffer> BodyLowering::findRowMajorBuffer(Value tensor) const {
  if (!stored.contains(tensor) || !getLayout(tensor.getType()).isRowMajor())
    return std::nullopt;
  return Buffer{stored.at(tensor), getShape(tensor)};
}

/// Gives a row-major buffer to compute `tensor` in, which then holds it. That
/// is an output where it can be.
Buffer BodyLowering::getDestination(Value tensor) {
  Buffer buffer{Value(), getShape(tensor)};
  for (auto [result, output, layout] :
       llvm::zip_equal(body.back().getOperands(), outputs, outputLayouts))
    if (result == tensor && layout.isRowMajor())
      buffer.memref = output;
  if (!buffer.memref)
    buffer = buffers.allocate(buffer.shape, getElementTypeOrSelf(tensor));
  setBuffer(tensor, buffer.memref);
  return buffer;
}

void BodyLowering::defineConstant(ConstantOp op) {
  if (isGenerator(op))
    return;
  OpBuilder detached(op.getContext());
  MemRefType type = lmhlo::getBufferType(op.getType());
  auto global = memref::GlobalOp::create(
      detached, op.getLoc(), "constant", builder.getStringAttr("private"), type,
      op.getValue(), /*constant=*/true, /*alignment=*/nullptr);
  StringAttr name = globals.insert(global);
  setBuffer(op, memref::GetGlobalOp::create(builder, type, name.getValue()));
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

void BodyLowering::emitLoops(ArrayRef<Expr> extents, LoopBody emitBody) {
  if (indices.simplify(product(extents)) == 0)
    return;
  GenericBuilder loops(buffers, extents);
  ElementEmitter::Scope scope(elements);
  llvm::SaveAndRestore current(generic, &loops);
  loops.finish(emitBody(loops));
}

/// The inverse of `getStorageIndex`. The rest of a last block repeats an
/// element.
static Index getTensorIndex(Type type, ArrayRef<Expr> storageIndex) {
  Shape shape = getShape(type);
  Layout layout = getLayout(type);
  Index index(storageIndex.take_front(shape.size()));
  if (!layout.order.empty())
    applyPermutationToVector(index, invertPermutationVector(layout.order));
  for (auto [block, inner] : llvm::reverse(llvm::zip_equal(
           layout.blocks, storageIndex.drop_front(shape.size())))) {
    auto [dim, size] = block;
    index[dim] = min(index[dim] * size + inner, shape[dim] - 1);
  }
  return index;
}

/// Writes `tensors` in one loop nest, in the shape and the layout of `type`.
void BodyLowering::writeElements(ValueRange tensors, ArrayRef<Buffer> targets,
                                 Type type) {
  emitLoops(getStorageShape(type), [&](GenericBuilder &loops) {
    for (const Buffer &target : targets)
      loops.addOutput(target, loops.getIndex());
    Index index = getTensorIndex(type, loops.getIndex());
    SmallVector<Value> results;
    for (auto [tensor, target] : llvm::zip_equal(tensors, targets))
      results.push_back(emitAs(target.getElementType(), tensor, index));
    return results;
  });
}

void BodyLowering::writeResults() {
  // Results of one shape and layout share their loops, and so their producers.
  llvm::MapVector<Type, std::pair<SmallVector<Value>, SmallVector<Buffer>>>
      groups;
  for (auto [result, output, layout] :
       llvm::zip_equal(body.back().getOperands(), outputs, outputLayouts)) {
    if (stored.lookup(result) == output)
      continue;
    Type type = getTensorType(getShape(result), builder.getI1Type(), layout);
    auto &[tensors, targets] = groups[type];
    tensors.push_back(result);
    targets.push_back({output, getStorageShape(type)});
  }
  for (auto &[type, group] : groups) {
    auto &[tensors, targets] = group;
    if (tensors.size() == 1 && getLayout(type).isRowMajor())
      write(tensors.front(), targets.front());
    else
      writeElements(tensors, targets, type);
  }
}

void BodyLowering::visit(Operation *op) {
  TypeSwitch<Operation *>(op)
      .Case([&](ConstantOp constant) { defineConstant(constant); })
      .Case([&](ReshapeOp reshape) {
        std::optional<Buffer> from = findRowMajorBuffer(reshape.getOperand());
        if (from && from->getType().getLayout().isIdentity())
          setBuffer(reshape, buffers.reshape(*from, getShape(reshape)).memref);
      })
      .Case<DynamicSliceOp, RealDynamicSliceOp>([&](auto) { defineSlice(op); })
      .Case([&](ScatterOp scatter) { emitScatter(scatter); })
      .Case([&](ReduceOp reduce) { emitReduce(reduce); })
      .Case([&](ReduceWindowOp reduce) { emitReduceWindow(reduce); })
      .Case([&](DotGeneralOp dot) { emitDot(dot); })
      .Case([&](ConvolutionOp convolution) { emitConvolution(convolution); });
}

LogicalResult BodyLowering::lower(ValueRange inputs, ValueRange results) {
  outputs = results;
  outputLayouts = llvm::map_to_vector(body.back().getOperandTypes(), getLayout);
  for (auto [tensor, input] : llvm::zip_equal(body.getArguments(), inputs)) {
    if (!hasShape(tensor.getType()))
      tensor.setType(getTensorType(buffers.bindExtents(input),
                                   getElementTypeOrSelf(tensor)));
    setBuffer(tensor, input);
  }
  for (Operation &op : llvm::make_early_inc_range(body.without_terminator())) {
    if (failed(inferShapes(&op)))
      return failure();
    visit(dropShapeOperands(&op));
  }
  writeResults();
  buffers.freeTemporaries();
  return success();
}

} // namespace mlir::hlo
