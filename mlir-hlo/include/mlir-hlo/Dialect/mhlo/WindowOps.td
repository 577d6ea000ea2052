// Ops that slide a window over a tensor, and the ops that they are lowered to.

#ifndef MLIR_HLO_DIALECT_MHLO_WINDOWOPS_TD
#define MLIR_HLO_DIALECT_MHLO_WINDOWOPS_TD

include "mlir-hlo/Dialect/mhlo/MovementOps.td"

// A low and a high amount for each dimension.
def Hlo_PaddingTensor : Type<And<[Hlo_IntTensor.predicate, HasStaticShapePred]>,
    "statically shaped tensor of integers", "::mlir::RankedTensorType">;

class Hlo_ConvolutionBase<string mnemonic> : Hlo_TensorOp<mnemonic> {
  dag sharedAttrs = (ins
      OptionalAttr<DenseI64ArrayAttr>:$window_strides,
      OptionalAttr<DenseI64ArrayAttr>:$lhs_dilation,
      OptionalAttr<DenseI64ArrayAttr>:$rhs_dilation,
      OptionalAttr<DenseBoolArrayAttr>:$window_reversal,
      Hlo_ConvDimensionNumbersAttr:$dimension_numbers,
      I64Attr:$feature_group_count, I64Attr:$batch_group_count,
      OptionalAttr<Hlo_PrecisionConfigAttr>:$precision_config);
}

