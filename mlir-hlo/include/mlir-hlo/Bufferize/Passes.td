#ifndef MLIR_HLO_BUFFERIZE_PASSES_TD
#define MLIR_HLO_BUFFERIZE_PASSES_TD

include "mlir/Pass/PassBase.td"

def LegalizeToLhloPass : Pass<"hlo-legalize-to-lhlo", "::mlir::ModuleOp"> {
  let summary = "Turn tensors into buffers, and mhlo ops into lmhlo ops";
  let description = [{
    Needs static or symbolic shapes on the results of ops. Each result gets a
    new buffer of its storage shape, which nothing frees yet. Functions take and
    return buffers, and constants become globals. The body of a fusion stays on
    tensors.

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

#endif // MLIR_HLO_BUFFERIZE_PASSES_TD
