#ifndef MLIR_HLO_BUFFERIZE_PASSES_TD
#define MLIR_HLO_BUFFERIZE_PASSES_TD

include "mlir/Pass/PassBase.td"

def LegalizeToLhloPass : Pass<"hlo-legalize-to-lhlo", "::mlir::ModuleOp"> {
  let summary = "Turn tensors into buffers, and mhlo ops into lmhlo ops";
  let description = [{
    Needs static or symbolic shapes on the results of ops. Each result gets a
    new buffer of its storage shape, which nothing frees yet. Functions take and
    return buffers, and constants become globals. The body of a fusion stays on
    tensors. In a loop, a fusion that only reshapes a large tensor becomes a view.

    ```mlir
    %y = mhlo.tanh %x : tensor<?x4xf32, #mhlo.shape<[s0, 4]>>
    ```

    becomes

    ```mlir
    %rows = mhlo.extent s0
    %y = memref.alloc(%rows) : memref<?x4xf32>
    lmhlo.tanh ins(%x : memref<?x4xf32>) outs(%y : memref<?x4xf32>)
        {tensor_types = ...}
    ```
  }];
  let dependentDialects = ["::mlir::lmhlo::LmhloDialect",
                           "::mlir::memref::MemRefDialect"];
}

def HandOverBuffersPass
    : Pass<"lhlo-hand-over-buffers", "::mlir::func::FuncOp"> {
  let summary = "Give each buffer that passes through control flow one owner";
  let description = [{
    Needs buffers, and `scf` for control flow. A block owns the buffers that it
    allocates, and those that loops and branches give it. It hands one over, with
    no copy, if that is its last use:

    - to a loop, as initial state;
    - to the next iteration, or to the block around it, as a result;
    - to the branches of an `scf.if` that hand it on;
    - to a scatter, or to an elementwise update of a loop's state, which then
      works in place.

    Any other state or result is copied first. A block frees what it was given
    and does not hand on, so memory does not grow with the iterations.

    ```mlir
    scf.for ... iter_args(%state = %input) {
      %next = memref.alloc()
      lmhlo.fusion loop ins(%state) outs(%next)
      scf.yield %next
    ```

    becomes

    ```mlir
    %copy = memref.alloc()
    memref.copy %input, %copy
    scf.for ... iter_args(%state = %copy) {
      %next = memref.alloc()
      lmhlo.fusion loop ins(%state) outs(%next)
      memref.dealloc %state
      scf.yield %next
    ```
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect"];
}

#endif // MLIR_HLO_BUFFERIZE_PASSES_TD
