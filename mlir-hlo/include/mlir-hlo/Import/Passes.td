// The passes that turn a framework's program into one function with symbolic
// shapes.

#ifndef MLIR_HLO_IMPORT_PASSES_TD
#define MLIR_HLO_IMPORT_PASSES_TD

include "mlir/Pass/PassBase.td"

def LegalizeStablehloPass : Pass<"stablehlo-legalize-to-hlo", "ModuleOp"> {
  let summary = "Makes mhlo ops of StableHLO ops in generic syntax";
  let description = [{
    The parser has done this for ops in pretty syntax. `sdy` ops are dropped,
    and an op that `mhlo` lacks is an error.

    ```mlir
    %y = "stablehlo.tanh"(%x) : (tensor<?xf32>) -> tensor<?xf32>
    ```
    becomes
    ```mlir
    %y = mhlo.tanh %x : tensor<?xf32>
    ```
  }];
  let dependentDialects = ["chlo::ChloDialect"];
}

def InlinePass : Pass<"mhlo-inline", "ModuleOp"> {
  let summary = "Inlines all calls and composites";
  let description = [{
    A composite that names an `mhlo` op becomes that op. Only public functions
    are left. Recursion, or a call of a function with no body, is an error.

    ```mlir
    %y = mhlo.composite "my.square" %x {decomposition = @square} : ...
    ```
    becomes
    ```mlir
    %y = mhlo.multiply %x, %x : tensor<?xf32>
    ```
  }];
  let dependentDialects = ["func::FuncDialect"];
}

def FlattenTuplesPass : Pass<"mhlo-flatten-tuples", "func::FuncOp"> {
  let summary = "Replaces each tuple by the tensors in it";
  let description = [{
    It needs calls to have been inlined. A tuple in the signature, in loop state
    or among the results of a branch becomes its tensors, depth first.

    ```mlir
    func.func @main(%t: tuple<tensor<f32>, tensor<i32>>) -> tensor<i32> {
      %n = mhlo.get_tuple_element %t[1] : ...
      return %n : tensor<i32>
    ```
    becomes
    ```mlir
    func.func @main(%x: tensor<f32>, %n: tensor<i32>) -> tensor<i32> {
      return %n : tensor<i32>
    ```
  }];
}

def ForwardInvariantsPass : Pass<"mhlo-forward-invariants", "func::FuncOp"> {
  let summary = "Takes out of control flow the values that only pass through";
  let description = [{
    JAX carries all that a loop reads as its state, weights too. Used from above,
    such a value is not copied, and is still known to be a weight or a size. The
    same goes for a result that all branches agree on.

    ```mlir
    %r:2 = mhlo.while(%w = %weight, %x = %input) ... do {
      %y = mhlo.multiply %x, %w
      mhlo.return %w, %y
    ```
    becomes
    ```mlir
    %r = mhlo.while(%x = %input) ... do {
      %y = mhlo.multiply %x, %weight
      mhlo.return %y
    ```
  }];
}

def NormalizePass : Pass<"mhlo-normalize", "func::FuncOp"> {
  let summary = "Leaves one form where a program may use several";
  let description = [{
    It needs calls to have been inlined. Afterwards:

    - `dot` is `dot_general`, and the custom call of `erf` is that op;
    - constants are dense, and there is no `optimization_barrier`;
    - the inputs of a reduction or a scatter have the element types of its body,
      which uses no value from outside.

    ```mlir
    %c = mhlo.dot %a, %b : ...
    ```
    becomes
    ```mlir
    %c = mhlo.dot_general %a, %b, contracting_dims = [1] x [0] : ...
    ```
  }];
}

def InferSymbolicShapesPass
    : Pass<"mhlo-infer-symbolic-shapes", "func::FuncOp"> {
  let summary = "Writes each dynamic extent as an expression over symbols";
  let description = [{
    It needs `--mhlo-normalize`. Shape operands and the arithmetic behind them
    go. Shape assertions, and whatever an op needs that is not proven, become
    `mhlo.require`. The signature stays, and so does a function that already has
    symbolic shapes.

    ```mlir
    %sum = mhlo.add %a, %b : tensor<?xf32>
    ```
    becomes
    ```mlir
    mhlo.symbol s0 = %lengthOfA
    mhlo.symbol s1 = %lengthOfB
    mhlo.require -s0 + s1 == 0, "dimension 0 of input 1 is {0}, but ..." [s1, s0]
    %x = mhlo.shape_cast %a : tensor<?xf32> to tensor<?xf32, #mhlo.shape<[s0]>>
    %y = mhlo.shape_cast %b : tensor<?xf32> to tensor<?xf32, #mhlo.shape<[s0]>>
    %sum = mhlo.add %x, %y : tensor<?xf32, #mhlo.shape<[s0]>>
    ```
  }];
  let dependentDialects = [
    "arith::ArithDialect", "mhlo::MhloDialect", "tensor::TensorDialect"];
}

#endif // MLIR_HLO_IMPORT_PASSES_TD
