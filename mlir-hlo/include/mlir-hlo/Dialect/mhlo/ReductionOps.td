// Ops that combine many elements into one.

#ifndef MLIR_HLO_DIALECT_MHLO_REDUCTIONOPS_TD
#define MLIR_HLO_DIALECT_MHLO_REDUCTIONOPS_TD

include "mlir-hlo/Dialect/mhlo/HloBase.td"

def Hlo_ReduceOp : Hlo_TensorOp<"reduce",
    [SameVariadicOperandSize, SingleBlock]> {
  let summary = "Combines the elements along some dimensions";
  let description = [{
    The body takes an accumulator for each input and then an element of each, as
    tensors of rank 0. A body that is one binary op has a short form.

    ```mlir
    %sum = mhlo.reduce(%x init: %zero) applies mhlo.add across dimensions = [1]
        : (tensor<?x?xf32>, tensor<f32>) -> tensor<?xf32>
    ```
  }];
  let operands = (ins Variadic<Hlo_Tensor>:$inputs,
                      Variadic<Hlo_Tensor>:$init_values);
  let attrs = (ins DenseI64ArrayAttr:$dimensions);
  let results = (outs Variadic<Hlo_Tensor>);
  let regions = (region SizedRegion<1>:$body);
  let hasCustomAssemblyFormat = 1;
}

def Hlo_CumulativeReduceOp : Hlo_TensorOp<"cumulative_reduce",
    [SameVariadicOperandSize, SingleBlock]> {
  let summary = "Reduces each prefix along one dimension";
  let description = [{
    Element `i` combines the initial value and elements 0 to `i`. With `reverse`,
    it combines the initial value and the elements from the last down to `i`. The
    body is that of a `reduce`. StableHLO has no such op: frameworks write a
    window, which `--mhlo-recognize-scans` turns into this.

    ```mlir
    %sums = "mhlo.cumulative_reduce"(%x, %zero) <{dimension = 0 : i64}> ({
    ^bb0(%sum: tensor<f32>, %next: tensor<f32>):
      %new = mhlo.add %sum, %next : tensor<f32>
      mhlo.return %new : tensor<f32>
    }) : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
    ```
  }];
  let operands = (ins Variadic<Hlo_Tensor>:$inputs,
                      Variadic<Hlo_Tensor>:$init_values);
  let attrs = (ins I64Attr:$dimension, UnitAttr:$reverse);
  let results = (outs Variadic<Hlo_Tensor>);
  let regions = (region SizedRegion<1>:$body);
}

def Hlo_ScatterOp : Hlo_TensorOp<"scatter",
    [SameVariadicOperandSize, SingleBlock]> {
  let summary = "Combines windows of updates into the inputs, at given indices";
  let description = [{
    An update that falls outside the input is dropped.

    ```mlir
    %y = "mhlo.scatter"(%x, %ids, %updates) <{
      scatter_dimension_numbers = #mhlo.scatter<inserted_window_dims = [0],
          scatter_dims_to_operand_dims = [0], index_vector_dim = 1>
    }> ({
    ^bb0(%old: tensor<f32>, %update: tensor<f32>):
      %new = mhlo.add %old, %update : tensor<f32>
      mhlo.return %new : tensor<f32>
    }) : (tensor<9xf32>, tensor<?x1xi32>, tensor<?xf32>) -> tensor<9xf32>
    ```
  }];
  let operands = (ins Variadic<Hlo_Tensor>:$inputs,
                      Hlo_IntTensor:$scatter_indices,
                      Variadic<Hlo_Tensor>:$updates);
  let attrs = (ins Hlo_ScatterDimensionNumbersAttr:$scatter_dimension_numbers,
      DefaultValuedOptionalAttr<BoolAttr, "false">:$indices_are_sorted,
      DefaultValuedOptionalAttr<BoolAttr, "false">:$unique_indices);
  let results = (outs Variadic<Hlo_Tensor>);
  let regions = (region SizedRegion<1>:$update_computation);
}

def Hlo_DotGeneralOp : Hlo_TensorOp<"dot_general"> {
  let summary = "Sums products along pairs of dimensions";
  let description = [{
    The result has the batching dimensions, then the other dimensions of `lhs`
    that are not contracted, then those of `rhs`.

    ```mlir
    %c = mhlo.dot_general %a, %b, batching_dims = [0] x [0],
        contracting_dims = [2] x [1]
        : (tensor<?x4x8xf32>, tensor<?x8x2xf32>) -> tensor<?x4x2xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$lhs, Hlo_Tensor:$rhs);
  let attrs = (ins Hlo_DotDimensionNumbersAttr:$dot_dimension_numbers,
                   OptionalAttr<Hlo_PrecisionConfigAttr>:$precision_config,
                   OptionalAttr<Hlo_DotAlgorithmAttr>:$algorithm);
  let builders = [OpBuilder<(ins "Type":$type, "Value":$lhs, "Value":$rhs,
                                 "DotDimensionNumbersAttr":$dims), [{
    build($_builder, $_state, type, lhs, rhs, dims, nullptr, nullptr);
  }]>];
  let assemblyFormat = [{
    $lhs `,` $rhs `,` custom<DotDims>($dot_dimension_numbers) ``
    custom<DotOptions>($precision_config, $algorithm)
  }] # signature;
}

#endif // MLIR_HLO_DIALECT_MHLO_REDUCTIONOPS_TD
