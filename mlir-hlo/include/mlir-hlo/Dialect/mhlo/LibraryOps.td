// Calls of functions in libraries, and the ops that import turns into them.

#ifndef MLIR_HLO_DIALECT_MHLO_LIBRARYOPS_TD
#define MLIR_HLO_DIALECT_MHLO_LIBRARYOPS_TD

include "mlir-hlo/Dialect/mhlo/HloBase.td"

def Hlo_LibraryCallOp
    : Hlo_Op<"library_call", [AttrSizedOperandSegments, NoMemoryEffect]> {
  let summary = "Calls a function of a library that the runtime loads";
  let description = [{
    The function gets row-major buffers with their types and extents. It writes
    all of each result, or fails the call.

    Until shapes are inferred, `extents` gives each dynamic extent of the
    results, in order. `interleaved` lists the tensors that hold complex numbers
    as a last dimension of 2. It counts the inputs first, then the results.

    ```mlir
    %l = mhlo.library_call <"lapack", "cholesky", {uplo = 85}>(%a)
        extents(%n, %n : tensor<i64>, tensor<i64>)
        : (tensor<?x?xf32>) -> tensor<?x?xf32>
    ```
  }];
  let operands = (ins Variadic<Hlo_Tensor>:$inputs,
                      Variadic<0DTensorOf<[I64]>>:$extents);
  let attrs = (ins Hlo_CalleeAttr:$callee,
      DefaultValuedOptionalAttr<DenseI64ArrayAttr, "{}">:$interleaved);
  let results = (outs Variadic<Hlo_Tensor>:$results);
  let assemblyFormat = [{
    $callee `(` $inputs `)` (`extents` `(` $extents^ `:` type($extents) `)`)?
    attr-dict `:` functional-type($inputs, $results)
  }];
  let hasVerifier = 1;
}

// It has no twin on buffers, since no schedule computes it.
class Hlo_LibraryOp<string mnemonic> : Hlo_Op<mnemonic,
    [NoMemoryEffect, DeclareOpInterfaceMethods<Hlo_ShapeRuleOpInterface>]> {
  let results = (outs Hlo_InexactTensor:$result);
}

def Hlo_FftOp : Hlo_LibraryOp<"fft"> {
  let summary = "The Fourier transform over the last one to three dimensions";
  let description = [{
    An inverse transform divides by the number of points. A real signal of
    length n has n / 2 + 1 coefficients in the last dimension.

    ```mlir
    %y = mhlo.fft %x, type = RFFT, length = [16]
        : (tensor<?x16xf32>) -> tensor<?x9xcomplex<f32>>
    ```
  }];
  let operands = (ins Hlo_InexactTensor:$operand);
  let attrs = (ins Hlo_FftTypeAttr:$fft_type, DenseI64ArrayAttr:$fft_length);
  let assemblyFormat =
      "$operand `,` `type` `=` $fft_type `,` `length` `=` $fft_length" #
      signature;
}

def Hlo_CholeskyOp : Hlo_LibraryOp<"cholesky"> {
  let summary = "The Cholesky factor of each matrix in a batch";
  let description = [{
    It reads and writes one triangle, and the other is zero. The factor of a
    matrix that is not positive definite is all NaN.

    ```mlir
    %l = mhlo.cholesky %a, lower = true : tensor<?x4x4xf32>
    ```
  }];
  let operands = (ins Hlo_InexactTensor:$a);
  let attrs = (ins DefaultValuedOptionalAttr<BoolAttr, "false">:$lower);
  let assemblyFormat = [{
    $a (`,` `lower` `=` $lower^)? attr-dict
    `:` custom<SameTypes>(type($result), type($a))
  }];
}

def Hlo_TriangularSolveOp : Hlo_LibraryOp<"triangular_solve"> {
  let summary = "Solves op(a) x = b, or x op(a) = b, for a triangular matrix";
  let description = [{
    ```mlir
    %x = "mhlo.triangular_solve"(%a, %b) <{
      left_side = true, lower = true, unit_diagonal = false,
      transpose_a = #mhlo<transpose NO_TRANSPOSE>
    }> : (tensor<?x?xf32>, tensor<?x3xf32>) -> tensor<?x3xf32>
    ```
  }];
  let operands = (ins Hlo_InexactTensor:$a, Hlo_InexactTensor:$b);
  let attrs = (ins BoolAttr:$left_side, BoolAttr:$lower,
      BoolAttr:$unit_diagonal, Hlo_TransposeKindAttr:$transpose_a);
}

#endif // MLIR_HLO_DIALECT_MHLO_LIBRARYOPS_TD
