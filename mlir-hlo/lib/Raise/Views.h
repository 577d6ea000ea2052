// A buffer is a view of a storage, in steps that each are an op on tensors.

#ifndef MLIR_HLO_LIB_RAISE_VIEWS_H
#define MLIR_HLO_LIB_RAISE_VIEWS_H

#include "Indices.h"

#include "llvm/ADT/SmallBitVector.h"

#include <deque>

namespace mlir::hlo {

struct Storage;

/// Where the elements of a view are in its storage.
struct Strides {
  Expr offset;
  Shape steps;

  static Strides getRowMajor(ArrayRef<Expr> sizes, const Expr &offset = 0);
  /// Whether a view of these sizes is row-major, with no gaps.
  bool isContiguous(ArrayRef<Expr> sizes) const;
};

struct View {
  enum class Kind : uint8_t {
    Whole,
    Slice,
    Reshape,
    Transpose,
    Broadcast,
    /// Any strides at all. The source is the storage as a vector.
    Gather
  };

  /// Whether a view has an element twice.
  enum class Overlap : uint8_t { None, CheckedOnWrite, Possible };

  /// An extent, and one that it is broadcast to.
  using Expansion = std::pair<Expr, Expr>;

  /// Whether it has each element of its storage once.
  bool coversStorage() const;
  Overlap getOverlap() const;
  /// Whether it is the buffer that `extract_strided_metadata` gives.
  bool isBase() const { return kind == Kind::Gather && sizes.empty(); }

  Kind kind;
  Storage *storage;
  const View *source;
  Shape sizes;
  Strides strides;
  /// Of a slice.
  Shape starts = {}, steps = {};
  /// Of a transpose or a broadcast.
  SmallVector<int64_t> dims = {};
  /// Of a broadcast that stands for several.
  SmallVector<Expansion, 0> between = {};
  /// The buffer that the program made this one from, if not a source.
  const View *origin = nullptr;
  /// How many views there were before.
  unsigned number = 0;
  /// Of a whole: whether some of its elements may be the same memory.
  bool mayOverlap = false;
};

/// Makes and owns views. Making one emits nothing; its checks run when it is
/// read or written.
class Views {
public:
  explicit Views(Indices &indices) : indices(indices) {}

  unsigned getCount() const { return views.size(); }

  const View *whole(Storage *storage, const Shape &sizes, Strides strides,
                    bool mayOverlap);
  const View *slice(const View *source, const Shape &starts, const Shape &sizes,
                    const Shape &steps);
  const View *reshape(const View *source, const Shape &sizes);
  const View *dropUnitDims(const View *source,
                           const llvm::SmallBitVector &dropped);
  const View *transpose(const View *source, ArrayRef<int64_t> permutation);
  /// Any part of the storage of `origin`. Null if that depends on strides that
  /// are not known.
  const View *reinterpret(const View *origin, const Shape &sizes,
                          const Strides &strides);
  /// The buffer that `extract_strided_metadata` gives.
  const View *base(const View *origin);

  /// Checks that the step of `slice` stays inside its source.
  void requireInside(const View &slice);
  /// What `view` shows of a storage that holds `stored`.
  Tensor read(const View &view, Tensor stored);
  /// What that storage holds once `value` is written to the view. `getStored`
  /// is not called if the view covers it.
  Tensor write(const View &view, Tensor value,
               function_ref<Tensor()> getStored);

  Tensor readSlice(Tensor x, const Extents &starts, const Shape &sizes,
                   const Shape &steps);
  Tensor readStrided(Tensor vector, const Shape &sizes, const Strides &strides);
  /// Puts the elements of `x` at `start + i * step`, among `background`.
  Tensor spread(Tensor x, Tensor background, const Shape &sizes,
                const Shape &starts, const Shape &steps);

private:
  View *add(View view);
  const View *matchDimensions(const View *source, const Shape &sizes,
                              const Strides &strides);
  Tensor writeSlice(const View &slice, Tensor value, Tensor old);
  Tensor writeStrided(const View &view, Tensor value, Tensor vector);

  Indices &indices;
  std::deque<View> views;
};

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_RAISE_VIEWS_H
