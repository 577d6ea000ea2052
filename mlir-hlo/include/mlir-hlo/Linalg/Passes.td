#ifndef MLIR_HLO_LINALG_PASSES_TD
#define MLIR_HLO_LINALG_PASSES_TD

include "mlir/Pass/PassBase.td"

def LegalizeToLinalgPass
    : Pass<"lhlo-legalize-to-linalg", "::mlir::ModuleOp"> {
  let summary = "Turn lmhlo ops into linalg ops on the same buffers";
  let description = [{
    Needs buffers, whose extents may be dynamic and whose strides may be any.
    Elementwise ops, data movement, reductions, contractions, convolutions and
    fusions of them become `linalg` ops on the buffers or on views of them. Their
    bodies hold the arithmetic that kernels are made of. A scalar constant
    becomes an `affine.store`, an extent becomes arithmetic, and a requirement
    becomes a `cf.assert`.

    Only upstream's ops, types and attributes are left. An op that has no
    lowering is an error.

    ```mlir
    lmhlo.tanh ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    ```

    becomes

    ```mlir
    linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
        ins(%x : memref<?xf32>) outs(%y : memref<?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %0 = math.tanh %in : f32
      linalg.yield %0 : f32
    }
    ```
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::cf::ControlFlowDialect", "::mlir::func::FuncDialect",
    "::mlir::linalg::LinalgDialect", "::mlir::math::MathDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"
  ];
}

#endif // MLIR_HLO_LINALG_PASSES_TD
