// What each storage holds at one point of the program.

#ifndef MLIR_HLO_LIB_RAISE_MEMORY_H
#define MLIR_HLO_LIB_RAISE_MEMORY_H

#include "Views.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::hlo {

/// An allocation, an argument, a global, or a buffer that control flow gives.
struct Storage {
  RankedTensorType type;
  const View *whole = nullptr;
  /// What it holds at first, if it is an argument of the function.
  Value argument;
  /// Whether it is a global on some path.
  bool isGlobal = false;
  bool isWritten = false;
};

struct Contents {
  /// Null if nothing has been written.
  Value tensor;
  /// Which of its elements have been written. Null if all have.
  Value mask;
  /// For each dimension, the slices before this one are known to be written.
  Shape filled;
  /// Whether that is only the hypothesis of a loop.
  bool isFilledByInduction = false;
  /// The storages that may be the same memory.
  llvm::SmallSetVector<Storage *, 2> aliases;
  /// A write to one of those, after which the contents are not known.
  Operation *lostAt = nullptr;
  Operation *freedAt = nullptr;
};

/// The tensor that stands for a buffer or a tensor of this type, with no
/// symbols. Any other type stands for itself.
Type getRaisedType(Type type);

class Memory {
public:
  using State = llvm::MapVector<Storage *, Contents>;

  Memory(Indices &indices, Views &views)
      : indices(indices), views(views), builder(indices.builder) {}

  const View *allocate(MemRefType type, const Shape &sizes,
                       bool mayOverlap = false);
  /// A new storage that holds `tensor`.
  const View *hold(MemRefType type, Value tensor, bool mayOverlap = false);
  const View *holdArgument(MemRefType type, Value argument);

  FailureOr<Value> read(const View &view, Operation *user);
  /// Checks that `shape`, which is that of `value`, is that of the view.
  LogicalResult write(const View &view, Value value, const Shape &shape,
                      Operation *user);
  /// These take and give one element.
  FailureOr<Value> load(const View &view, const Shape &index, Operation *user);
  LogicalResult store(const View &view, const Shape &index, Value element,
                      Operation *user);
  /// Gives `to` all that `from` holds, even if that is nothing.
  LogicalResult copy(const View &from, const View &to, Operation *user);

  /// Proves by induction that a loop from 0 to `count` writes all of a storage,
  /// where each `iteration` writes the slice of its number by the `end` of it.
  void assumeFilled(const Expr &iteration);
  void concludeFilled(const State &end, const Expr &iteration,
                      const Expr &count);

  /// Whether an argument may hold anything but what it came with.
  bool hasChanged(Storage *argument) {
    return argument->isWritten || state[argument].lostAt;
  }
  /// The tensor and the mask of a storage, made up if it has none.
  Tensor getTensor(Storage *storage);
  Tensor getMask(Storage *storage);

  State state;
  /// How many views there were before the innermost loop. An earlier iteration
  /// may have written those.
  unsigned viewsBeforeLoop = 0;

private:
  LogicalResult checkReadable(const View &view, Operation *user);
  LogicalResult beginWrite(const View &view, Operation *user);
  LogicalResult checkKnown(Storage *storage, Operation *user);
  bool storeInList(const View &view, const Shape &index, Value element);
  const View *getElement(const View &view, const Shape &index);
  Tensor fill(ArrayRef<Expr> sizes, bool value);

  Indices &indices;
  Views &views;
  ImplicitLocOpBuilder &builder;
  std::deque<Storage> storages;
};

/// Marks the assertion that the first value that is written to an argument has
/// its extents. It holds the number of the argument.
constexpr StringLiteral kFitsArgumentAttrName = "lmhlo.fits_argument";

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_RAISE_MEMORY_H
