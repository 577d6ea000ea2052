#ifndef MLIR_HLO_DECOMPOSE_PASSES_TD
#define MLIR_HLO_DECOMPOSE_PASSES_TD

include "mlir/Pass/PassBase.td"

def LegalizeChloPass : Pass<"chlo-legalize-to-hlo"> {
  let summary = "Replaces chlo ops by mhlo ops";
  let description = [{
    Broadcasts become explicit, and a function becomes the `mhlo` op of the same
    name, if there is one. Ops that need the shape of an unranked tensor stay.

    A broadcast is under a constraint unless it is proven valid: in each
    dimension, the extents are 1, or equal, or one was broadcast from the other.
    An operand that is proven to have the shape of the result is used as it is.

    ```mlir
    %z = chlo.broadcast_add %x, %y
        : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    ```
    becomes
    ```mlir
    %sx = shape.shape_of %x : tensor<?xf32> -> tensor<1xindex>
    %sy = shape.shape_of %y : tensor<?xf32> -> tensor<1xindex>
    %w = shape.cstr_broadcastable %sx, %sy : tensor<1xindex>, tensor<1xindex>
    %z = shape.assuming %w -> (tensor<?xf32>) {
      %s = shape.broadcast %sx, %sy : ...
      %a = mhlo.dynamic_broadcast_in_dim %x, %s, dims = [0] : ...
      %b = mhlo.dynamic_broadcast_in_dim %y, %s, dims = [0] : ...
      %sum = mhlo.add %a, %b : tensor<?xf32>
      shape.assuming_yield %sum : tensor<?xf32>
    }
    ```
  }];
  let dependentDialects = [
    "arith::ArithDialect", "shape::ShapeDialect", "tensor::TensorDialect"];
}

def CallLibrariesPass : Pass<"mhlo-call-libraries", "func::FuncOp"> {
  let summary = "Replaces FFTs, Cholesky factors and triangular solves by calls";
  let description = [{
    What an op needs of dynamic extents becomes shape assertions. Floats
    narrower than f32 are computed in f32, and rounded at the end.

    ```mlir
    %l = mhlo.cholesky %a, lower = true : tensor<4x4xf32>
    ```
    becomes, since LAPACK sees a row-major matrix transposed,
    ```mlir
    %l = mhlo.library_call <"lapack", "cholesky", {uplo = 85}>(%a) : ...
    ```
  }];
}

def LegalizeShapePass : Pass<"shape-legalize-to-hlo", "ModuleOp"> {
  let summary = "Replaces shape, tensor, arith, math and scf ops by mhlo ops";
  let description = [{
    A scalar becomes a tensor of rank 0, a shape one of rank 1, and `index`
    becomes `i64`, in signatures too. Constraints and `cf.assert` become shape
    assertions. The shape analysis then evaluates the arithmetic on extents, so
    that no kernel computes it.

    It needs ranked tensors, and shapes whose length follows from the ops that
    make them. An op of another dialect stays if it needs no scalar or shape, and
    so does a function that has symbolic shapes. Any other op is an error.

    ```mlir
    %n = tensor.dim %x, %c0 : tensor<?x4xf32>
    %count = arith.muli %n, %c4 : index
    %shape = tensor.from_elements %count : tensor<1xindex>
    ```
    becomes
    ```mlir
    %rows = mhlo.get_dimension_size %x, dim = 0 : ...
    %n = mhlo.convert %rows : (tensor<i32>) -> tensor<i64>
    %count = mhlo.multiply %n, %four : tensor<i64>
    %shape = mhlo.reshape %count : (tensor<i64>) -> tensor<1xi64>
    ```
  }];
  let dependentDialects = ["mhlo::MhloDialect"];
}

