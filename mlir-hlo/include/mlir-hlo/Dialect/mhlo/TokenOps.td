// Ops that order or mark others, and compute nothing. Import removes them.
//
// `!mhlo.token` is another spelling of `tensor<0xi1>`, which is what JAX passes
// for one. So a token goes wherever a tensor does.

#ifndef MLIR_HLO_DIALECT_MHLO_TOKENOPS_TD
#define MLIR_HLO_DIALECT_MHLO_TOKENOPS_TD

include "mlir-hlo/Dialect/mhlo/ControlFlowOps.td"

def Hlo_Token : Type<
    CPred<"$_self == ::mlir::mhlo::getTokenType($_self.getContext())">, "token",
    "::mlir::RankedTensorType">;

def Hlo_CreateTokenOp : Hlo_Op<"create_token", [Pure]> {
  let summary = "A token that waits for nothing";
  let description = [{
    ```mlir
    %t = mhlo.create_token : !mhlo.token
    ```
  }];
  let results = (outs Hlo_Token:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
}

def Hlo_AfterAllOp : Hlo_Op<"after_all", [Pure]> {
  let summary = "A token that waits for others";
  let description = [{
    ```mlir
    %t = mhlo.after_all %a, %b : !mhlo.token
    ```
  }];
  let operands = (ins Variadic<Hlo_Token>:$inputs);
  let results = (outs Hlo_Token:$result);
  let assemblyFormat = [{
    $inputs attr-dict `:`
    custom<SameVariadicTypes>(ref($inputs), type($result), type($inputs))
  }];
}

def Hlo_AddDependencyOp
    : Hlo_Op<"add_dependency", [Pure, AllTypesMatch<["operand", "result"]>]> {
  let summary = "Its operand, once a token is ready";
  let description = [{
    ```mlir
    %y = mhlo.add_dependency %x, %t : (tensor<f32>, !mhlo.token) -> tensor<f32>
    ```
  }];
  let operands = (ins Hlo_Value:$operand, Hlo_Token:$token);
  let results = (outs Hlo_Value:$result);
  let assemblyFormat = "operands" # signature;
}

def Hlo_DomainOp
    : Hlo_Op<"domain", [Pure, AllTypesMatch<["operand", "result"]>]> {
  let summary = "Its operand, at the border between two shardings";
  let description = [{
    ```mlir
    %y = "mhlo.domain"(%x) {kind = #mhlo<kind sharding>}
        : (tensor<f32>) -> tensor<f32>
    ```
  }];
  let operands = (ins Hlo_Value:$operand);
  let results = (outs Hlo_Value:$result);
}

def Hlo_TraceOp : Hlo_Op<"trace"> {
  let summary = "Tags a tensor for a debugger";
  let description = [{
    ```mlir
    mhlo.trace %x, "logits" : tensor<?xf32>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand);
  let attrs = (ins StrAttr:$tag);
  let assemblyFormat = "$operand `,` $tag attr-dict `:` type($operand)";
}

#endif // MLIR_HLO_DIALECT_MHLO_TOKENOPS_TD
