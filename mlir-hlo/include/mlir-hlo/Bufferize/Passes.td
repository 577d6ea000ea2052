#ifndef MLIR_HLO_BUFFERIZE_PASSES_TD
#define MLIR_HLO_BUFFERIZE_PASSES_TD

include "mlir/Pass/PassBase.td"

def LegalizeToLhloPass : Pass<"hlo-legalize-to-lhlo", "::mlir::ModuleOp"> {
  let summary = "Turn tensors into buffers, and mhlo ops into lmhlo ops";
  let description = [{
    Needs ranked tensors, and `scf` or `cf` for control flow. Each result gets a
    new buffer, which nothing frees yet. Its extents come from the symbols in its
    type, or else from the op's shape rule and the extents of its operands.
    Constants become globals, and the regions of HLO ops stay on tensors. So do
    ops of other dialects that compute tensors, behind `bufferization` casts.

    A dynamic broadcast becomes a strided view. So does, in a loop, a fusion that
    only reshapes a large tensor. `bufferization.to_tensor` becomes its buffer, or
    a copy if that is written while the tensor is in use, and
    `bufferization.materialize_in_destination` becomes a copy.

    ```mlir
    %y = mhlo.tanh %x : tensor<?x4xf32>
    ```

    becomes

    ```mlir
    %rows = memref.dim %x, %c0 : memref<?x4xf32>
    %y = memref.alloc(%rows) : memref<?x4xf32>
    lmhlo.tanh ins(%x : memref<?x4xf32>) outs(%y : memref<?x4xf32>)
    ```
  }];
  let options = [
    Option<"resultsEscapeFunction", "results-escape-function", "bool", "true",
           "Return buffers. If false, write results to new last arguments">
  ];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::bufferization::BufferizationDialect",
                           "::mlir::lmhlo::LmhloDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::tensor::TensorDialect"];
}

def LegalizeTensorLoadOpPass : Pass<"lhlo-legalize-tensor-load-op"> {
  let summary = "Read a buffer in place of the tensor that was loaded from it";
  let description = [{
    The extents, rank, shape and elements of a `bufferization.to_tensor` become
    those of its buffer. If the buffer may be written before an element is
    extracted, the element is loaded ahead of that write, or else left alone.

    ```mlir
    %t = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
    %n = tensor.dim %t, %c0 : tensor<?xf32>
    %e = tensor.extract %t[%i] : tensor<?xf32>
    %s = shape.shape_of %t : tensor<?xf32> -> tensor<1xindex>
    ```

    becomes

    ```mlir
    %n = memref.dim %m, %c0 : memref<?xf32>
    %e = memref.load %m[%i] : memref<?xf32>
    %s = shape.shape_of %m : memref<?xf32> -> tensor<1xindex>
    ```
  }];
  let dependentDialects = ["::mlir::memref::MemRefDialect"];
}

def CopyRemovalPass : Pass<"lhlo-copy-removal"> {
  let summary = "Write straight to the buffer that a temporary is copied to";
  let description = [{
    Removes an `lmhlo.copy` or a `memref.copy` out of a temporary or into one,
    along with the temporary, where no op could tell. It follows views, branches,
    loops and calls. The buffers that come from outside the module are taken not
    to overlap.

    ```mlir
    %t = memref.alloc(%n) : memref<?xf32>
    lmhlo.tanh ins(%x : memref<?xf32>) outs(%t : memref<?xf32>)
    memref.copy %t, %out : memref<?xf32> to memref<?xf32>
    ```

    becomes

    ```mlir
    lmhlo.tanh ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
    ```
  }];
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
