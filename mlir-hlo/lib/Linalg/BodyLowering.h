// Lowers a block of mhlo ops whose arguments and results are in buffers.

#ifndef MLIR_HLO_LIB_LINALG_BODYLOWERING_H
#define MLIR_HLO_LIB_LINALG_BODYLOWERING_H

#include "Generic.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Dialect/mhlo/Window.h"
#include "mlir-hlo/Emitter/ElementEmitter.h"

namespace mlir::hlo {

/// Gives the first op in `body` that `BodyLowering` cannot take, if any.
Operation *findUnsupportedOp(Block &body);

/// Only results and reductions get loops of their own. The element emitter
/// computes all else inside those, so a fusion stays fused.
class BodyLowering {
public:
  /// Emits at `builder`. `symbols` are the values of the symbols in `body`, and
  /// constants go to `globals`.
  BodyLowering(ImplicitLocOpBuilder &builder, Block &body, ValueRange symbols,
               SymbolTable &globals)
      : builder(builder), body(body), globals(globals),
        indices(builder, body, symbols), elements(builder, indices),
        buffers(builder, indices) {}

  /// Leaves the body in no valid state.
  LogicalResult lower(ValueRange inputs, ValueRange results);

private:
  using LoopBody = function_ref<SmallVector<Value>(GenericBuilder &)>;

  void visit(Operation *op);
  void emitLoops(ArrayRef<Expr> extents, LoopBody emitBody);
  void setBuffer(Value tensor, Value memref);
  std::optional<Buffer> findRowMajorBuffer(Value tensor) const;
  Buffer getDestination(Value tensor);
  void defineConstant(mhlo::ConstantOp op);
  void writeResults();
  void writeElements(ValueRange tensors, ArrayRef<Buffer> targets, Type type);

  // In DynamicShapes.cpp.
  class Shapes;
  Shape emitExtents(Value tensor);
  LogicalResult inferShapes(Operation *op);
  Operation *dropShapeOperands(Operation *op);

  // In Movement.cpp.
  void defineSlice(Operation *op);
  void write(Value tensor, const Buffer &target);
  void writeAt(Value tensor, const Buffer &target, ArrayRef<Expr> starts);
  void writeConcatenation(mhlo::ConcatenateOp op, const Buffer &target);
  void writeUpdate(mhlo::DynamicUpdateSliceOp op, const Buffer &target);
  void writeEmbedded(Value tensor, const Buffer &target, ArrayRef<Expr> starts,
                     ArrayRef<Expr> steps);
  void emitScatter(mhlo::ScatterOp op);

  // In Reductions.cpp.
  Value convert(Value computed, Type from, Type to);
  Value emitAs(Type element, Value tensor, ArrayRef<Expr> index);
  Buffer getAccumulator(const Buffer &target, Type element);
  void round(const Buffer &sums, const Buffer &target);
  void reduceFrom(Operation *op, ValueRange inits,
                  function_ref<void(ArrayRef<Buffer>)> accumulate);
  void emitReduce(mhlo::ReduceOp op);
  void sumProducts(Operation *op,
                   function_ref<void(const Buffer &)> accumulate);
  Value addProduct(Value sum, Value lhs, Value rhs);
  void emitDot(mhlo::DotGeneralOp op);

  // In Windows.cpp.
  Buffer getPadded(Value tensor, const mhlo::Window &window, TypedAttr padding);
  void emitReduceWindow(mhlo::ReduceWindowOp op);
  void emitConvolution(mhlo::ConvolutionOp op);

  ImplicitLocOpBuilder &builder;
  Block &body;
  SymbolTable &globals;
  IndexEmitter indices;
  ElementEmitter elements;
  BufferBuilder buffers;
  /// The op whose body is being emitted, if there is one.
  GenericBuilder *generic = nullptr;
  /// The memref that holds each tensor which is not computed where it is read.
  DenseMap<Value, Value> stored;
  ValueRange outputs;
  SmallVector<Layout> outputLayouts;
};

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_LINALG_BODYLOWERING_H