def ImportLapackCallsPass : Pass<"mhlo-import-lapack-calls", "func::FuncOp"> {
  let summary = "Makes library calls of JAX's custom calls of linear algebra";
  let description = [{
    It takes the calls that JAX exports for the CPU, CUDA and ROCm. Their
    layouts become transposes, and their shape operands become extents.

    ```mlir
    %r:2 = mhlo.custom_call @lapack_sgeqrf_ffi(%a) {operand_layouts = ...} : ...
    ```
    becomes
    ```mlir
    %columns = mhlo.transpose %a, dims = [1, 0] : ...
    %r:2 = mhlo.library_call <"lapack", "geqrf", {}>(%columns) : ...
    %qr = mhlo.transpose %r#0, dims = [1, 0] : ...
    ```
  }];
}

def DecomposeBoundsPass : Pass<"mhlo-decompose-bounds", "ModuleOp"> {
  let summary = "Turns the bounds in types into checks";
  let description = [{
    Afterwards no type has bounds, and there is no `set_dimension_size`.

    ```mlir
    %y = mhlo.set_dimension_size %x, %n, dim = 0
        : (tensor<8xf32>, tensor<i32>) -> tensor<?xf32, #mhlo.bounds<8>>
    ```
    becomes
    ```mlir
    mhlo.custom_call @shape_assertion(%isAtMost8, %n) {error_message = ...}
    %y = mhlo.real_dynamic_slice %x, %zero, %limit, %one : ... -> tensor<?xf32>
    ```
  }];
}

def DecomposeShorthandsPass : Pass<"mhlo-decompose-shorthands", "func::FuncOp"> {
  let summary = "Writes out einsum, broadcast and the other shorthands";
  let description = [{
    It also removes the ops on tokens, and those that only mark a value.

    ```mlir
    %c = mhlo.einsum %a, %b, config = "ij,jk->ki" : ...
    ```
    becomes
    ```mlir
    %product = mhlo.dot_general %a, %b, contracting_dims = [1] x [0] : ...
    %c = mhlo.transpose %product, dims = [1, 0] : ...
    ```
  }];
}

def DecomposeRandomPass : Pass<"mhlo-decompose-random", "func::FuncOp"> {
  let summary = "Writes random numbers as arithmetic on their indices";
  let description = [{
    It takes `rng_bit_generator`, `rng`, `stochastic_convert`, and JAX's custom
    calls for random bits. Each element is a function of a key and its own
    counter, so it fuses into its readers like any elementwise op.

    ```mlir
    %next, %bits = mhlo.rng_bit_generator %state, algorithm = THREE_FRY : ...
    ```
    becomes
    ```mlir
    %index = mhlo.iota dim = 0 : tensor<8xui64>
    %counters = mhlo.add %first, %index : tensor<8xui64>
    // Twenty rounds of additions, rotations and exclusive ors follow.
    ```
  }];
}

def DecomposeBodiesPass : Pass<"mhlo-decompose-bodies", "func::FuncOp"> {
  let summary = "Leaves only elementwise ops in the bodies that combine scalars";
  let description = [{
    It needs calls to have been inlined. In the body of a map, a reduction, a
    scatter or the like, a branch becomes a `select`, and a view of a scalar
    goes. A scalar from outside becomes one more input of a reduction or a
    scatter.

    ```mlir
    %r = "mhlo.if"(%p) ({ mhlo.return %a }, { mhlo.return %b })
    ```
    becomes
    ```mlir
    %r = mhlo.select %p, %a, %b : tensor<i1>, tensor<f32>
    ```
  }];
}

def DecomposeBatchNormPass : Pass<"mhlo-decompose-batch-norm", "func::FuncOp"> {
  let summary = "Writes batch normalization as reductions and arithmetic";
  let description = [{
    Floats narrower than f32 are computed in f32, and rounded at the end.

    ```mlir
    %y = "mhlo.batch_norm_inference"(%x, %scale, %offset, %mean, %variance) ...
    ```
    becomes, with a broadcast of each value that is per feature,
    ```mlir
    %centred = mhlo.subtract %x, %means : tensor<?x8xf32>
    %scaled = mhlo.multiply %centred, %scalesOverDeviations : tensor<?x8xf32>
    %y = mhlo.add %scaled, %offsets : tensor<?x8xf32>
    ```
  }];
}

