// Answers "what is this tensor's value at this index?" inside a kernel.

#ifndef MLIR_HLO_EMITTER_ELEMENTEMITTER_H
#define MLIR_HLO_EMITTER_ELEMENTEMITTER_H

#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Emitter/IndexEmitter.h"
#include "mlir-hlo/Symbolic/Indexing.h"

#include <map>

namespace mlir::hlo {

/// Emits the elements of the tensors in a fusion's body, for any schedule on
/// any target. An element has its compute type. It is a vector if it depends on
/// the lane, and a scalar otherwise.
///
/// Data movement emits nothing: it only changes the index at which its operand
/// is read. What is left of the index at a buffer decides between a scalar
/// load, a vector load and a gather.
class ElementEmitter {
public:
  using Reader = std::function<Value(ArrayRef<Expr>)>;

  ElementEmitter(ImplicitLocOpBuilder &builder, IndexEmitter &indices)
      : builder(builder), indices(indices), scopes(1) {}

  /// An element is emitted once and reused, until the scope that it was emitted
  /// in ends. Each region that a schedule opens needs a scope.
  class Scope {
  public:
    /// With `mask`, memory is touched only in those lanes. One must be active.
    explicit Scope(ElementEmitter &emitter, Value mask = {});
    ~Scope() { emitter.scopes.pop_back(); }
    Scope(const Scope &) = delete;
    Scope &operator=(const Scope &) = delete;

  private:
    ElementEmitter &emitter;
  };

  /// Lets `reader` give the elements of `tensor` for the rest of this scope. A
  /// schedule does so for the results of the reductions that it computes.
  void define(Value tensor, Reader reader);
  /// Reads `tensor` from `buffer`, a flat memref of its storage type.
  void defineStored(Value tensor, Value buffer);

  /// Makes `element` that of `tensor` at `index`, for the rest of this scope.
  void remember(Value tensor, ArrayRef<Expr> index, Value element);

  Value emit(Value tensor, ArrayRef<Expr> index);

  /// Reads and writes an element of a tensor of `type` in `buffer`.
  Value load(Value buffer, Type type, ArrayRef<Expr> index);
  void store(Value element, Value buffer, Type type, ArrayRef<Expr> index);

  /// Gives an element as an index. A huge one becomes one that is still outside
  /// any tensor, but to which an offset can be added.
  Value emitDataAsIndex(Value tensor, ArrayRef<Expr> index);

  /// Gives an element as the nearest start from which `size` elements, `stride`
  /// apart, fit in `extent`.
  Expr emitClampedStart(Value tensor, ArrayRef<Expr> index, const Expr &extent,
                        const Expr &size, const Expr &stride = 1);

  /// Calls `apply` with the index in the results at which the update of
  /// `scatter` at `index` lands, unless that is outside them.
  void forScatterTarget(mhlo::ScatterOp scatter, ArrayRef<Expr> index,
                        function_ref<void(ArrayRef<Expr>)> apply);

  /// Applies the update of `scatter` at `index` to `buffers`, which hold its
  /// results. The lanes must be in one window.
  void emitScatterUpdate(mhlo::ScatterOp scatter, ArrayRef<Expr> index,
                         ValueRange buffers);

  /// Applies a reducer to scalars, vectors or a mix.
  SmallVector<Value> combine(Region &reducer, ValueRange lhs, ValueRange rhs);

  /// `active` in the active lanes, and `inactive` in the others.
  Value selectActive(Value active, Value inactive);
  bool isMasked() const { return static_cast<bool>(scopes.back().mask); }

  /// Whether lanes that are reversed, or a few elements apart, are accessed as
  /// whole vectors and shuffled. Otherwise they are gathered and scattered.
  bool shufflesLanes = false;

private:
  struct ScopeState {
    Value mask;
    DenseMap<Value, Reader> readers;
    DenseMap<Value, std::map<Index, Value>> elements;
  };

  Value emitOp(OpResult result, ArrayRef<Expr> index);
  Value emitElementwiseOp(Operation *op, ArrayRef<Expr> index);
  Value emitIndexAsData(const Expr &value, Type element);
  Value emitSizes(mhlo::SizesOp op, ArrayRef<Expr> index);

  // In Fold.cpp.
  Value emitFold(OpResult result, ArrayRef<Expr> index);
  SmallVector<Value> emitFoldSteps(mhlo::FoldOp op, Index outer,
                                   ArrayRef<Expr> index,
                                   SmallVector<Value> running);

  // In Memory.cpp.
  std::optional<int64_t> getShuffledStride(const Expr &offset) const;
  Value loadStrided(Value buffer, const Expr &offset, int64_t stride);
  Value loadStored(Value buffer, const Expr &offset);
  Value loadRepeatedOrContiguous(Value buffer, const Expr &first,
                                 const Expr &step);

  // In DataMovement.cpp.
  Value emitConcatenate(mhlo::ConcatenateOp op, ArrayRef<Expr> index);
  Value emitPad(mhlo::PadOp op, ArrayRef<Expr> index);
  Value emitEmbedded(Operation *op, ArrayRef<Expr> starts, ArrayRef<Expr> steps,
                     ArrayRef<Expr> index);
  Value emitDynamicSlice(mhlo::DynamicSliceOp op, ArrayRef<Expr> index);
  Value emitDynamicUpdateSlice(mhlo::DynamicUpdateSliceOp op,
                               ArrayRef<Expr> index);
  Value emitGather(mhlo::GatherOp op, ArrayRef<Expr> index);
  Value emitAll(ArrayRef<Value> conditions);
  Value emitIsInside(ArrayRef<Expr> index, ArrayRef<Expr> shape);
  Value emitIf(Value condition, function_ref<Value()> body,
               Value otherwise = {});

  ImplicitLocOpBuilder &builder;
  IndexEmitter &indices;
  std::vector<ScopeState> scopes;
};

/// The index of the operand of `view` that its element at `index` is.
Index getViewedIndex(Operation *view, ArrayRef<Expr> index);

} // namespace mlir::hlo

#endif // MLIR_HLO_EMITTER_ELEMENTEMITTER_H
