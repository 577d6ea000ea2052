// What the schedules of every device build kernels with.

#ifndef DISC_KERNELS_KERNELBUILDER_H
#define DISC_KERNELS_KERNELBUILDER_H

#include "disc/Kernels/ScheduledFusion.h"
#include "mlir-hlo/Emitter/ElementEmitter.h"

namespace mlir::disc {

using Values = SmallVector<Value>;
using Scope = hlo::ElementEmitter::Scope;
using Lanes = hlo::IndexEmitter::Lanes;

/// A flat buffer, and the type of the tensor in it.
struct Array {
  Value buffer;
  Type type;
};

class KernelBuilder {
public:
  using Body = function_ref<void(const Expr &)>;
  using CarryingBody = function_ref<Values(const Expr &, ValueRange)>;

  /// The arguments of `entry` start with the fusion's buffers, and its first
  /// indices are the fusion's symbols.
  KernelBuilder(ScheduledFusion &fusion, Block &entry);

  //===--------------------------------------------------------------------===//
  // Memory
  //===--------------------------------------------------------------------===//

  Array getInput(BlockArgument tensor);
  Array getOutput(size_t number);
  Array getTemporary(size_t number);

  /// These take one element of each temporary.
  Values loadTemporaries(ArrayRef<Expr> index);
  void storeTemporaries(ValueRange values, ArrayRef<Expr> index);

  Value load(Array array, ArrayRef<Expr> index);
  void store(Value element, Array array, ArrayRef<Expr> index);
  /// Computes and stores an element of the fusion's result `number`.
  void emitResult(size_t number, ArrayRef<Expr> index);
  /// Computes all results at the position that `index` has in `shape`.
  void emitResults(ArrayRef<Expr> index, ArrayRef<Expr> shape);

  /// An element of an operand of `dot`, in the type of its sums.
  Value emitFactor(mhlo::DotGeneralOp dot, Value operand, ArrayRef<Expr> index);
  /// These compute all results from the finished element of an op at `index`.
  void emitEpilogue(mhlo::DotGeneralOp dot, Value sum, ArrayRef<Expr> index);
  void emitEpilogue(Operation *hero, ValueRange finished, ArrayRef<Expr> index);

  //===--------------------------------------------------------------------===//
  // Control flow
  //===--------------------------------------------------------------------===//

  /// Computes `expr`, which is not negative, here and only here.
  Expr name(const Expr &expr);
  /// The same, for one that is also below `extent`.
  Expr nameIndex(const Expr &expr, const Expr &extent);
  /// The same, for the coordinates of a position in `shape`.
  Index nameCoordinates(const Expr &position, ArrayRef<Expr> shape);

  /// Loops from `begin`, which is not negative, up to `end`.
  void forEach(const Expr &begin, const Expr &end, Body body,
               const Expr &step = 1);
  Values forEach(const Expr &begin, const Expr &end, ValueRange carried,
                 CarryingBody body, const Expr &step = 1);

  /// Replaces `state` by `step(state)` for as long as `condition` holds.
  Values whileTrue(ValueRange state, function_ref<Value(ValueRange)> condition,
                   function_ref<Values(ValueRange)> step);

  /// Lets the host launch this kernel `count` times, one after the other. Gives
  /// the number of the round.
  Expr repeat(const Expr &count);

  /// These emit only the branches that can be taken.
  Values ifElse(Value condition, TypeRange types, function_ref<Values()> then,
                function_ref<Values()> otherwise);
  void ifLess(const Expr &lhs, const Expr &rhs, function_ref<void()> then,
              function_ref<void()> otherwise = {});

  //===--------------------------------------------------------------------===//
  // Choosing by trial
  //===--------------------------------------------------------------------===//

  /// What makes a loop's body slow, short of arithmetic on data.
  struct Irregularity {
    int64_t gathers = 0;
    /// Those that depend on the loop's counter.
    int64_t divisions = 0;
  };

  /// Emits `body` for a vector of `lanes` columns, inspects it, and erases it.
  Irregularity probe(int64_t lanes, Body body);

  /// Whether neighbours along `dim` of `tensor` come from far apart in memory.
  bool gathersAlong(Value tensor, size_t dim, int64_t lanes);

  ImplicitLocOpBuilder builder;
  hlo::IndexEmitter indices;
  hlo::ElementEmitter elements;

protected:
  Block &entry;
  std::optional<Expr> rounds;

private:
  ScheduledFusion &fusion;
};

} // namespace mlir::disc

#endif // DISC_KERNELS_KERNELBUILDER_H
