// The ops on buffers that upstream's dialects have.

#include "Raiser.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::hlo {

//===----------------------------------------------------------------------===//
// Storages
//===----------------------------------------------------------------------===//

LogicalResult Raiser::raiseAllocation(Operation *op) {
  Value buffer = op->getResult(0);
  auto type = cast<MemRefType>(buffer.getType());
  auto clone = dyn_cast<bufferization::CloneOp>(op);
  Shape sizes = clone ? getView(clone.getInput()).sizes
                      : getIndices(getMixedValues(type.getShape(),
                                                  op->getOperands().take_front(
                                                      type.getNumDynamicDims()),
                                                  builder));
  buffers[buffer] = memory.allocate(type, sizes);
  return clone ? memory.copy(getView(clone.getInput()), getView(buffer), op)
               : success();
}

/// A tensor has no owner. The flags that say who frees a buffer become false,
/// which at most makes the program clone one.
LogicalResult Raiser::raiseDeallocation(Operation *op) {
  if (auto dealloc = dyn_cast<memref::DeallocOp>(op))
    memory.state[getView(dealloc.getMemref()).storage].freedAt = op;
  for (Value flag : op->getResults())
    values.map(flag, arith::ConstantIntOp::create(builder, 0, 1));
  if (!isa<func::CallOp>(op))
    return success();
  // The helper of `--bufferization-lower-deallocations` writes two lists.
  Type i1 = builder.getI1Type();
  auto isFlags = [&](Type type) {
    return isa<MemRefType>(type) && getElementTypeOrSelf(type) == i1;
  };
  if (op->getNumOperands() != 5 || op->getNumResults() != 0 ||
      !llvm::all_of(op->getOperands().take_back(3).getTypes(), isFlags))
    return op->emitOpError("needs the signature of upstream's dealloc_helper");
  for (Value flags : op->getOperands().take_back(2)) {
    Value none = zeros(builder, indices.emitExtents(getView(flags).sizes), i1);
    if (failed(writeAll(flags, none, op)))
      return failure();
  }
  return success();
}

LogicalResult Raiser::raiseGlobal(memref::GetGlobalOp op) {
  auto global = symbolTable.lookup<memref::GlobalOp>(op.getName());
  auto value = dyn_cast_or_null<ElementsAttr>(global.getInitialValueAttr());
  if (!value)
    return op.emitOpError("needs a global with an initial value");
  Value tensor;
  if (op.getType().getElementType().isIndex())
    tensor = castElements(arith::ConstantOp::create(builder, value),
                          builder.getI64Type());
  else
    tensor = mhlo::ConstantOp::create(builder, value);
  buffers[op] = memory.hold(op.getType(), tensor);
  getView(op).storage->isGlobal = true;
  return success();
}

//===----------------------------------------------------------------------===//
// Views
//===----------------------------------------------------------------------===//

FailureOr<Shape> Raiser::getReshapedSizes(Operation *op) {
  if (auto expand = dyn_cast<memref::ExpandShapeOp>(op))
    return getIndices(expand.getMixedOutputShape());
  Shape sizes;
  if (auto collapse = dyn_cast<memref::CollapseShapeOp>(op)) {
    ArrayRef<Expr> source = getView(collapse.getSrc()).sizes;
    for (ArrayRef<int64_t> group : collapse.getReassociationIndices())
      sizes.push_back(product(source.slice(group.front(), group.size())));
    return sizes;
  }
  const View &shape = getView(cast<memref::ReshapeOp>(op).getShape());
  for (int64_t dim : llvm::seq(shape.sizes[0].getConstant().value_or(0))) {
    FailureOr<Value> size = memory.load(shape, {dim}, op);
    if (failed(size))
      return failure();
    sizes.push_back(indices.get(castElements(*size, builder.getIndexType())));
  }
  return sizes;
}

LogicalResult Raiser::raiseView(Operation *op) {
  const View *view = &getView(op->getOperand(0));
  if (auto subview = dyn_cast<memref::SubViewOp>(op)) {
    Shape sizes = getIndices(subview.getMixedSizes());
    view = views.slice(view, getIndices(subview.getMixedOffsets()), sizes,
                       getIndices(subview.getMixedStrides()));
    view = view ? views.dropUnitDims(view, subview.getDroppedDims()) : nullptr;
  } else if (auto cast = dyn_cast<memref::ReinterpretCastOp>(op)) {
    view = views.reinterpret(view, getIndices(cast.getMixedSizes()),
                             {getIndex(cast.getMixedOffsets().front()),
                              getIndices(cast.getMixedStrides())});
  } else if (auto transpose = dyn_cast<memref::TransposeOp>(op)) {
    SmallVector<int64_t> order;
    for (unsigned dim : llvm::seq(transpose.getPermutation().getNumResults()))
      order.push_back(transpose.getPermutation().getDimPosition(dim));
    view = views.transpose(view, order);
  } else if (isa<memref::CollapseShapeOp, memref::ExpandShapeOp,
                 memref::ReshapeOp>(op)) {
    FailureOr<Shape> sizes = getReshapedSizes(op);
    if (failed(sizes))
      return failure();
    view = views.reshape(view, *sizes);
  }
  if (!view)
    return op->emitOpError("depends on the strides of a buffer whose layout "
                           "is not row-major");
  buffers[op->getResult(0)] = view;

  Shape stated(cast<ShapedType>(op->getResult(0).getType()).getShape());
  for (auto [extent, size] : llvm::zip_equal(stated, view->sizes))
    if (extent == ShapedType::kDynamic)
      extent = size;
  indices.requireEqual(view->sizes, stated, "a buffer", "its type");
  return success();
}

