// Ops that are short for a few others, and that the StableHLO specification
// leaves out. Import puts the others in their place.

#ifndef MLIR_HLO_DIALECT_MHLO_SHORTHANDOPS_TD
#define MLIR_HLO_DIALECT_MHLO_SHORTHANDOPS_TD

include "mlir-hlo/Dialect/mhlo/HloBase.td"

class Hlo_ShorthandOp<string mnemonic, list<Trait> traits = []>
    : Hlo_Op<mnemonic, traits # [NoMemoryEffect]> {
  let results = (outs Hlo_Tensor:$result);
  let hasVerifier = 1;
}

def Hlo_BroadcastOp
    : Hlo_ShorthandOp<"broadcast", [SameOperandsAndResultElementType]> {
  let summary = "Repeats a tensor along new leading dimensions";
  let description = [{
    ```mlir
    %y = mhlo.broadcast %x, sizes = [2] : (tensor<?xf32>) -> tensor<2x?xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand);
  let attrs = (ins DenseI64ArrayAttr:$broadcast_sizes);
  let assemblyFormat = "$operand `,` `sizes` `=` $broadcast_sizes" # signature;
}

class Hlo_EquationOp<string mnemonic, string inputs>
    : Hlo_ShorthandOp<mnemonic> {
  let attrs = (ins StrAttr:$einsum_config);
  let assemblyFormat = inputs # " `,` `config` `=` $einsum_config" # signature;
}

def Hlo_EinsumOp : Hlo_EquationOp<"einsum", "$lhs `,` $rhs"> {
  let summary = "A sum of products, in the notation of `numpy.einsum`";
  let description = [{
    ```mlir
    %c = mhlo.einsum %a, %b, config = "ij,jk->ik"
        : (tensor<?x8xf32>, tensor<8x2xf32>) -> tensor<?x2xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$lhs, Hlo_Tensor:$rhs);
}

def Hlo_UnaryEinsumOp : Hlo_EquationOp<"unary_einsum", "$operand"> {
  let summary = "An `einsum` of one tensor";
  let description = [{
    ```mlir
    %t = mhlo.unary_einsum %a, config = "ii->" : (tensor<?x?xf32>) -> tensor<f32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand);
}

def Hlo_TorchIndexSelectOp : Hlo_ShorthandOp<"torch_index_select",
    [AllElementTypesMatch<["operand", "result"]>]> {
  let summary = "Takes the slices along `dim` that the indices name";
  let description = [{
    The first `batch_dims` dimensions of both operands run together. An index
    that is out of range is clamped, as a gather's is.

    ```mlir
    %y = "mhlo.torch_index_select"(%x, %ids) <{dim = 1, batch_dims = 0}>
        : (tensor<3x9xf32>, tensor<?xi32>) -> tensor<3x?xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand, Hlo_IntTensor:$index);
  let attrs = (ins I64Attr:$dim, I64Attr:$batch_dims);
}

def Hlo_BitcastOp : Hlo_ShorthandOp<"bitcast"> {
  let summary = "The same bytes in row-major order, as another static type";
  let description = [{
    ```mlir
    %y = mhlo.bitcast %x : (tensor<3x4xf32>) -> tensor<12xi32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand);
  let assemblyFormat = "$operand" # signature;
}

def Hlo_MulhiOp : Hlo_ShorthandOp<"mulhi",
    [SameOperandsAndResultElementType, SameOperandsAndResultShape]> {
  let summary = "The high half of a product of twice the width";
  let description = [{
    ```mlir
    %z = mhlo.mulhi %x, %y : tensor<?xui32>
    ```
  }];
  let operands = (ins Hlo_IntTensor:$lhs, Hlo_IntTensor:$rhs);
  let assemblyFormat = [{
    $lhs `,` $rhs attr-dict `:`
    custom<SameTypes>(type($result), type($lhs), type($rhs))
  }];
  let hasVerifier = 0;
}

#endif // MLIR_HLO_DIALECT_MHLO_SHORTHANDOPS_TD
