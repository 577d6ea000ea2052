// Ops that make random numbers, or round by them.

#ifndef MLIR_HLO_DIALECT_MHLO_RANDOMOPS_TD
#define MLIR_HLO_DIALECT_MHLO_RANDOMOPS_TD

include "mlir-hlo/Dialect/mhlo/HloBase.td"

def Hlo_RngState : Hlo_TensorOf<[UI64]>;

def Hlo_RngBitGeneratorOp : Hlo_Op<"rng_bit_generator", [NoMemoryEffect]> {
  let summary = "Uniform random bits, and the state that follows them";
  let description = [{
    The state is a key and then a counter. The bits are those of XLA on a CPU,
    where `DEFAULT` is `PHILOX`.

    ```mlir
    %next, %bits = mhlo.rng_bit_generator %state, algorithm = THREE_FRY
        : (tensor<2xui64>) -> (tensor<2xui64>, tensor<4x8xui32>)
    ```
  }];
  let operands = (ins Hlo_RngState:$initial_state);
  let attrs = (ins Hlo_RngAlgorithmAttr:$rng_algorithm);
  let results = (outs Hlo_RngState:$output_state, Hlo_RealTensor:$output);
  let assemblyFormat =
      "$initial_state `,` `algorithm` `=` `` $rng_algorithm" # signature;
  let hasVerifier = 1;
}

// The ops below have side effects, so that equal ones are not merged or hoisted.

def Hlo_RngOp : Hlo_Op<"rng"> {
  let summary = "Fresh random numbers each time that it runs";
  let description = [{
    They are uniform from `a` up to but not including `b`, or normal with the
    mean `a` and the deviation `b`.

    ```mlir
    %x = mhlo.rng %a, %b, %shape, distribution = UNIFORM
        : (tensor<f32>, tensor<f32>, tensor<2xi64>) -> tensor<?x8xf32>
    ```
  }];
  defvar scalar = Hlo_TensorOf<[I1, Hlo_Int, Hlo_Float]>;
  let operands = (ins scalar:$a, scalar:$b, Hlo_ShapeTensor:$shape);
  let attrs = (ins Hlo_RngDistributionAttr:$rng_distribution);
  let assemblyFormat = [{
    $a `,` $b `,` $shape `,` `distribution` `=` `` $rng_distribution
  }] # signature;
  let results = (outs Hlo_Tensor:$result);
  let hasVerifier = 1;
}

def Hlo_RngGetAndUpdateStateOp : Hlo_Op<"xla.rng_get_and_update_state"> {
  let summary = "The counter of `advance_rng`, as two words with the low first";
  let description = [{
    ```mlir
    %counter = mhlo.xla.rng_get_and_update_state {delta = 1}
    ```
  }];
  let attrs = (ins I64Attr:$delta);
  let results = (outs Type<
      CPred<"$_self == ::mlir::RankedTensorType::get(2, ::mlir::IntegerType::get("
            "$_self.getContext(), 64, ::mlir::IntegerType::Unsigned))">,
      "tensor<2xui64>", "::mlir::RankedTensorType">:$result);
  let assemblyFormat = "attr-dict `` custom<RngCounterType>(type($result))";
}

def Hlo_AdvanceRngOp : Hlo_Op<"advance_rng", [MemoryEffects<[MemWrite]>]> {
  let summary = "Adds to the model's random counter, and gives its old value";
  let description = [{
    The counter is 0 when a model is loaded, and all its calls share it.

    ```mlir
    %draw = mhlo.advance_rng 1
    ```
  }];
  let attrs = (ins I64Attr:$delta);
  let results = (outs Index:$result);
  let assemblyFormat = "$delta attr-dict";
}

def Hlo_StochasticConvertOp : Hlo_Op<"stochastic_convert",
    [NoMemoryEffect, SameOperandsAndResultShape]> {
  let summary = "Rounds to an integer, away from zero as often as it is near";
  let description = [{
    It rounds away from zero if `random`, as a fraction of its type's range, is
    below the fraction of the operand. It saturates, and NaN gives 0.

    ```mlir
    %y = "mhlo.stochastic_convert"(%x, %random)
        : (tensor<?xf32>, tensor<?xui32>) -> tensor<?xi8>
    ```
  }];
  let operands = (ins Hlo_FloatTensor:$operand,
                      Hlo_TensorOf<[UI8, UI16, UI32, UI64]>:$random);
  let results = (outs Hlo_TensorOf<[Hlo_SignedInt]>:$result);
  let hasVerifier = 1;
}

#endif // MLIR_HLO_DIALECT_MHLO_RANDOMOPS_TD
