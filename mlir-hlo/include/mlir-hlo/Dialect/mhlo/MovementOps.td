// Ops that make tensors, or move elements without computing on them.

#ifndef MLIR_HLO_DIALECT_MHLO_MOVEMENTOPS_TD
#define MLIR_HLO_DIALECT_MHLO_MOVEMENTOPS_TD

include "mlir-hlo/Dialect/mhlo/HloBase.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"

class Hlo_MovementOp<string mnemonic, list<Trait> traits = [],
                     string label = "C1">
    : Hlo_TensorOp<mnemonic,
                   traits # [Hlo_OneElementType<["operand", "result"], label>]>;

def Hlo_ConstantOp : Hlo_TensorOp<"constant",
    [ConstantLike, AlwaysSpeculatable]> {
  let summary = "A tensor whose elements are known";
  let description = [{
    ```mlir
    %c = mhlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
    ```
  }];
  let attrs = (ins ElementsAttr:$value);
  let results = (outs Hlo_Tensor:$output);
  let builders = [OpBuilder<(ins "ElementsAttr":$value), [{
    build($_builder, $_state, value.getType(), value);
  }]>];
  let assemblyFormat = "attr-dict custom<Elements>($value, type($output))";
  let hasFolder = 1;
}

def Hlo_IotaOp : Hlo_TensorOp<"iota"> {
  let summary = "Each element is its own index along one dimension";
  let description = [{
    ```mlir
    %i = mhlo.iota dim = 0 : tensor<4x2xi32>
    ```
  }];
  let attrs = (ins I64Attr:$iota_dimension);
  let results = (outs Hlo_NumberTensor:$output);
  let assemblyFormat = "`dim` `=` $iota_dimension attr-dict `:` type($output)";
}

