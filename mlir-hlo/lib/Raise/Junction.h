// A place where paths meet: after the branches of an `scf.if`, or at the start
// of a loop's region. What differs between the paths is passed as tensors.

#ifndef MLIR_HLO_LIB_RAISE_JUNCTION_H
#define MLIR_HLO_LIB_RAISE_JUNCTION_H

#include "Memory.h"

namespace mlir::hlo {

/// What stands for a value of the old function. Only a buffer has a view.
struct Raised {
  Value value;
  const View *view = nullptr;
};

/// The end of one path.
struct Path {
  Memory::State state;
  SmallVector<Raised> passed;
};

class Junction {
public:
  /// The paths start at the present state of `memory`, and pass values of the
  /// old `types`.
  Junction(Memory &memory, Views &views, TypeRange types);

  /// Makes room for what `path` brings. Gives false if there already was.
  bool admit(const Path &path);

  SmallVector<Type> getTypes() const;
  /// Emits a value of each of those types.
  SmallVector<Value> leave(const Path &path);
  /// Sets the state of the memory from such values.
  SmallVector<Raised> arrive(ValueRange values);

private:
  /// What some path does to a storage.
  struct Slot {
    bool operator==(const Slot &) const = default;
    void admit(const Contents &contents);

    bool isPassed = false;
    bool hasMask = false;
    Operation *lostAt = nullptr;
  };

  /// A buffer that the paths pass. Unless each passes the same old view, it is
  /// a new storage, which may be the memory of others.
  struct PassedBuffer : Slot {
    bool operator==(const PassedBuffer &) const = default;

    const View *same = nullptr;
    /// The reasons that some path has to forbid a write.
    bool mayOverlap = false;
    bool isGlobal = false;
    llvm::SetVector<Storage *> aliases;
    llvm::SetVector<size_t> aliasedPositions;
  };

  void admitBuffer(const Path &path, size_t position);
  void linkAliases(ArrayRef<Raised> arrived);

  Memory &memory;
  Views &views;
  Memory::State before;
  unsigned viewsBefore;
  SmallVector<Type> types;
  /// One for each of `before`, and one for each of `types`.
  SmallVector<Slot> slots;
  SmallVector<PassedBuffer, 0> buffers;
};

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_RAISE_JUNCTION_H
