#include "Buffers.h"

#include "mlir-hlo/Dialect/lmhlo/RowMajor.h"
#include "mlir-hlo/Emitter/Arithmetic.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::hlo {

//===----------------------------------------------------------------------===//
// Extents
//===----------------------------------------------------------------------===//

Shape BufferBuilder::bindExtents(Value memref) {
  Shape shape(cast<MemRefType>(memref.getType()).getShape());
  for (int64_t dim : llvm::seq(std::ssize(shape)))
    if (shape[dim] == ShapedType::kDynamic)
      shape[dim] =
          indices.bindNonNegative(memref::DimOp::create(builder, memref, dim));
  return shape;
}

Expr BufferBuilder::getRepresentative(Expr extent) const {
  extent = indices.simplify(extent);
  while (equals.contains(extent))
    extent = equals.at(extent);
  return extent;
}

void BufferBuilder::assumeEqual(const Expr &lhs, const Expr &rhs) {
  if (!areEqual(lhs, rhs))
    equals.emplace(getRepresentative(lhs), getRepresentative(rhs));
}

bool BufferBuilder::areEqual(const Expr &lhs, const Expr &rhs) const {
  if (lhs.getConstant() && rhs.getConstant())
    return lhs == rhs;
  return getRepresentative(lhs) == getRepresentative(rhs);
}

SmallVector<Value> BufferBuilder::emitAll(ArrayRef<Expr> values) {
  return llvm::map_to_vector(
      values, [&](const Expr &value) { return indices.emit(value); });
}

SmallVector<OpFoldResult> BufferBuilder::emitMixed(ArrayRef<Expr> values) {
  return getAsOpFoldResult(emitAll(values));
}

//===----------------------------------------------------------------------===//
// Temporaries and views
//===----------------------------------------------------------------------===//

Buffer BufferBuilder::allocate(ArrayRef<Expr> shape, Type element) {
  temporaries.push_back(
      memref::AllocOp::create(builder, emitMixed(shape), element));
  return {temporaries.back(), Shape(shape)};
}

void BufferBuilder::freeTemporaries() {
  for (Value temporary : std::exchange(temporaries, {}))
    memref::DeallocOp::create(builder, temporary);
}

Buffer BufferBuilder::slice(const Buffer &buffer, ArrayRef<Expr> starts,
                            ArrayRef<Expr> sizes, ArrayRef<Expr> steps) {
  auto areSame = std::bind_front(&BufferBuilder::areEqual, this);
  if (llvm::equal(starts, Shape(starts.size(), 0)) &&
      llvm::equal(steps, Shape(steps.size(), 1)) &&
      llvm::equal(sizes, buffer.shape, areSame))
    return buffer;
  SmallVector<OpFoldResult> offsets = emitMixed(starts);
  SmallVector<OpFoldResult> extents = emitMixed(sizes);
  return {memref::SubViewOp::create(builder, buffer.memref, offsets, extents,
                                    emitMixed(steps)),
          Shape(sizes)};
}

Buffer BufferBuilder::reshape(const Buffer &buffer, ArrayRef<Expr> shape) {
  auto emit = [&](const Expr &value) {
    return getAsOpFoldResult(indices.emit(value));
  };
  return {lmhlo::emitReshapeView(builder, builder.getLoc(), buffer.memref,
                                 shape, emit),
          Shape(shape)};
}

Buffer BufferBuilder::split(const Buffer &buffer, int64_t dim, int64_t groups) {
  // An extent of the view is static exactly where the memref's is.
  Shape own = bindExtents(buffer.memref);
  Shape shape = buffer.shape;
  for (Shape *extents : {&own, &shape}) {
    (*extents)[dim] = floorDiv((*extents)[dim], groups);
    extents->insert(extents->begin() + dim, groups);
  }
  SmallVector<ReassociationIndices> origins(buffer.shape.size());
  for (int64_t part : llvm::seq(std::ssize(shape)))
    origins[part <= dim ? part : part - 1].push_back(part);
  SmallVector<OpFoldResult> sizes = emitMixed(own);
  return {memref::ExpandShapeOp::create(builder,
                                        decomposeMixedValues(sizes).first,
                                        buffer.memref, origins, sizes),
          shape};
}

//===----------------------------------------------------------------------===//
// Elements
//===----------------------------------------------------------------------===//

/// Gives the same bits another type of the same width.
static Value reinterpret(ImplicitLocOpBuilder &builder, Value bits, Type type) {
  if (bits.getType() == type)
    return bits;
  // Upstream has no op that takes an integer's sign away, or gives it one.
  if (bits.getType().isInteger() && type.isInteger())
    return UnrealizedConversionCastOp::create(builder, type, bits).getResult(0);
  return arith::BitcastOp::create(builder, type, bits);
}

Value BufferBuilder::fromElement(Value element) {
  Type type = element.getType();
  if (type.isInteger(1))
    return element;
  if (type.isIndex())
    return arith::IndexCastOp::create(builder, builder.getI64Type(), element);
  Type storage = getStorageType(type);
  Value stored = type.isInteger(4)
                     ? arith::ExtUIOp::create(
                           builder, storage,
                           reinterpret(builder, element, builder.getI4Type()))
                     : reinterpret(builder, element, storage);
  Value computed = emitFromStorage(builder, stored, type);
  origins[computed] = element;
  return computed;
}

Value BufferBuilder::toElement(Value computed, Type type) {
  if (Value origin = origins.lookup(computed);
      origin && origin.getType() == type)
    return origin;
  if (type.isInteger(1))
    return computed;
  Value stored = emitToStorage(builder, computed, type);
  if (type.isInteger(4))
    stored = arith::TruncIOp::create(builder, builder.getI4Type(), stored);
  return reinterpret(builder, stored, type);
}

Value BufferBuilder::load(const Buffer &buffer, ArrayRef<Expr> index) {
  return fromElement(
      memref::LoadOp::create(builder, buffer.memref, emitAll(index)));
}

void BufferBuilder::store(Value computed, const Buffer &buffer,
                          ArrayRef<Expr> index) {
  Value element = toElement(computed, buffer.getElementType());
  memref::StoreOp::create(builder, element, buffer.memref, emitAll(index));
}

void BufferBuilder::fillWithElement(Value element, const Buffer &buffer) {
  if (buffer.shape.empty())
    affine::AffineStoreOp::create(builder, element, buffer.memref,
                                  ValueRange());
  else if (product(buffer.shape) != 0)
    linalg::FillOp::create(builder, element, buffer.memref);
}

void BufferBuilder::fill(Value computed, const Buffer &buffer) {
  fillWithElement(toElement(computed, buffer.getElementType()), buffer);
}

void BufferBuilder::fill(TypedAttr scalar, const Buffer &buffer) {
  if (scalar.getType().isUnsignedInteger())
    fill(emitConstant(builder, scalar), buffer);
  else
    fillWithElement(arith::ConstantOp::create(builder, scalar), buffer);
}

} // namespace mlir::hlo
