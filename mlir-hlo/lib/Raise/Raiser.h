// Runs through a function on buffers, and writes one on tensors as it goes.

#ifndef MLIR_HLO_LIB_RAISE_RAISER_H
#define MLIR_HLO_LIB_RAISE_RAISER_H

#include "Junction.h"
#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::hlo {

/// Whether `op` itself has a buffer among its operands, results or arguments.
bool touchesBuffers(Operation *op);
bool passesBuffers(func::FuncOp function);

class Raiser {
public:
  Raiser(func::FuncOp function, SymbolTable &symbolTable)
      : function(function), symbolTable(symbolTable),
        builder(function.getLoc(), function.getContext()) {}

  /// Fills `body`, which gets all the arguments of the function. It returns the
  /// function's results, and then the arguments in `written`.
  LogicalResult run(Block &body, SmallVectorImpl<unsigned> &written);

private:
  // Raiser.cpp
  SmallVector<Raised> lookup(ValueRange old) const;
  const View &getView(Value buffer) const { return *buffers.at(buffer); }
  void bind(ValueRange old, ArrayRef<Raised> raised);
  Expr getIndex(OpFoldResult old);
  Shape getIndices(ArrayRef<OpFoldResult> old);
  /// These take and give tensors of the buffer's own type of element.
  FailureOr<Value> read(Value buffer, Operation *user);
  LogicalResult readAll(ValueRange buffers, SmallVectorImpl<Value> &tensors,
                        Operation *user);
  LogicalResult writeAll(ValueRange buffers, ValueRange tensors,
                         Operation *user);
  Value castElements(Value value, Type element);
  Value adapt(Value value, Type type);

  /// Gives what the terminator of the one block passes.
  FailureOr<SmallVector<Raised>> raiseRegion(Region &region,
                                             ArrayRef<Raised> arguments);
  LogicalResult raiseOp(Operation *op);
  LogicalResult inlineRegion(Operation *op);
  LogicalResult raiseCall(func::CallOp call);
  LogicalResult cloneOp(Operation *op);
  LogicalResult cloneRegions(Operation *from, Operation *to);

  // BufferOps.cpp
  LogicalResult raiseBufferOp(Operation *op);
  LogicalResult raiseAllocation(Operation *op);
  LogicalResult raiseDeallocation(Operation *op);
  LogicalResult raiseGlobal(memref::GetGlobalOp op);
  LogicalResult raiseDim(Operation *op, Value buffer, Value dim);
  LogicalResult raiseMetadata(memref::ExtractStridedMetadataOp op);
  LogicalResult raiseView(Operation *op);
  FailureOr<Shape> getReshapedSizes(Operation *op);

  // HloOps.cpp
  LogicalResult raiseSymbolOp(Operation *op);
  FailureOr<Shape> resolve(ArrayRef<Expr> exprs, Operation *user);
  FailureOr<Shape> getResultShape(Type type, Value buffer, Operation *user);
  LogicalResult raiseTwin(lmhlo::TwinOpInterface twin);
  LogicalResult raiseLibraryCall(lmhlo::LibraryCallOp call);
  LogicalResult raiseFusion(Operation *op);
  FailureOr<SmallVector<Value>> inlineFusion(Operation *op, ValueRange inputs,
                                             ValueRange symbols);

  // DeclaredShapes.cpp
  FailureOr<SmallVector<Value>> dropSymbols(Operation *op, TypeRange declared,
                                            ValueRange outputs);
  FailureOr<Value> giveShape(Operation *op, const Shape &shape);
  FailureOr<Operation *> giveWindow(Operation *op);

  // ControlFlow.cpp

  FailureOr<Path> follow(Region &from, Block &to, ArrayRef<Raised> arguments);
  LogicalResult raiseBranches(Operation *op);
  FailureOr<Operation *> tryFor(scf::ForOp op, Junction &head,
                                ValueRange inits);
  FailureOr<Operation *> tryWhile(scf::WhileOp op, Junction &head,
                                  ValueRange inits);
  LogicalResult raiseLoop(LoopLikeOpInterface op);

  func::FuncOp function;
  SymbolTable &symbolTable;
  ImplicitLocOpBuilder builder;
  Indices indices{builder};
  Views views{indices};
  Memory memory{indices, views};

  /// What stands for the values, the buffers and the symbols of the old IR.
  IRMapping values;
  DenseMap<Value, const View *> buffers;
  DenseMap<unsigned, Expr> symbols;
  /// The calls that are being inlined.
  SmallVector<func::FuncOp> callStack;
  /// The ops of attempts at loops. They go last, since maps have their values
  /// as keys.
  Block discarded;
};

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_RAISE_RAISER_H
