// Loads and stores. How an offset depends on the lane decides their kind.

#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Emitter/Arithmetic.h"
#include "mlir-hlo/Emitter/ElementEmitter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::hlo {

static Value createSplatConstant(ImplicitLocOpBuilder &builder, VectorType type,
                                 Attribute element) {
  return arith::ConstantOp::create(builder,
                                   SplatElementsAttr::get(type, element));
}

static Value orAllLanes(ImplicitLocOpBuilder &builder, Value mask,
                        int64_t lanes) {
  return mask ? mask
              : createSplatConstant(builder,
                                    VectorType::get(lanes, builder.getI1Type()),
                                    builder.getBoolAttr(true));
}

static Value reverseLanes(ImplicitLocOpBuilder &builder, Value lanes) {
  int64_t count = cast<VectorType>(lanes.getType()).getNumElements();
  return vector::ShuffleOp::create(
      builder, lanes, lanes, llvm::to_vector(llvm::reverse(llvm::seq(count))));
}

std::optional<int64_t>
ElementEmitter::getShuffledStride(const Expr &offset) const {
  if (shufflesLanes && !isMasked())
    for (int64_t stride : {-1, 2, 3, 4})
      if (indices.isUniform(offset - stride * indices.getLane()))
        return stride;
  return std::nullopt;
}

Value ElementEmitter::loadStrided(Value buffer, const Expr &offset,
                                  int64_t stride) {
  int64_t lanes = indices.getLaneCount();
  Expr first = offset - stride * indices.getLane();
  auto loadRun = [&](int64_t start, int64_t count) -> Value {
    return vector::LoadOp::create(
        builder, VectorType::get(count, getElementTypeOrSelf(buffer)), buffer,
        indices.emit(first + start));
  };
  if (stride == -1)
    return reverseLanes(builder, loadRun(1 - lanes, lanes));

  // Two runs overlap, so that neither passes the last element that is needed.
  int64_t span = (lanes - 1) * stride + 1;
  int64_t run = llvm::divideCeilSigned(lanes, 2) * stride;
  Value low = loadRun(0, run);
  Value high = loadRun(span - run, run);
  auto origins = llvm::map_to_vector(llvm::seq(lanes), [&](int64_t lane) {
    return lane * stride + (lane * stride < run ? 0 : 2 * run - span);
  });
  return vector::ShuffleOp::create(builder, low, high, origins);
}

/// `step` is 0 or 1, as where an extent may broadcast at run time. A branch
/// that always goes one way costs far less than a gather.
Value ElementEmitter::loadRepeatedOrContiguous(Value buffer, const Expr &first,
                                               const Expr &step) {
  auto loadAt = [&](const Expr &offset) {
    scf::YieldOp::create(builder, indices.splat(loadStored(buffer, offset)));
  };
  // The callbacks get `builder` itself, moved into the region.
  return scf::IfOp::create(
             builder, indices.emitLess(step, 1),
             [&](OpBuilder &, Location) { loadAt(first); },
             [&](OpBuilder &, Location) { loadAt(first + indices.getLane()); })
      .getResult(0);
}

Value ElementEmitter::loadStored(Value buffer, const Expr &offset) {
  if (indices.isUniform(offset))
    return memref::LoadOp::create(builder, buffer, indices.emit(offset));
  if (std::optional<int64_t> stride = getShuffledStride(offset))
    return loadStrided(buffer, offset, *stride);

  auto vector =
      VectorType::get(indices.getLaneCount(), getElementTypeOrSelf(buffer));
  Value mask = scopes.back().mask;
  auto zeros = [&] {
    return createSplatConstant(builder, vector,
                               builder.getZeroAttr(vector.getElementType()));
  };
  if (Expr first = offset - indices.getLane(); indices.isUniform(first)) {
    if (!mask)
      return vector::LoadOp::create(builder, vector, buffer,
                                    indices.emit(first));
    return vector::MaskedLoadOp::create(builder, vector, buffer,
                                        indices.emit(first), mask, zeros());
  }
  auto [step, first] = offset.splitMultiples(indices.getLane());
  if (indices.isUniform(step) && indices.isUniform(first) &&
      indices.getFacts().isNonNegative(step) &&
      indices.getFacts().isAtMost(step, 1))
    return loadRepeatedOrContiguous(buffer, first, step);
  return vector::GatherOp::create(
      builder, vector, buffer, indices.emit(0), indices.emit(offset),
      orAllLanes(builder, mask, indices.getLaneCount()), zeros());
}

Value ElementEmitter::load(Value buffer, Type type, ArrayRef<Expr> index) {
  Value stored =
      loadStored(buffer, indices.simplify(getStorageOffset(type, index)));
  return emitFromStorage(builder, stored, getElementTypeOrSelf(type));
}

void ElementEmitter::store(Value element, Value buffer, Type type,
                           ArrayRef<Expr> index) {
  Expr offset = indices.simplify(getStorageOffset(type, index));
  Expr firstOffset = offset - indices.getLane();
  Value stored = emitToStorage(builder, element, getElementTypeOrSelf(type));
  Value mask = scopes.back().mask;

  if (indices.isUniform(offset)) {
    // Only the first lane is at a valid index, or the offsets would differ.
    if (isa<VectorType>(stored.getType()))
      stored = vector::ExtractOp::create(builder, stored, 0);
    memref::StoreOp::create(builder, stored, buffer, indices.emit(offset));
  } else if (getShuffledStride(offset) == -1) {
    Expr lowest = offset + indices.getLane() + 1 - indices.getLaneCount();
    vector::StoreOp::create(builder,
                            reverseLanes(builder, indices.splat(stored)),
                            buffer, indices.emit(lowest));
  } else if (!indices.isUniform(firstOffset)) {
    vector::ScatterOp::create(builder, Type(), buffer, indices.emit(0),
                              indices.emit(offset),
                              orAllLanes(builder, mask, indices.getLaneCount()),
                              indices.splat(stored));
  } else if (mask) {
    vector::MaskedStoreOp::create(builder, buffer, indices.emit(firstOffset),
                                  mask, indices.splat(stored));
  } else {
    vector::StoreOp::create(builder, indices.splat(stored), buffer,
                            indices.emit(firstOffset));
  }
}

} // namespace mlir::hlo
