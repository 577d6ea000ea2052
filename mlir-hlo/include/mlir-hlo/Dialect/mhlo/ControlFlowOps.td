// Branches and loops, and the tuples that may pass through them.

#ifndef MLIR_HLO_DIALECT_MHLO_CONTROLFLOWOPS_TD
#define MLIR_HLO_DIALECT_MHLO_CONTROLFLOWOPS_TD

include "mlir-hlo/Dialect/mhlo/HloBase.td"

def Hlo_Tuple : NestedTupleOf<[Hlo_Tensor]> {
  let summary = "tuple of supported tensors";
}
def Hlo_Value : Type<Or<[Hlo_Tensor.predicate, Hlo_Tuple.predicate]>,
                     Hlo_Tensor.summary>;
def Hlo_PassedValue : Type<
    Or<[Hlo_AnyRank<Hlo_Tensor>.predicate, Hlo_Tuple.predicate]>,
    Hlo_AnyRank<Hlo_Tensor>.summary>;

// Its regions may use values from above.
class Hlo_ControlFlowOp<string mnemonic>
    : Hlo_Op<mnemonic, [RecursiveMemoryEffects, SingleBlock]> {
  let results = (outs Variadic<Hlo_PassedValue>:$results);
  let hasRegionVerifier = 1;
}

def Hlo_IfOp : Hlo_ControlFlowOp<"if"> {
  let summary = "The results of one of two branches";
  let description = [{
    ```mlir
    %y = "mhlo.if"(%pred) ({
      mhlo.return %a : tensor<?xf32>
    }, {
      mhlo.return %b : tensor<?xf32>
    }) : (tensor<i1>) -> tensor<?xf32>
    ```
  }];
  let operands = (ins Hlo_BoolTensor:$pred);
  let regions = (region SizedRegion<1>:$true_branch,
                        SizedRegion<1>:$false_branch);
}

def Hlo_CaseOp : Hlo_ControlFlowOp<"case"> {
  let summary = "The results of the branch that an index names";
  let description = [{
    An index that is out of range names the last branch.

    ```mlir
    %y = "mhlo.case"(%index) ({
      mhlo.return %a : tensor<?xf32>
    }, {
      mhlo.return %b : tensor<?xf32>
    }) : (tensor<i32>) -> tensor<?xf32>
    ```
  }];
  let operands = (ins Hlo_TensorOf<[I32]>:$index);
  let regions = (region VariadicRegion<SizedRegion<1>>:$branches);
}

def Hlo_WhileOp : Hlo_ControlFlowOp<"while"> {
  let summary = "Applies a body to some state for as long as a condition holds";
  let description = [{
    A dynamic extent of the state may change from one iteration to the next.

    ```mlir
    %y = mhlo.while(%i = %zero) : tensor<i32>
    cond {
      %more = mhlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
      mhlo.return %more : tensor<i1>
    } do {
      %next = mhlo.add %i, %one : tensor<i32>
      mhlo.return %next : tensor<i32>
    }
    ```
  }];
  let operands = (ins Variadic<Hlo_PassedValue>:$inits);
  let regions = (region SizedRegion<1>:$cond, SizedRegion<1>:$body);
  let hasCustomAssemblyFormat = 1;
}

def Hlo_OptimizationBarrierOp
    : Hlo_Op<"optimization_barrier", [NoMemoryEffect]> {
  let summary = "Its operands; import removes it";
  let description = [{
    ```mlir
    %y:2 = mhlo.optimization_barrier %a, %b : tensor<f32>, tensor<?xi32>
    ```
  }];
  let operands = (ins Variadic<Hlo_Value>:$inputs);
  let results = (outs Variadic<Hlo_Value>:$results);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Hlo_TupleOp : Hlo_Op<"tuple", [Pure]> {
  let summary = "Makes one value of several; import removes it";
  let description = [{
    ```mlir
    %t = mhlo.tuple %a, %b : tuple<tensor<f32>, tensor<?xi32>>
    ```
  }];
  let operands = (ins Variadic<Hlo_Value>:$elements);
  let results = (outs Hlo_Tuple:$result);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Hlo_GetTupleElementOp : Hlo_Op<"get_tuple_element", [Pure]> {
  let summary = "One element of a tuple; import removes it";
  let description = [{
    ```mlir
    %a = mhlo.get_tuple_element %t[0] : (tuple<tensor<f32>>) -> tensor<f32>
    ```
  }];
  let operands = (ins Hlo_Tuple:$operand);
  let attrs = (ins I32Attr:$index);
  let results = (outs Hlo_Value:$result);
  let assemblyFormat = "$operand `[` $index `]`" # signature;
  let hasVerifier = 1;
}

#endif // MLIR_HLO_DIALECT_MHLO_CONTROLFLOWOPS_TD
