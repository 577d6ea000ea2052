// Ops that define symbols, check facts about them, and group other ops.

#ifndef MLIR_HLO_DIALECT_MHLO_STRUCTURALOPS_TD
#define MLIR_HLO_DIALECT_MHLO_STRUCTURALOPS_TD

include "mlir-hlo/Dialect/mhlo/ControlFlowOps.td"

def Hlo_SymbolOp : Hlo_Op<"symbol", [MemoryEffects<[MemWrite]>]> {
  let summary = "Gives a symbol its value";
  let description = [{
    Types and expressions after this op may use the symbol. It is not negative,
    unless it is marked `signed`. Those uses are not SSA uses, so the op counts
    as having a side effect.

    ```mlir
    mhlo.symbol s0 = %rows
    mhlo.symbol signed s1 = %offset
    ```
  }];
  let operands = (ins Index:$value);
  let attrs = (ins I32Attr:$id, UnitAttr:$is_signed);
  let assemblyFormat =
      "(`signed` $is_signed^)? custom<SymbolId>($id) `=` $value attr-dict";
}

def Hlo_RequireOp : Hlo_Op<"require", [MemoryEffects<[MemWrite]>]> {
  let summary = "Ends the call with an error unless a condition holds";
  let description = [{
    The condition is `== 0` or `>= 0`, and later ops may rely on it. In the
    message, `{K}` stands for the K-th of the values; all else is plain text.

    ```mlir
    mhlo.require s1 - s0 == 0, "the lengths are {0} and {1}" [s0, s1]
    ```
  }];
  let attrs = (ins Hlo_ExprAttr:$condition, BoolAttr:$is_equality,
                   StrAttr:$message, Hlo_ExprListAttr:$values);
  let assemblyFormat = [{
    custom<Expr>($condition) custom<Relation>($is_equality) `,` $message
    custom<ExprList>($values) attr-dict
  }];
}

def Hlo_ExtentOp : Hlo_Op<"extent", [NoMemoryEffect]> {
  let summary = "The value of an expression, as an index";
  let description = [{
    ```mlir
    %n = mhlo.extent 2*s0 + 1
    ```
  }];
  let attrs = (ins Hlo_ExprAttr:$value);
  let results = (outs Index:$result);
  let builders = [OpBuilder<(ins "const hlo::Expr &":$value), [{
    build($_builder, $_state, $_builder.getIndexType(), value);
  }]>];
  let assemblyFormat = "custom<Expr>($value) attr-dict";
}

def Hlo_SizesOp : Hlo_TensorOp<"sizes"> {
  let summary = "The values of expressions, as a tensor of rank 0 or 1";
  let description = [{
    A value wraps if it does not fit the element type.

    ```mlir
    %n = mhlo.sizes [s0*s1] : tensor<i32>
    ```
  }];
  let attrs = (ins Hlo_ExprListAttr:$values);
  let results = (outs Hlo_IntTensor:$result);
  let assemblyFormat = "custom<ExprList>($values) attr-dict `:` type($result)";
}

def Hlo_ShapeCastOp : Hlo_Op<"shape_cast",
    [NoMemoryEffect, SameOperandsAndResultElementType]> {
  let summary = "Changes what a type says about a shape; no data moves";
  let description = [{
    ```mlir
    %y = mhlo.shape_cast %x : tensor<?xf32> to tensor<?xf32, #mhlo.shape<[s0]>>
    ```
  }];
  let operands = (ins Hlo_Tensor:$operand);
  let results = (outs Hlo_Tensor:$result);
  let assemblyFormat =
      "$operand attr-dict `:` type($operand) `to` type($result)";
  let hasVerifier = 1;
}

def Hlo_FusionOp : Hlo_Op<"fusion", [AttrSizedOperandSegments,
    IsolatedFromAbove, NoMemoryEffect, SingleBlock]> {
  let summary = "Ops that become one kernel";
  let description = [{
    The body has an argument for each input. It has its own symbols: `sK` is the
    K-th of `symbols`. So fusions that differ only in their symbols have equal
    bodies.

    ```mlir
    %y = mhlo.fusion loop ins(%x : tensor<?xf32, #mhlo.shape<[s3]>>) symbols(%n)
        -> (tensor<?xf32, #mhlo.shape<[s3]>>) {
    ^bb0(%p: tensor<?xf32, #mhlo.shape<[s0]>>):
      %q = mhlo.tanh %p : tensor<?xf32, #mhlo.shape<[s0]>>
      mhlo.return %q : tensor<?xf32, #mhlo.shape<[s0]>>
    }
    ```
  }];
  let operands = (ins Variadic<Hlo_Tensor>:$inputs, Variadic<Index>:$symbols);
  let attrs = (ins Hlo_FusionKindAttr:$kind);
  let results = (outs Variadic<Hlo_Tensor>:$results);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = [{
    `` $kind ` ` `ins` `(` ($inputs^ `:` type($inputs))? `)`
    `symbols` `(` $symbols `)` `->` `(` type($results) `)`
    attr-dict-with-keyword $body
  }];
  let hasRegionVerifier = 1;
}

def Hlo_ReturnOp : Hlo_Op<"return", [Pure, Terminator]> {
  let summary = "Gives the results of a region";
  let description = [{
    ```mlir
    mhlo.return %x, %i : tensor<f32>, tensor<i32>
    ```
  }];
  let operands = (ins Variadic<Hlo_PassedValue>:$results);
  let assemblyFormat = "$results attr-dict (`:` type($results)^)?";
  let hasVerifier = 1;
}

#endif // MLIR_HLO_DIALECT_MHLO_STRUCTURALOPS_TD