def DecomposeBitcastPass : Pass<"mhlo-decompose-bitcast", "func::FuncOp"> {
  let summary = "Writes a bitcast between widths as shifts";
  let description = [{
    It needs `--mhlo-decompose-complex`.

    ```mlir
    %y = mhlo.bitcast_convert %x : (tensor<4xui16>) -> tensor<4x2xui8>
    ```
    becomes
    ```mlir
    %both = mhlo.broadcast_in_dim %x, dims = [0] : ... -> tensor<4x2xui16>
    %low = mhlo.shift_right_logical %both, %zeroAndEight : tensor<4x2xui16>
    %y = mhlo.convert %low : (tensor<4x2xui16>) -> tensor<4x2xui8>
    ```
  }];
}

def DecomposeComplexPass : Pass<"mhlo-decompose-complex", "func::FuncOp"> {
  let summary = "Replaces each complex tensor by two real ones";
  let description = [{
    It needs `--mhlo-normalize`. An op that moves data is done once for each
    part. An op with regions takes and gives both parts, side by side, and so do
    its regions.

    In the signature the parts stay interleaved, as a last dimension of 2, so
    that a buffer holds the same bytes as before.

    ```mlir
    func.func @main(%z: tensor<?xcomplex<f32>>) -> tensor<?xcomplex<f32>> {
      %w = mhlo.negate %z : tensor<?xcomplex<f32>>
    ```
    becomes
    ```mlir
    func.func @main(%z: tensor<?x2xf32>) -> tensor<?x2xf32> {
      ...
      %u = mhlo.negate %real : tensor<?xf32>
      %v = mhlo.negate %imag : tensor<?xf32>
    ```
  }];
}

def DecomposeTopKPass : Pass<"mhlo-decompose-top-k", "ModuleOp"> {
  let summary = "Writes each kind of top-k as the first elements of a sort";
  let description = [{
    Those are `mhlo.topk`, and the custom calls `mhlo.topk`, `ApproxTopK`,
    `stablehlo.dynamic_top_k` and `stablehlo.dynamic_approx_top_k`. The
    approximate ones become exact, and their comparator becomes a call, so this
    comes before inlining. `--mhlo-sort-to-argsort` later finds that only a few
    elements are wanted.

    ```mlir
    %values, %indices = mhlo.topk(%x, k = 3)
    ```
    becomes
    ```mlir
    %sorted:2 = "mhlo.sort"(%x, %iota) ({ ... GT, %a, %b, TOTALORDER ... })
    %values = mhlo.real_dynamic_slice %sorted#0, %zeros, %upToThree, %ones
    %indices = mhlo.real_dynamic_slice %sorted#1, %zeros, %upToThree, %ones
    ```
  }];
  let dependentDialects = ["func::FuncDialect", "mhlo::MhloDialect"];
}

def DecomposeMapPass : Pass<"mhlo-decompose-map", "func::FuncOp"> {
  let summary = "Applies the body of a map to whole tensors";
  let description = [{
    It needs calls to have been inlined. What the body computes from its
    arguments must be elementwise, or one element of a tensor from outside.

    ```mlir
    %y = "mhlo.map"(%x) <{dimensions = array<i64: 0>}> ({
    ^bb0(%element: tensor<f32>):
      %result = mhlo.tanh %element : tensor<f32>
      mhlo.return %result : tensor<f32>
    }) : (tensor<?xf32>) -> tensor<?xf32>
    ```
    becomes
    ```mlir
    %y = mhlo.tanh %x : tensor<?xf32>
    ```
  }];
}

#endif // MLIR_HLO_DECOMPOSE_PASSES_TD
