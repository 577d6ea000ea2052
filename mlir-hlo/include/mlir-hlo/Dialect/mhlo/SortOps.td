// Ops that put elements in order.

#ifndef MLIR_HLO_DIALECT_MHLO_SORTOPS_TD
#define MLIR_HLO_DIALECT_MHLO_SORTOPS_TD

include "mlir-hlo/Dialect/mhlo/HloBase.td"

def Hlo_SortOp : Hlo_TensorOp<"sort", [SingleBlock]> {
  let summary = "Sorts the inputs together, along one dimension";
  let description = [{
    The comparator takes two elements of each input in turn, and says whether
    the first ones come before the second ones. The sort is always stable. If
    the comparator is no strict weak order, the result is some permutation.

    ```mlir
    %y = "mhlo.sort"(%x) <{dimension = -1 : i64}> ({
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %less = mhlo.compare LT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
      mhlo.return %less : tensor<i1>
    }) : (tensor<?xf32>) -> tensor<?xf32>
    ```
  }];
  let operands = (ins Variadic<Hlo_Tensor>:$inputs);
  let attrs = (ins DefaultValuedOptionalAttr<I64Attr, "-1">:$dimension,
                   DefaultValuedOptionalAttr<BoolAttr, "false">:$is_stable);
  let results = (outs Variadic<Hlo_Tensor>);
  let regions = (region SizedRegion<1>:$comparator);
}

def Hlo_ArgsortOp : Hlo_TensorOp<"argsort", [SingleBlock]> {
  let summary = "Where the first elements of each sorted row come from";
  let description = [{
    What every sort and top-k becomes. A row is the last dimension, and the
    result's type says how many of its elements are wanted. The comparator is
    that of a `sort`, and of equal elements the earlier comes first.

    ```mlir
    %lowest = "mhlo.argsort"(%keys) ({
    ^bb0(%a: tensor<i32>, %b: tensor<i32>):
      %less = mhlo.compare LT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
      mhlo.return %less : tensor<i1>
    }) : (tensor<8x100xi32>) -> tensor<8x3xi32>
    ```
  }];
  let operands = (ins Variadic<Hlo_Tensor>:$keys);
  let results = (outs Hlo_TensorOf<[I32]>:$result);
  let regions = (region SizedRegion<1>:$comparator);
}

def Hlo_TopKOp : Hlo_Op<"topk", [NoMemoryEffect]> {
  let summary = "The `k` largest or smallest elements of each row, and where";
  let description = [{
    A row is the last dimension. Floats are in the total order, and the lower
    index wins a tie.

    ```mlir
    %values, %indices = mhlo.topk(%x, k = 3, largest = true)
        : tensor<?x9xf32> -> (tensor<?x3xf32>, tensor<?x3xi32>)
    ```
  }];
  let operands = (ins Hlo_TensorOf<[I1, Hlo_Int, Hlo_Float]>:$operand);
  let attrs = (ins I64Attr:$k,
                   DefaultValuedOptionalAttr<BoolAttr, "true">:$largest);
  let results = (outs Hlo_Tensor:$values, Hlo_TensorOf<[I32]>:$indices);
  let signature = [{
    attr-dict `:` type($operand) `->` `(` type($values) `,` type($indices) `)`
  }];
  let assemblyFormat = [{
    `(` $operand `,` `k` `=` $k (`,` `largest` `=` $largest^)? `)`
  }] # signature;
  let extraClassDeclaration = [{
    /// Checks an op that has this one's operand and results.
    static LogicalResult verifyLike(Operation *op, int64_t k);
  }];
  let hasVerifier = 1;
}

#endif // MLIR_HLO_DIALECT_MHLO_SORTOPS_TD
