// Which buffers may share memory, and which ops may touch it.

#ifndef MLIR_HLO_LIB_BUFFERIZE_ALIASING_H
#define MLIR_HLO_LIB_BUFFERIZE_ALIASING_H

#include "mlir/IR/Operation.h"

namespace mlir::hlo {

enum class Access : uint8_t { Write, Any };

/// Upstream's alias analysis takes any two arguments to overlap, so no copy to
/// an output argument could go. Here they overlap only if a call says so. Ops
/// may be added and erased while this is in use.
class Aliasing {
public:
  /// Looks at the calls in `root`. If that is a function, it takes the worst
  /// for granted about its callers and callees.
  explicit Aliasing(Operation *root);

  /// The first op after `first`, up to and with `last`, that may access the
  /// memory of `buffer`. The two are in one block. To free is to write.
  Operation *findAccess(Operation *first, Operation *last, Value buffer,
                        Access access) const;
  bool mayAccess(Operation *op, Value buffer, Access access) const;

private:
  /// The allocations and arguments that a buffer may be part of. The null value
  /// stands for all memory that is reached in several ways, such as globals.
  using Roots = llvm::SmallDenseSet<Value, 4>;

  Roots getRoots(Value buffer) const;
  bool overlaps(Value buffer, const Roots &roots) const;
  bool mayAccess(Operation *op, const Roots &roots, Access access) const;
  bool mayAccessAsTensor(Operation *op, const Roots &roots,
                         Access access) const;
  bool markSharedArguments(ValueRange operands, ValueRange arguments);

  DenseSet<Value> sharedArguments;
  /// Whether some op may keep the address of a buffer for another to find.
  bool keepsAddresses = false;
  bool hasWritableTensors = false;
};

/// The ops that use `buffer`, or a view or a tensor that is made of it. Fails
/// if it may be passed on in another way.
FailureOr<SetVector<Operation *>> getAllUsers(Value buffer);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_BUFFERIZE_ALIASING_H
