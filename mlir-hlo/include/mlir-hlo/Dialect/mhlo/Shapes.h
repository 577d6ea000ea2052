// Reads and writes the symbolic shapes and the layouts in tensor types.

#ifndef MLIR_HLO_DIALECT_MHLO_SHAPES_H
#define MLIR_HLO_DIALECT_MHLO_SHAPES_H

#include "mlir-hlo/Symbolic/Facts.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Value.h"

namespace mlir::hlo {

/// Where the elements of a tensor are in memory.
struct Layout {
  /// The dimensions, from major to minor. Empty means row-major.
  SmallVector<int64_t> order;
  /// Pairs of a dimension and a size. Blocks are innermost, in this order.
  SmallVector<std::pair<int64_t, int64_t>> blocks;

  bool isRowMajor() const { return order.empty() && blocks.empty(); }
  bool operator==(const Layout &) const = default;
};

llvm::hash_code hash_value(const Layout &layout); // NOLINT: LLVM looks this up.
llvm::hash_code hash_value(const Shape &shape);   // NOLINT: LLVM looks this up.

/// Whether `type` is a tensor whose extents are all static or symbolic.
bool hasShape(Type type);
/// These need `hasShape`.
Shape getShape(Type type);
Shape getShape(Value value);
Layout getLayout(Type type);

/// Gives the one type that has this shape and layout.
RankedTensorType getTensorType(ArrayRef<Expr> shape, Type element,
                               const Layout &layout = {});
/// Gives the type that has the same shape, and is row-major.
RankedTensorType dropLayout(Type type);

/// The shape of the row-major buffer that holds the tensor: the number of
/// blocks along each dimension, in the layout's order, then the block sizes.
Shape getStorageShape(Type type);
/// Where the element at `index` is in that buffer: its coordinates, and its
/// position in elements.
Shape getStorageIndex(Type type, ArrayRef<Expr> index);
Expr getStorageOffset(Type type, ArrayRef<Expr> index);

/// What the symbols and requirements before `op` establish. For a function,
/// that is all of those in it. No fact reaches into a fusion.
Facts getFacts(Operation *op);

/// Replaces symbols in the types and attributes of `op` and of the ops in it.
void substituteSymbols(Operation *op, function_ref<Expr(unsigned)> replacement);

} // namespace mlir::hlo

#endif // MLIR_HLO_DIALECT_MHLO_SHAPES_H
