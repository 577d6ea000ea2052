// What the CPU schedules build kernels with.

#ifndef DISC_BACKENDS_CPU_KERNEL_H
#define DISC_BACKENDS_CPU_KERNEL_H

#include "Architecture.h"
#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Emitter/ElementEmitter.h"

namespace mlir::disc::cpu {

using hlo::Expr;
using hlo::Index;
using hlo::Shape;
using Values = SmallVector<Value>;

/// The sizes are in terms of the fusion's symbols.
struct Launch {
  StringAttr kernel;
  Expr items;
  /// The fewest items that are worth a thread.
  Expr grain;
  Expr scratchBytes;
};

/// A schedule's task and result: the launches that compute one fusion.
struct FusionCode {
  lmhlo::FusionOp fusion;
  const Architecture &architecture;
  ModuleOp kernels;
  std::string name;
  /// Buffers that the launches share. They are listed before any kernel is
  /// built.
  SmallVector<RankedTensorType> temporaries;
  SmallVector<Launch> launches;

  Block &getBody() { return fusion.getBody().front(); }
  ValueRange getResults() { return getBody().getTerminator()->getOperands(); }
  template <typename Op>
  Op getHero() {
    return *getBody().getOps<Op>().begin();
  }

  /// The lanes of one vector register, for the types in this fusion.
  int64_t getLanes();
  /// A rough time for one register of elements to pass through the fusion.
  int64_t getCyclesPerVector();
};

/// A flat buffer, and the type of the tensor in it.
struct Array {
  Value buffer;
  Type type;
};

MemRefType getFlatBufferType(Type tensor);

/// A tensor type that holds elements of `element` without rounding them.
RankedTensorType getExactType(ArrayRef<Expr> shape, Type element);

/// One function in the making. Its arguments are the fusion's inputs, outputs
/// and temporaries, the scratch memory, the symbols, and the range of items.
class Kernel {
public:
  using Body = function_ref<void(const Expr &)>;
  using CarryingBody = function_ref<Values(const Expr &, ValueRange)>;

  explicit Kernel(FusionCode &code, StringRef suffix = "");

  /// Ends the function, and adds its launch to the fusion's.
  void launch(const Expr &items, const Expr &cyclesPerItem);

  //===--------------------------------------------------------------------===//
  // Memory
  //===--------------------------------------------------------------------===//

  Array getInput(BlockArgument tensor);
  Array getOutput(size_t number);
  Array getTemporary(size_t number);
  /// Memory of the thread's own. A register's worth past its end may be
  /// accessed.
  Array allocateScratch(ArrayRef<Expr> shape, Type element);

  Value load(Array array, ArrayRef<Expr> index);
  void store(Value element, Array array, ArrayRef<Expr> index);
  /// These ignore the mask, since masked accesses are slow on many CPUs.
  Value loadScratch(Array array, ArrayRef<Expr> index);
  void storeScratch(Value element, Array array, ArrayRef<Expr> index);
  /// Asks for `count` elements from `offset` on, which may lie past the end.
  void prefetch(Array array, const Expr &offset, int64_t count);
  /// Computes and stores an element of the fusion's result `number`.
  void emitResult(size_t number, ArrayRef<Expr> index);
  /// Computes all results at the position that `index` has in `shape`.
  void emitResults(ArrayRef<Expr> index, ArrayRef<Expr> shape);

  //===--------------------------------------------------------------------===//
  // Control flow
  //===--------------------------------------------------------------------===//

  /// Computes `expr`, which is not negative, here and only here.
  Expr name(const Expr &expr);

  /// Loops over the items in the kernel's range, as indices in `space`.
  void forEachItem(ArrayRef<Expr> space,
                   function_ref<void(ArrayRef<Expr>)> body);

  /// Loops from `begin`, which is not negative, up to `end`.
  void forEach(const Expr &begin, const Expr &end, Body body);
  Values forEach(const Expr &begin, const Expr &end, ValueRange carried,
                 CarryingBody body);

  /// Emits the branches on `lhs < rhs` that can be taken.
  void ifLess(const Expr &lhs, const Expr &rhs, function_ref<void()> then,
              function_ref<void()> otherwise = {});

  /// Loops over the vectors of `lanes` columns that have the numbers from
  /// `begin` up to `end`. The body gets the column of each lane.
  Values forEachVector(int64_t lanes, const Expr &begin, const Expr &end,
                       ValueRange carried, CarryingBody body);

  /// Runs `body` under a mask, for the columns below `end` that are past the
  /// last whole vector, if there are any.
  Values forTail(int64_t lanes, const Expr &end, ValueRange carried,
                 CarryingBody body);

  /// Runs `body` for vector number `panel`, masked if it crosses `end`.
  void forPanel(const Expr &panel, int64_t lanes, const Expr &end, Body body);

  /// Whether it is harmless to run a body twice for a column.
  enum class MayRepeat : bool { No, Yes };

  /// Covers the columns from `begin`, a multiple of 64, up to `end`.
  void forEachColumn(const Expr &begin, const Expr &end, MayRepeat mayRepeat,
                     Body body);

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

  /// How many leading dimensions of `shape` to loop over one by one. The others
  /// become one long row, as far as the accesses in `body` stay contiguous.
  size_t chooseOuterRank(ArrayRef<Expr> shape,
                         function_ref<void(ArrayRef<Expr>)> body);

  /// The lanes for the main loop over `body`. A vector of several registers
  /// interleaves independent work, which hides its latency.
  int64_t chooseWideLanes(Body body);

  FusionCode &code;
  ImplicitLocOpBuilder builder;

private:
  func::FuncOp function;

public:
  hlo::IndexEmitter indices;
  hlo::ElementEmitter elements;

private:
  Values ifElse(Value condition, TypeRange types, function_ref<Values()> then,
                function_ref<Values()> otherwise);
  Value getAllLanes();

  Expr scratchBytes;
};

} // namespace mlir::disc::cpu

#endif // DISC_BACKENDS_CPU_KERNEL_H
