// Memrefs whose extents are expressions: temporaries, views and elements.

#ifndef MLIR_HLO_LIB_LINALG_BUFFERS_H
#define MLIR_HLO_LIB_LINALG_BUFFERS_H

#include "mlir-hlo/Emitter/IndexEmitter.h"
#include "mlir/IR/BuiltinTypes.h"

#include <map>

namespace mlir::hlo {

struct Buffer {
  MemRefType getType() const { return cast<MemRefType>(memref.getType()); }
  Type getElementType() const { return getType().getElementType(); }

  Value memref;
  Shape shape;
};

class BufferBuilder {
public:
  BufferBuilder(ImplicitLocOpBuilder &builder, IndexEmitter &indices)
      : builder(builder), indices(indices) {}

  /// Gives each dynamic extent of `memref` a symbol.
  Shape bindExtents(Value memref);
  /// Two extents can be equal because an op needs it, and differ in form.
  void assumeEqual(const Expr &lhs, const Expr &rhs);
  bool areEqual(const Expr &lhs, const Expr &rhs) const;

  Buffer allocate(ArrayRef<Expr> shape, Type element);
  void freeTemporaries();

  /// A step may be 0 or negative. The whole of a buffer needs no view.
  Buffer slice(const Buffer &buffer, ArrayRef<Expr> starts,
               ArrayRef<Expr> sizes, ArrayRef<Expr> steps);
  /// Needs a buffer with no strides of its own.
  Buffer reshape(const Buffer &buffer, ArrayRef<Expr> shape);
  /// Makes two dimensions of `dim`, the first of which has `groups` elements.
  Buffer split(const Buffer &buffer, int64_t dim, int64_t groups);

  /// These convert between a buffer's element type and its compute type. An
  /// element that was only moved is not converted at all.
  Value fromElement(Value element);
  Value toElement(Value computed, Type type);

  /// These take and give a value of the compute type.
  Value load(const Buffer &buffer, ArrayRef<Expr> index);
  void store(Value computed, const Buffer &buffer, ArrayRef<Expr> index);
  void fill(Value computed, const Buffer &buffer);
  void fill(TypedAttr scalar, const Buffer &buffer);

  ImplicitLocOpBuilder &builder;
  IndexEmitter &indices;

private:
  SmallVector<OpFoldResult> emitMixed(ArrayRef<Expr> values);
  SmallVector<Value> emitAll(ArrayRef<Expr> values);
  Expr getRepresentative(Expr extent) const;
  void fillWithElement(Value element, const Buffer &buffer);

  /// Leads from an extent towards the one that stands for all its equals.
  std::map<Expr, Expr> equals;
  /// The element that each computed value was made from.
  DenseMap<Value, Value> origins;
  SmallVector<Value> temporaries;
};

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_LINALG_BUFFERS_H