def Hlo_CopyOp : Hlo_MovementOp<"copy", [], ""> {
  let summary = "The same elements, in the layout of the result type";
  let description = [{
    ```mlir
    %y = mhlo.copy %x : (tensor<4x8xf32>)
        -> tensor<4x8xf32, #mhlo.shape<[4, 8], order = [1, 0]>>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand);
  let assemblyFormat =
      "$operand attr-dict `:` custom<SameTypes>(type($result), type($operand))";
}

def Hlo_BroadcastInDimOp : Hlo_MovementOp<"broadcast_in_dim"> {
  let summary = "Repeats a tensor along new dimensions and those of extent 1";
  let description = [{
    Dimension `i` of the operand becomes dimension `dims[i]` of the result. Its
    extent is 1 or the result's; which of the two may be known only at run time.

    ```mlir
    %y = mhlo.broadcast_in_dim %x, dims = [1]
        : (tensor<3xf32>) -> tensor<2x3xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand);
  let attrs = (ins DenseI64ArrayAttr:$broadcast_dimensions);
  let assemblyFormat =
      "$operand `,` `dims` `=` $broadcast_dimensions" # signature;
}

def Hlo_ReshapeOp : Hlo_MovementOp<"reshape"> {
  let summary = "The same elements in row-major order, with another shape";
  let description = [{
    ```mlir
    %y = mhlo.reshape %x : (tensor<6xf32>) -> tensor<2x3xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand);
  let assemblyFormat = "$operand" # signature;
}

def Hlo_TransposeOp : Hlo_MovementOp<"transpose"> {
  let summary = "Dimension `i` of the result is `dims[i]` of the operand";
  let description = [{
    ```mlir
    %y = mhlo.transpose %x, dims = [1, 0]
        : (tensor<?x3xf32>) -> tensor<3x?xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand);
  let attrs = (ins DenseI64ArrayAttr:$permutation);
  let assemblyFormat = "$operand `,` `dims` `=` $permutation" # signature;
}

def Hlo_ReverseOp : Hlo_MovementOp<"reverse"> {
  let summary = "Reverses the order of elements along some dimensions";
  let description = [{
    ```mlir
    %y = mhlo.reverse %x, dims = [0] : tensor<?x3xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand);
  let attrs = (ins DenseI64ArrayAttr:$dimensions);
  let assemblyFormat = [{
    $operand `,` `dims` `=` $dimensions attr-dict `:`
    custom<SameTypes>(type($result), type($operand))
  }];
}

def Hlo_SliceOp : Hlo_MovementOp<"slice"> {
  let summary = "The elements at `start:limit:stride` in each dimension";
  let description = [{
    ```mlir
    %y = mhlo.slice %x [0:1, 2:8:2] : (tensor<?x8xf32>) -> tensor<1x3xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand);
  let attrs = (ins DenseI64ArrayAttr:$start_indices,
                   DenseI64ArrayAttr:$limit_indices,
                   DenseI64ArrayAttr:$strides);
  let assemblyFormat =
      "$operand custom<Ranges>($start_indices, $limit_indices, $strides)" #
      signature;
}

def Hlo_DynamicSliceOp : Hlo_MovementOp<"dynamic_slice"> {
  let summary = "A slice whose starts are data";
  let description = [{
    Each start is clamped so that the slice fits in the operand. A size of `?`
    is the extent of the result. With a stride `s`, a slice of size `n > 0`
    spans `(n - 1) * s + 1` elements.

    ```mlir
    %y = mhlo.dynamic_slice %x, %i, %j, sizes = [1, 4]
        : (tensor<?x8xf32>, tensor<i32>, tensor<i32>) -> tensor<1x4xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand,
                      Variadic<Hlo_IntTensor>:$start_indices);
  let attrs = (ins DenseI64ArrayAttr:$slice_sizes,
                   OptionalAttr<DenseI64ArrayAttr>:$strides);
  let assemblyFormat = [{
    $operand `,` custom<OperandsWithCommas>($start_indices) ``
    `sizes` `=` custom<Sizes>($slice_sizes) (`,` `strides` `=` $strides^)?
  }] # signature;
}

def Hlo_DynamicUpdateSliceOp : Hlo_MovementOp<"dynamic_update_slice",
    [Hlo_OneElementType<["operand", "update"], "C2">]> {
  let summary = "The operand, with `update` in place of one slice";
  let description = [{
    Each start is clamped so that the update fits in the operand.

    ```mlir
    %y = mhlo.dynamic_update_slice %x, %u, %i
        : (tensor<?xf32>, tensor<2xf32>, tensor<i32>) -> tensor<?xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand, Hlo_Tensor:$update,
                      Variadic<Hlo_IntTensor>:$start_indices);
  let assemblyFormat = "operands" # signature;
}

def Hlo_ConcatenateOp : Hlo_TensorOp<"concatenate"> {
  let summary = "Joins tensors along one dimension";
  let description = [{
    ```mlir
    %z = mhlo.concatenate %x, %y, dim = 0
        : (tensor<?xf32>, tensor<2xf32>) -> tensor<?xf32>
    ```
  }];
  let operands = (ins Variadic<Hlo_Tensor>:$inputs);
  let attrs = (ins I64Attr:$dimension);
  let assemblyFormat =
      "custom<OperandsWithCommas>($inputs) `` `dim` `=` $dimension" #
      signature;
}

def Hlo_PadOp : Hlo_MovementOp<"pad",
    [Hlo_OneElementType<["operand", "padding_value"], "C1">]> {
  let summary = "Puts a value before, after and between the elements";
  let description = [{
    Negative padding at an edge removes elements.

    ```mlir
    %y = mhlo.pad %x, %zero, low = [1], high = [0], interior = [1]
        : (tensor<3xf32>, tensor<f32>) -> tensor<6xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand, Hlo_Tensor:$padding_value);
  let attrs = (ins DenseI64ArrayAttr:$edge_padding_low,
                   DenseI64ArrayAttr:$edge_padding_high,
                   DenseI64ArrayAttr:$interior_padding);
  let assemblyFormat = [{
    $operand `,` $padding_value `,` `low` `=` $edge_padding_low `,`
    `high` `=` $edge_padding_high `,` `interior` `=` $interior_padding
  }] # signature;
}

def Hlo_DynamicPadOp : Hlo_MovementOp<"dynamic_pad",
    [Hlo_OneElementType<["operand", "padding_value"], "C1">]> {
  let summary = "A `pad` whose amounts are operands";
  let description = [{
    ```mlir
    %y = mhlo.dynamic_pad %x, %zero, %low, %high, %interior
        : (tensor<?xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>,
           tensor<1xi32>) -> tensor<?xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand, Hlo_Tensor:$padding_value,
                      Hlo_ShapeTensor:$edge_padding_low,
                      Hlo_ShapeTensor:$edge_padding_high,
                      Hlo_ShapeTensor:$interior_padding);
  let assemblyFormat = "operands" # signature;
}

def Hlo_GatherOp : Hlo_MovementOp<"gather", [], "C23"> {
  let summary = "Collects one slice of the operand for each start index";
  let description = [{
    Each start is clamped so that the slice fits in the operand. A slice size of
    `ShapedType::kDynamic` is the extent of the matching offset dimension.

    ```mlir
    %rows = "mhlo.gather"(%table, %ids) <{
      dimension_numbers = #mhlo.gather<offset_dims = [1],
          collapsed_slice_dims = [0], start_index_map = [0],
          index_vector_dim = 1>,
      slice_sizes = array<i64: 1, 8>
    }> : (tensor<100x8xf32>, tensor<?x1xi32>) -> tensor<?x8xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand, Hlo_IntTensor:$start_indices);
  let attrs = (ins Hlo_GatherDimensionNumbersAttr:$dimension_numbers,
      DenseI64ArrayAttr:$slice_sizes,
      DefaultValuedOptionalAttr<BoolAttr, "false">:$indices_are_sorted);
}

#endif // MLIR_HLO_DIALECT_MHLO_MOVEMENTOPS_TD