LogicalResult Raiser::raiseMetadata(memref::ExtractStridedMetadataOp op) {
  const View &view = getView(op.getSource());
  buffers[op.getBaseBuffer()] = views.base(&view);
  values.map(op.getOffset(), indices.emit(view.strides.offset));
  for (auto [old, size] : llvm::zip_equal(op.getSizes(), view.sizes))
    values.map(old, indices.emit(size));
  for (auto [old, step] : llvm::zip_equal(op.getStrides(), view.strides.steps))
    values.map(old, indices.emit(step));
  return success();
}

/// Raises `memref.dim`, or `shape.shape_of` if there is no `dim`.
LogicalResult Raiser::raiseDim(Operation *op, Value buffer, Value dim) {
  const Shape &sizes = getView(buffer).sizes;
  Value result = op->getResult(0);
  int64_t position = dim ? getIndex(dim).getConstant().value_or(-1) : -1;
  if (position >= 0 && position < std::ssize(sizes)) {
    values.map(result, indices.emit(sizes[position]));
    return success();
  }
  Value shape = tensor::FromElementsOp::create(
      builder, shape::getExtentTensorType(op->getContext(), std::ssize(sizes)),
      llvm::map_to_vector(
          sizes, [&](const Expr &size) { return indices.emit(size); }));
  if (dim)
    shape = tensor::ExtractOp::create(builder, shape, values.lookup(dim));
  else if (isa<shape::ShapeType>(result.getType()))
    shape = shape::FromExtentTensorOp::create(builder, result.getType(), shape);
  values.map(result, adapt(shape, result.getType()));
  return success();
}

//===----------------------------------------------------------------------===//
// All of them
//===----------------------------------------------------------------------===//

LogicalResult Raiser::raiseBufferOp(Operation *op) {
  auto give = [&](FailureOr<Value> value) -> LogicalResult {
    Type type = op->getResult(0).getType();
    if (succeeded(value))
      values.map(op->getResult(0),
                 adapt(castElements(*value, getElementTypeOrSelf(type)),
                       getRaisedType(type)));
    return value;
  };
  auto getPosition = [&](auto access) {
    return getIndices(getAsOpFoldResult(access.getIndices()));
  };
  auto getStored = [&](Value old, Value buffer) {
    return castElements(values.lookup(old),
                        getElementTypeOrSelf(getRaisedType(buffer.getType())));
  };
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<memref::AllocOp, memref::AllocaOp, bufferization::CloneOp>(
          [&](auto) { return raiseAllocation(op); })
      .Case<memref::DeallocOp, bufferization::DeallocOp>(
          [&](auto) { return raiseDeallocation(op); })
      .Case([&](memref::GetGlobalOp global) { return raiseGlobal(global); })
      .Case<memref::AssumeAlignmentOp, memref::CastOp, memref::CollapseShapeOp,
            memref::ExpandShapeOp, memref::MemorySpaceCastOp,
            memref::ReinterpretCastOp, memref::ReshapeOp, memref::SubViewOp,
            memref::TransposeOp>([&](auto) { return raiseView(op); })
      .Case([&](memref::ExtractStridedMetadataOp metadata) {
        return raiseMetadata(metadata);
      })
      .Case([&](memref::ExtractAlignedPointerAsIndexOp) {
        return give(indices.emit(indices.makeUnknown()));
      })
      .Case([&](memref::DimOp dim) {
        return raiseDim(op, dim.getSource(), dim.getIndex());
      })
      .Case([&](shape::ShapeOfOp shape) {
        return raiseDim(op, shape.getArg(), nullptr);
      })
      .Case([&](memref::RankOp rank) {
        return give(indices.emit(std::ssize(getView(rank.getMemref()).sizes)));
      })
      .Case([&](memref::LoadOp load) {
        return give(
            memory.load(getView(load.getMemref()), getPosition(load), op));
      })
      .Case([&](memref::StoreOp store) {
        return memory.store(getView(store.getMemref()), getPosition(store),
                            getStored(store.getValue(), store.getMemref()), op);
      })
      .Case([&](memref::CopyOp copy) {
        return memory.copy(getView(copy.getSource()), getView(copy.getTarget()),
                           op);
      })
      .Case([&](bufferization::ToTensorOp load) {
        return give(read(load.getBuffer(), op));
      })
      .Case([&](bufferization::ToBufferOp buffer) {
        auto type = cast<MemRefType>(buffer.getType());
        buffers[buffer] =
            memory.hold(type, adapt(getStored(buffer.getTensor(), buffer),
                                    getRaisedType(type)));
        return success();
      })
      .Case([&](bufferization::MaterializeInDestinationOp store) {
        return writeAll(store.getDest(), values.lookup(store.getSource()), op);
      })
      .Default([&](auto) { return cloneOp(op); });
}

} // namespace mlir::hlo
