#ifndef MLIR_HLO_DIALECT_LMHLO_LHLOOPS_TD
#define MLIR_HLO_DIALECT_LMHLO_LHLOOPS_TD

include "mlir-hlo/Dialect/lmhlo/LhloBase.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"

def Lhlo_SymbolScope : NativeOpTrait<"SymbolScopeTrait"> {
  let cppNamespace = "::mlir::mhlo";
}

def Lhlo_FusionOp : Lhlo_Op<"fusion",
    [Lhlo_SymbolScope, RecursiveMemoryEffects, SingleBlock]> {
  let summary = "Ops that become one kernel";
  let description = [{
    An **isolated** fusion is a `mhlo.fusion` on buffers. The body's arguments
    are the tensors in the inputs, and what it returns is written to the outputs.
    It uses no value from above. Inside, `sK` is the K-th of the symbols.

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

    An **open** fusion has no operands. Its body runs once, and uses buffers from
    above: through `lmhlo` ops, or through `bufferization.to_tensor` and
    `bufferization.materialize_in_destination` around `mhlo` ops.

    ```mlir
    lmhlo.fusion {
      lmhlo.add ins(%a, %b : memref<?xf32>, memref<?xf32>)
          outs(%sum : memref<?xf32>)
      lmhlo.tanh ins(%sum : memref<?xf32>) outs(%y : memref<?xf32>)
    }
    ```
  }];
  let arguments = !con(buffers, (ins Variadic<Index>:$symbols,
      DefaultValuedOptionalAttr<Hlo_FusionKindAttr,
                                "::mlir::mhlo::FusionKind::Loop">:$kind,
      UnitAttr:$in_place));
  let regions = (region SizedRegion<1>:$body);
  let extraClassDeclaration = [{
    bool isOpen() { return getOperation()->getNumOperands() == 0; }
  }];
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
}

def Lhlo_TerminatorOp
    : Op<Lmhlo_Dialect, "terminator", [Pure, ReturnLike, Terminator]> {
  let summary = "Ends a body that works on buffers";
  let description = [{
    The custom syntax of an open fusion may leave it out.

    ```mlir
    lmhlo.terminator
    ```
  }];
  let assemblyFormat = "attr-dict";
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
  let hasVerifier = 1;
}

#endif // MLIR_HLO_DIALECT_LMHLO_LHLOOPS_TD
