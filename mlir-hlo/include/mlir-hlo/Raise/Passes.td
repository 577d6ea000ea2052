#ifndef MLIR_HLO_RAISE_PASSES_TD
#define MLIR_HLO_RAISE_PASSES_TD

include "mlir/Pass/PassBase.td"

def LhloLegalizeToHloPass : Pass<"lhlo-legalize-to-hlo", "::mlir::ModuleOp"> {
  let summary = "Turn buffers back into tensors, and lmhlo ops into mhlo ops";
  let description = [{
    Needs ranked buffers, and `scf` or `affine` for control flow. It leaves a
    function that has no buffer as it is. In any other, each write gives a buffer
    a new tensor, and each read takes the latest. Views become slices, reshapes,
    transposes and broadcasts. Fusions, and calls that pass buffers, are inlined.
    Symbols become arithmetic on `index`. That is also done to a function on
    tensors which `--mhlo-fusion` has left only partly imported.

    An argument that is written becomes a result, after those that the function
    returns. It stays an argument only if its old contents or its extents matter.

    What a program takes for granted becomes a `shape_assertion`: that a result
    fits its buffer, that a view stays inside, and that what is read was written.

    ```mlir
    func.func @main(%x: memref<?xf32>, %y: memref<?xf32>) {
      lmhlo.tanh ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
      return
    }
    ```

    becomes

    ```mlir
    func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
      %y = mhlo.tanh %x : tensor<?xf32>
      return %y : tensor<?xf32>
    }
    ```
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::memref::MemRefDialect",
    "::mlir::mhlo::MhloDialect", "::mlir::scf::SCFDialect",
    "::mlir::tensor::TensorDialect"];
}

#endif // MLIR_HLO_RAISE_PASSES_TD
