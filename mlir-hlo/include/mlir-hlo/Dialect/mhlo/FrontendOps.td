// Ops that frameworks emit, and that import replaces by others.

#ifndef MLIR_HLO_DIALECT_MHLO_FRONTENDOPS_TD
#define MLIR_HLO_DIALECT_MHLO_FRONTENDOPS_TD

include "mlir-hlo/Dialect/mhlo/ControlFlowOps.td"
include "mlir-hlo/Dialect/mhlo/MovementOps.td"
include "mlir/IR/SymbolInterfaces.td"

def Hlo_GetDimensionSizeOp : Hlo_TensorOp<"get_dimension_size"> {
  let summary = "One extent of a tensor, as data";
  let description = [{
    ```mlir
    %n = mhlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand);
  let attrs = (ins I64Attr:$dimension);
  let results = (outs Hlo_TensorOf<[I32]>:$result);
  let assemblyFormat = "$operand `,` `dim` `=` $dimension" # signature;
}

def Hlo_SetDimensionSizeOp : Hlo_Op<"set_dimension_size",
    [NoMemoryEffect, AllElementTypesMatch<["operand", "result"]>]> {
  let summary = "The first `size` elements along one dimension";
  let description = [{
    The size is at most the operand's bound if it has one, else its extent.
    Elements past the extent are padding, with no defined value.

    ```mlir
    %y = mhlo.set_dimension_size %x, %n, dim = 0
        : (tensor<8xf32>, tensor<i32>) -> tensor<?xf32, #mhlo.bounds<8>>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand, Hlo_TensorOf<[I32]>:$size);
  let attrs = (ins I64Attr:$dimension);
  let results = (outs Hlo_Tensor:$result);
  let assemblyFormat = "$operand `,` $size `,` `dim` `=` $dimension" # signature;
  let hasVerifier = 1;
}

def Hlo_DynamicIotaOp : Hlo_TensorOp<"dynamic_iota"> {
  let summary = "An iota whose shape is an operand";
  let description = [{
    ```mlir
    %i = mhlo.dynamic_iota %shape, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
    ```
  }];
  let operands = (ins Hlo_ShapeOfAnyRank:$output_shape);
  let attrs = (ins I64Attr:$iota_dimension);
  let results = (outs Hlo_NumberTensor:$result);
  let assemblyFormat =
      "$output_shape `,` `dim` `=` $iota_dimension" # signature;
}

def Hlo_DynamicBroadcastInDimOp : Hlo_MovementOp<"dynamic_broadcast_in_dim"> {
  let summary = "A broadcast whose shape is an operand";
  let description = [{
    ```mlir
    %y = mhlo.dynamic_broadcast_in_dim %x, %shape, dims = [1]
        : (tensor<3xf32>, tensor<2xi32>) -> tensor<?x3xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand,
                      Hlo_ShapeOfAnyRank:$output_dimensions);
  let attrs = (ins DenseI64ArrayAttr:$broadcast_dimensions,
      OptionalAttr<DenseI64ArrayAttr>:$known_expanding_dimensions,
      OptionalAttr<DenseI64ArrayAttr>:$known_nonexpanding_dimensions);
  let assemblyFormat = [{
    $operand `,` $output_dimensions `,` `dims` `=` $broadcast_dimensions
  }] # signature;
}

def Hlo_DynamicReshapeOp : Hlo_MovementOp<"dynamic_reshape"> {
  let summary = "A reshape whose shape is an operand";
  let description = [{
    Either side may be unranked, and then the length of the shape may be unknown.

    ```mlir
    %y = mhlo.dynamic_reshape %x, %shape
        : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x3xf32>
    ```
  }];
  let operands = (ins Hlo_AnyRank<Hlo_Tensor>:$operand,
                      Hlo_ShapeOfAnyRank:$output_shape);
  let results = (outs Hlo_AnyRank<Hlo_Tensor>:$result);
  let assemblyFormat = "operands" # signature;
}

def Hlo_RealDynamicSliceOp : Hlo_MovementOp<"real_dynamic_slice", [], ""> {
  let summary = "A slice whose starts, limits and strides are operands";
  let description = [{
    It keeps its size, and clamps its starts so that it fits in the operand.

    ```mlir
    %y = mhlo.real_dynamic_slice %x, %start, %limit, %stride
        : (tensor<?xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>)
        -> tensor<?xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand, Hlo_ShapeTensor:$start_indices,
                      Hlo_ShapeTensor:$limit_indices, Hlo_ShapeTensor:$strides);
  let assemblyFormat = "operands" # signature;
}

def Hlo_DynamicGatherOp : Hlo_MovementOp<"dynamic_gather", [], "C14"> {
  let summary = "A gather whose slice sizes are an operand";
  let description = [{
    ```mlir
    %rows = "mhlo.dynamic_gather"(%table, %ids, %sizes) <{
      dimension_numbers = #mhlo.gather<offset_dims = [1],
          collapsed_slice_dims = [0], start_index_map = [0],
          index_vector_dim = 1>
    }> : (tensor<9x?xf32>, tensor<4x1xi32>, tensor<2xi32>) -> tensor<4x?xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand, Hlo_IntTensor:$start_indices,
                      Hlo_ShapeTensor:$slice_sizes);
  let attrs = (ins Hlo_GatherDimensionNumbersAttr:$dimension_numbers,
      DefaultValuedOptionalAttr<BoolAttr, "false">:$indices_are_sorted);
}

def Hlo_DotOp : Hlo_TensorOp<"dot"> {
  let summary = "The product of two vectors or matrices";
  let description = [{
    ```mlir
    %c = mhlo.dot %a, %b : (tensor<?x8xf32>, tensor<8xf32>) -> tensor<?xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$lhs, Hlo_Tensor:$rhs);
  let attrs = (ins OptionalAttr<Hlo_PrecisionConfigAttr>:$precision_config);
  let assemblyFormat =
      "$lhs `,` $rhs `` custom<DotOptions>($precision_config)" # signature;
  let extraClassDeclaration = [{
    /// Those of the `dot_general` that computes the same.
    DotDimensionNumbersAttr getDotDimensionNumbers();
  }];
}

def Hlo_CustomCallOp : Hlo_Op<"custom_call"> {
  let summary = "An operation that is known by its name";
  let description = [{
    ```mlir
    mhlo.custom_call @shape_assertion(%ok, %n) {error_message = "n is {0}"}
        : (tensor<i1>, tensor<i32>) -> ()
    ```
  }];
  let operands = (ins Variadic<Hlo_Value>:$inputs);
  let attrs = (ins StrAttr:$call_target_name);
  let results = (outs Variadic<Hlo_Value>);
  let hasVerifier = 1;
  let assemblyFormat =
      "custom<Target>($call_target_name) `(` $inputs `)`" # signature;
}

def Hlo_CompositeOp : Hlo_Op<"composite",
    [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "A named operation, with a function that computes it";
  let description = [{
    ```mlir
    %y = mhlo.composite "chlo.erf" %x {decomposition = @erf}
        : (tensor<?xf32>) -> tensor<?xf32>
    ```
  }];
  let operands = (ins Variadic<Hlo_Value>:$inputs);
  let attrs = (ins StrAttr:$name, FlatSymbolRefAttr:$decomposition,
                   OptionalAttr<DictionaryAttr>:$composite_attributes,
                   DefaultValuedOptionalAttr<I32Attr, "0">:$version);
  let results = (outs Variadic<Hlo_Value>);
  let assemblyFormat = "$name $inputs" # signature;
}

#endif // MLIR_HLO_DIALECT_MHLO_FRONTENDOPS_TD