def Hlo_ConvolutionOp : Hlo_ConvolutionBase<"convolution"> {
  let summary = "Contracts each window of `lhs` with the kernel `rhs`";
  let description = [{
    The result's elements may be wider than those of the operands. Where the
    padding depends on symbols, it is in `symbolic_padding`.

    ```mlir
    %y = mhlo.convolution(%x, %w)
        dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
        window = {stride = [2], pad = [[1, 1]]}
        {batch_group_count = 1, feature_group_count = 1}
        : (tensor<?x?x4xf32>, tensor<3x4x8xf32>) -> tensor<?x?x8xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$lhs, Hlo_Tensor:$rhs);
  let attrs = !con(sharedAttrs,
      (ins OptionalAttr<I64ElementsAttr>:$padding,
           OptionalAttr<Hlo_ExprListAttr>:$symbolic_padding));
  let assemblyFormat = [{
    `(` $lhs `,` $rhs `)` `dim_numbers` `=` custom<ConvDims>($dimension_numbers)
    `,` `window` `=` custom<ConvWindow>($window_strides, $padding,
                                        $lhs_dilation, $rhs_dilation,
                                        $window_reversal)
  }] # signature;
}

def Hlo_DynamicConvOp : Hlo_ConvolutionBase<"dynamic_conv"> {
  let summary = "A convolution whose padding is an operand";
  let description = [{
    ```mlir
    %y = "mhlo.dynamic_conv"(%x, %w, %padding) <{
      dimension_numbers = #mhlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>,
      batch_group_count = 1, feature_group_count = 1
    }> : (tensor<?x?x4xf32>, tensor<3x4x8xf32>, tensor<1x2xi32>)
        -> tensor<?x?x8xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$lhs, Hlo_Tensor:$rhs,
                      Hlo_PaddingTensor:$padding);
  let attrs = sharedAttrs;
}

def Hlo_ReduceWindowOp : Hlo_TensorOp<"reduce_window",
    [SameVariadicOperandSize, SingleBlock]> {
  let summary = "Combines the elements of each window";
  let description = [{
    The initial value counts once, and padding and holes do not count. A window
    that depends on symbols is in `symbolic_window`, which then is the only
    attribute. `getWindow` reads either form.

    ```mlir
    %y = "mhlo.reduce_window"(%x, %lowest) <{
      window_dimensions = array<i64: 1, 2>, window_strides = array<i64: 1, 2>
    }> ({
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %c = mhlo.maximum %a, %b : tensor<f32>
      mhlo.return %c : tensor<f32>
    }) : (tensor<?x8xf32>, tensor<f32>) -> tensor<?x4xf32>
    ```
  }];
  let operands = (ins Variadic<Hlo_Tensor>:$inputs,
                      Variadic<Hlo_Tensor>:$init_values);
  let attrs = (ins OptionalAttr<DenseI64ArrayAttr>:$window_dimensions,
                   OptionalAttr<DenseI64ArrayAttr>:$window_strides,
                   OptionalAttr<DenseI64ArrayAttr>:$base_dilations,
                   OptionalAttr<DenseI64ArrayAttr>:$window_dilations,
                   OptionalAttr<I64ElementsAttr>:$padding,
                   OptionalAttr<Hlo_WindowAttr>:$symbolic_window);
  let results = (outs Variadic<Hlo_Tensor>);
  let regions = (region SizedRegion<1>:$body);
}

def Hlo_DynamicReduceWindowOp : Hlo_TensorOp<"dynamic_reduce_window",
    [SameVariadicOperandSize, SingleBlock]> {
  let summary = "A `reduce_window` whose window is given by operands";
  let description = [{
    JAX writes it as the custom call `stablehlo.dynamic_reduce_window`.

    ```mlir
    %y = "mhlo.dynamic_reduce_window"(%x, %zero, %sizes, %strides, %ones, %ones,
                                      %padding) ({ ... })
        : (tensor<?xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>,
           tensor<1xi32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<?xf32>
    ```
  }];
  let operands = (ins Variadic<Hlo_Tensor>:$inputs,
                      Variadic<Hlo_Tensor>:$init_values,
                      Hlo_ShapeTensor:$window_dimensions,
                      Hlo_ShapeTensor:$window_strides,
                      Hlo_ShapeTensor:$base_dilations,
                      Hlo_ShapeTensor:$window_dilations,
                      Hlo_PaddingTensor:$padding);
  let results = (outs Variadic<Hlo_Tensor>);
  let regions = (region SizedRegion<1>:$body);
}

def Hlo_SelectAndScatterOp : Hlo_TensorOp<"select_and_scatter",
    [SameVariadicOperandSize, SingleBlock]> {
  let summary = "Combines each source element into the place its window selects";
  let description = [{
    A window is scanned in row-major order, and `select` says whether the
    element that is held stays. Padding is never selected. The specification
    has one input; a complex one is decomposed into two.

    ```mlir
    %dx = "mhlo.select_and_scatter"(%x, %dy, %zero) <{
      window_dimensions = array<i64: 2>, window_strides = array<i64: 2>
    }> ({
    ^bb0(%held: tensor<f32>, %next: tensor<f32>):
      %stays = mhlo.compare GE, %held, %next : ... -> tensor<i1>
      mhlo.return %stays : tensor<i1>
    }, {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %c = mhlo.add %a, %b : tensor<f32>
      mhlo.return %c : tensor<f32>
    }) : (tensor<8xf32>, tensor<4xf32>, tensor<f32>) -> tensor<8xf32>
    ```
  }];
  let operands = (ins Variadic<Hlo_Tensor>:$inputs,
                      Variadic<Hlo_Tensor>:$sources,
                      Variadic<Hlo_Tensor>:$init_values);
  let attrs = (ins OptionalAttr<DenseI64ArrayAttr>:$window_dimensions,
                   OptionalAttr<DenseI64ArrayAttr>:$window_strides,
                   OptionalAttr<I64ElementsAttr>:$padding);
  let results = (outs Variadic<Hlo_Tensor>);
  let regions = (region SizedRegion<1>:$select, SizedRegion<1>:$scatter);
}

def Hlo_EmbedOp : Hlo_MovementOp<"embed",
    [Hlo_OneElementType<["operand", "background"], "">], ""> {
  let summary = "A `pad` whose amounts are expressions";
  let description = [{
    In each dimension, element `i` of the operand goes to `start + i * step`,
    unless that is outside the result. All other elements are the background.

    ```mlir
    %y = mhlo.embed %x, %zero, starts = [s0], steps = [1]
        : (tensor<3xf32>, tensor<f32>) -> tensor<?xf32, #mhlo.shape<[2*s0 + 3]>>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand, Hlo_Tensor:$background);
  let attrs = (ins Hlo_ExprListAttr:$starts, Hlo_ExprListAttr:$steps);
  let assemblyFormat = [{
    $operand `,` $background `,` `starts` `=` custom<ExprList>($starts) `,`
    `steps` `=` custom<ExprList>($steps)
  }] # signature;
}

def Hlo_UnfoldOp : Hlo_MovementOp<"unfold", [], ""> {
  let summary = "A view in which several dimensions may walk along one";
  let description = [{
    A step along dimension `i` of the result is `steps[i]` steps along dimension
    `dims[i]` of the operand. Whoever makes the op sees to it that none leads
    outside. Here `y[offset, position]` is `x[offset + 2 * position]`:

    ```mlir
    %y = mhlo.unfold %x, dims = [0, 0], steps = [1, 2]
        : (tensor<9xf32>) -> tensor<3x4xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand);
  let attrs = (ins DenseI64ArrayAttr:$dimensions, Hlo_ExprListAttr:$steps);
  let assemblyFormat = [{
    $operand `,` `dims` `=` $dimensions `,` `steps` `=` custom<ExprList>($steps)
  }] # signature;
}

def Hlo_FoldOp : Hlo_TensorOp<"fold", [SameVariadicOperandSize, SingleBlock]> {
  let summary = "Combines the elements along the leading dimensions, in order";
  let description = [{
    Unlike `reduce`, it never regroups: the body takes the running values and the
    next elements. So each result is one thread's work, and the op fuses like an
    elementwise one. The results have the trailing dimensions of the inputs.

    ```mlir
    %y = "mhlo.fold"(%windows, %lowest) ({
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %c = mhlo.maximum %a, %b : tensor<f32>
      mhlo.return %c : tensor<f32>
    }) : (tensor<3x4xf32>, tensor<f32>) -> tensor<4xf32>
    ```
  }];
  let operands = (ins Variadic<Hlo_Tensor>:$inputs,
                      Variadic<Hlo_Tensor>:$init_values);
  let results = (outs Variadic<Hlo_Tensor>);
  let regions = (region SizedRegion<1>:$body);
}

#endif // MLIR_HLO_DIALECT_MHLO_WINDOWOPS_TD
