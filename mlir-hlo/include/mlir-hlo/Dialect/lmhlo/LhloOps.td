#ifndef MLIR_HLO_DIALECT_LMHLO_LHLOOPS_TD
#define MLIR_HLO_DIALECT_LMHLO_LHLOOPS_TD

include "mlir-hlo/Dialect/lmhlo/LhloBase.td"

def Lhlo_FusionOp : Lhlo_Op<"fusion", [IsolatedFromAbove, SingleBlock]> {
  let summary = "A `mhlo.fusion` on buffers";
  let description = [{
    The body's arguments are the tensors in the inputs, and what it returns is
    written to the outputs. Inside, `sK` is the K-th of the symbols.

    Each output of a fusion that is `in_place` is also one of its inputs. A
    scatter then writes only the updates.

    ```mlir
    lmhlo.fusion loop ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
        symbols(%n) {
    ^bb0(%p: tensor<?xf32, #mhlo.shape<[s0]>>):
      %q = mhlo.tanh %p : tensor<?xf32, #mhlo.shape<[s0]>>
      mhlo.return %q : tensor<?xf32, #mhlo.shape<[s0]>>
    }
    ```
  }];
  let arguments =
      !con(buffers, (ins Variadic<Index>:$symbols, Hlo_FusionKindAttr:$kind,
                         UnitAttr:$in_place));
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "`` $kind ` `" # buffersFormat #
      "`symbols` `(` $symbols `)` (`in_place` $in_place^)? " #
      "attr-dict-with-keyword $body";
}

def Lhlo_LibraryCallOp : Lhlo_Op<"library_call"> {
  let summary = "A `mhlo.library_call` on buffers";
  let description = [{
    ```mlir
    lmhlo.library_call <"lapack", "cholesky", {uplo = 85}>
        ins(%a : memref<?x?xf32>) outs(%l : memref<?x?xf32>)
    ```
  }];
  let arguments = !con(buffers, (ins Hlo_CalleeAttr:$callee,
      DefaultValuedOptionalAttr<DenseI64ArrayAttr, "{}">:$interleaved));
  let assemblyFormat = "$callee" # buffersFormat # "attr-dict";
  let hasRegionVerifier = 0;
  let hasVerifier = 1;
}

#endif // MLIR_HLO_DIALECT_LMHLO_LHLOOPS_TD
