// The passes on tensors with symbolic shapes.

#ifndef MLIR_HLO_TRANSFORMS_PASSES_TD
#define MLIR_HLO_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def ControlFlowToScfPass : Pass<"mhlo-control-flow-to-scf", "func::FuncOp"> {
  let summary = "Turns `if`, `case` and `while` into host control flow";
  let description = [{
    A loop that counts up by 1 to a fixed limit becomes an `scf.for`. Its counter
    is a symbol, so no iteration waits for the device. Any other loop becomes an
    `scf.while` that reads its condition.

    In a function that import has not seen, the counter is a
    `tensor.from_elements` instead. There, tuples are flattened, state that never
    changes is used from above, and a value whose type changes at a region's
    border is cast.

    ```mlir
    mhlo.while(%i = %zero, %x = %input) cond { %i < %n } do { %i + 1, ... }
    ```
    becomes
    ```mlir
    scf.for %number = %c0 to %count step %c1 iter_args(%x = %input) {
      mhlo.symbol s1 = %number
      %i = mhlo.sizes [s1] : tensor<i32>
      ...
    ```
  }];
  let options = [
    Option<"imported", "imported", "bool", "false",
           "Take even a function with no symbols to have been imported">
  ];
  let dependentDialects = ["arith::ArithDialect", "scf::SCFDialect",
                           "tensor::TensorDialect"];
}

def UnrollShortLoopsPass : Pass<"mhlo-unroll-short-loops", "func::FuncOp"> {
  let summary = "Unrolls a loop of a few elementwise steps";
  let description = [{
    Its iterations then fuse into one kernel, and its state never reaches memory.
    The rounds of JAX's random generator are such a loop. Needs
    `--mhlo-control-flow-to-scf`.

    ```mlir
    scf.for %number = %c0 to %c2 step %c1 iter_args(%x = %input) {
      %next = mhlo.multiply %x, %x
      scf.yield %next
    }
    ```
    becomes
    ```mlir
    %first = mhlo.multiply %input, %input
    %second = mhlo.multiply %first, %first
    ```
  }];
}

def ComputeOnHostPass : Pass<"mhlo-compute-on-host", "func::FuncOp"> {
  let summary = "Lets the host compute the integers that it would only read back";
  let description = [{
    A condition, a limit or an extent that depends on nothing but symbols and
    constants then takes no kernel, and no wait for the device.

    ```mlir
    %n = mhlo.sizes [s0] : tensor<i32>
    %twice = mhlo.add %n, %n : tensor<i32>
    %limit = tensor.extract %twice[] : tensor<i32>
    ```
    becomes
    ```mlir
    %extent = mhlo.extent s0
    %n = arith.index_cast %extent : index to i32
    %limit = arith.addi %n, %n : i32
    ```
  }];
  let dependentDialects = ["arith::ArithDialect"];
}

def AccumulateUpdatesPass : Pass<"mhlo-accumulate-updates", "func::FuncOp"> {
  let summary = "Adds a loop's updates of zeros straight to their sum";
  let description = [{
    The gradient of a read is an update of zeros, and a loop adds up one for each
    iteration. A scatter into the sum touches only the updated elements. Adding a
    zero turns -0 into +0, so the sum must be known to hold no -0. Needs symbolic
    shapes, and `scf` loops.

    ```mlir
    %term = mhlo.dynamic_update_slice %zeros, %update, %i
    %next = mhlo.add %sum, %term
    ```
    becomes
    ```mlir
    %next = "mhlo.scatter"(%sum, %start, %update) // with mhlo.add
    ```
  }];
}

def ScatterSliceUpdatesPass
    : Pass<"mhlo-scatter-slice-updates", "func::FuncOp"> {
  let summary = "Writes a loop's update of one slice as a scatter";
  let description = [{
    Fused as it is, `dynamic_update_slice` writes its whole result. A scatter can
    work in place, and then writes only the slice. Needs symbolic shapes, and
    `scf` loops.

    ```mlir
    %y = mhlo.dynamic_update_slice %state, %update, %i
    ```
    becomes
    ```mlir
    %start = mhlo.clamp %zero, %i, %last
    %y = "mhlo.scatter"(%state, %start, %update)
    ```
  }];
}

def RecognizeScansPass : Pass<"mhlo-recognize-scans", "func::FuncOp"> {
  let summary = "Turns a window that always covers a prefix into a scan";
  let description = [{
    Frameworks write a cumulative sum as a window as long as the tensor, which
    would take quadratic time. Suffixes, and prefixes that leave out their last
    element, are found too. Needs symbolic shapes.

    ```mlir
    %y = "mhlo.reduce_window"(%x, %zero) // window [s0], padding [s0 - 1, 0]
    ```
    becomes
    ```mlir
    %y = "mhlo.cumulative_reduce"(%x, %zero) <{dimension = 0 : i64}>
    ```
  }];
}

def NormalizeContractionsPass
    : Pass<"mhlo-normalize-contractions", "func::FuncOp"> {
  let summary = "Gives each contraction the form [B, M, K] x [B, K, N]";
  let description = [{
    Schedules then know one kind of contraction. The transposes and reshapes
    around it cost nothing, since they fuse into it as index arithmetic. A
    contraction with one column has nothing to tile, and becomes a multiply and
    a row reduction. The operands swap where that undoes a transpose of the
    result. Needs symbolic shapes.

    ```mlir
    %y = mhlo.dot_general %x, %w, contracting_dims = [2] x [1]
    ```
    becomes, with types left out,
    ```mlir
    %a = mhlo.reshape %x
    %t = mhlo.transpose %w, dims = [1, 0]
    %b = mhlo.reshape %t
    %c = mhlo.dot_general %a, %b, batching_dims = [0] x [0],
                                  contracting_dims = [2] x [1]
    %y = mhlo.reshape %c
    ```
  }];
}

def SortToArgsortPass : Pass<"mhlo-sort-to-argsort", "func::FuncOp"> {
  let summary = "Writes a sort as an argsort of its keys, and gathers";
  let description = [{
    Only what the comparator reads is sorted. If it compares the same function
    of both sides, that is computed once for each element, as an integer. If
    only slices from one end of the result are read, the rest is never put in
    order. Needs symbolic shapes.

    ```mlir
    %sorted = "mhlo.sort"(%x) ({ ... mhlo.compare GT, %a, %b, SIGNED ... })
    %y = mhlo.slice %sorted [0:3] : (tensor<100xi32>) -> tensor<3xi32>
    ```
    becomes
    ```mlir
    %keys = mhlo.not %x
    %positions = "mhlo.argsort"(%keys) ({ ... LT ... }) : ... -> tensor<3xi32>
    %first = "mhlo.gather"(%x, %positions)
    %y = mhlo.slice %first [0:3]
    ```
  }];
}

def LowerWindowsPass : Pass<"mhlo-lower-windows", "func::FuncOp"> {
  let summary = "Turns operations on windows into reductions of a view";
  let description = [{
    `reduce_window` pads its inputs, unfolds them, and combines along the
    dimensions that run within a window: by `fold` if it is small, and else by
    `reduce`. The padding is the reducer's identity, or else one more input marks
    it. With an identity, a large window is reduced one dimension at a time.
    `select_and_scatter` folds each window to the position that it selects, and
    scatters there. Needs symbolic shapes.

    ```mlir
    %y = "mhlo.reduce_window"(%x, %init) // size 3, stride 2, padding 1, maximum
    ```
    becomes, with types left out,
    ```mlir
    %p = mhlo.embed %x, %lowest, starts = [1], steps = [1]
    %w = mhlo.unfold %p, dims = [0, 0], steps = [1, 2]
    %y = "mhlo.fold"(%w, %init) // maximum
    ```
  }];
}

def SplitTransposedConvolutionsPass
    : Pass<"mhlo-split-transposed-convolutions", "func::FuncOp"> {
  let summary = "Keeps a convolution from multiplying the holes in its input";
  let description = [{
    With an `lhs_dilation` of 2, even outputs meet one half of the kernel and odd
    outputs the other. So each half is applied to the input as it is, and the
    results are interleaved. It takes dimensions with a static kernel size, a
    stride of 1 and no `rhs_dilation`, where there are no groups. Needs symbolic
    shapes.

    ```mlir
    %y = mhlo.convolution(%x, %w) ..., window = {lhs_dilate = [2]}
        : (tensor<1x9x3xf32>, tensor<4x3x5xf32>) -> tensor<1x14x5xf32>
    ```
    becomes, with views left out,
    ```mlir
    %phases = mhlo.convolution(%x, %halves) ...
        : (tensor<1x9x3xf32>, tensor<2x3x10xf32>) -> tensor<1x8x10xf32>
    ```
  }];
}

def LowerConvolutionsPass : Pass<"mhlo-lower-convolutions", "func::FuncOp"> {
  let summary = "Turns each convolution into a contraction of a view";
  let description = [{
    The left operand has a row for each window, and is never stored. The
    contraction is normalized, with the groups as its batch. A depthwise
    convolution has one column in each group, and becomes a sum of products
    instead. Needs symbolic shapes.

    ```mlir
    %y = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
        window = {stride = [2], pad = [[1, 1]]}
    ```
    becomes, once simplified and with types left out,
    ```mlir
    %b = mhlo.reshape %w
    %p = mhlo.embed %x, %zero, starts = [0, 1, 0], steps = [1, 1, 1]
    %u = mhlo.unfold %p, dims = [2, 0, 1, 1, 2], steps = [0, 1, 2, 1, 1]
    %a = mhlo.reshape %u
    %c = mhlo.dot_general %a, %b, batching_dims = [0] x [0],
                                  contracting_dims = [2] x [1]
    %y = mhlo.reshape %c
    ```
  }];
}

def SimplifyPass : Pass<"mhlo-simplify", "func::FuncOp"> {
  let summary = "Removes the work that shapes and constants prove needless";
  let description = [{
    Drops views and conversions that change nothing, and merges chains of
    broadcasts, reshapes and transposes. Softmax divides once for a row, and
    then multiplies. Needs symbolic shapes.

    ```mlir
    %a = mhlo.transpose %x, dims = [1, 0]
    %b = mhlo.transpose %a, dims = [1, 0]
    ```
    becomes `%x`.
  }];
}

def FormFmaPass : Pass<"mhlo-form-fma", "func::FuncOp"> {
  let summary = "Fuses a multiply into the add that is its only user";
  let description = [{
    This is the only place where rounding steps are merged. It runs before
    fusion copies any op, so a product with two users is the same number for
    both. Otherwise `x * scale - max(x * scale)` could be far from 0.

    ```mlir
    %p = mhlo.multiply %a, %b
    %y = mhlo.add %p, %c
    ```
    becomes
    ```mlir
    %y = mhlo.fma %a, %b, %c
    ```
  }];
}

def AssignLayoutsPass : Pass<"mhlo-assign-layouts", "func::FuncOp"> {
  let summary = "Inserts the copies that give tensors better layouts";
  let description = [{
    Packs each weight that a contraction has on its right into panels of
    columns, and copies a transposed left operand to rows. Where the result of a contraction is transposed and then flattened,
    as attention's heads are, stores it transposed. Needs normalized
    contractions.

    ```mlir
    %y = mhlo.dot_general %x, %w
    ```
    becomes
    ```mlir
    %p = mhlo.copy %w : ... #mhlo.shape<[1, 384, 64], order = [0, 2, 1],
                                        blocks = [2: 16]>
    %y = mhlo.dot_general %x, %p
    ```
  }];
  let options = [
    Option<"panelBytes", "panel-bytes", "int64_t", "0",
           "The widest panel, in bytes of sums; 0 packs nothing">,
    Option<"vectorBytes", "vector-bytes", "int64_t", "0",
           "The narrowest panel, for a narrow weight">
  ];
}

def HoistWeightsPass : Pass<"mhlo-hoist-weights", "ModuleOp"> {
  let summary = "Moves all that depends only on weights to an initializer";
  let description = [{
    The initializer runs once per context. It takes the arguments marked
    `mhlo.weight`, and the entry takes its results in their place. A broadcast
    stays in the entry, where it needs no memory. Needs symbolic shapes, and one
    function. A module that has an initializer already stays as it is.

    ```mlir
    func.func @main(%x, %w {mhlo.weight = "w"}) {
      %e = mhlo.exponential %w
      %y = mhlo.add %x, %e
    ```
    becomes
    ```mlir
    func.func @main(%x, %e {mhlo.prepared = 0}) {
      %y = mhlo.add %x, %e
    ...
    func.func @main_init(%w {mhlo.weight = "w"}) attributes {mhlo.initializer} {
      %e = mhlo.exponential %w
      return %e
    ```
  }];
}

def HoistInvariantsPass : Pass<"mhlo-hoist-invariants", "func::FuncOp"> {
  let summary = "Moves work that is the same in each iteration out of its loop";
  let description = [{
    Views, broadcasts and single elements stay, since they fuse into their users.
    The checks and symbols that the work may rely on move with it. If any of that
    can fail, it goes into a branch that is taken only if the loop runs. Needs
    symbolic shapes, and `scf` loops.

    ```mlir
    scf.for ... {
      %total = mhlo.reduce(%x init: %zero) applies mhlo.add
      ...
    ```
    becomes
    ```mlir
    %total = mhlo.reduce(%x init: %zero) applies mhlo.add
    scf.for ... {
      ...
    ```
  }];
  let dependentDialects = ["arith::ArithDialect"];
}

def FusionPass : Pass<"mhlo-fusion", "func::FuncOp"> {
  let summary = "Puts each op that computes into a fusion";
  let description = [{
    A fusion becomes one kernel. Its kind says which schedule fits it:

    - `contraction`: a contraction, views before it and elementwise ops after.
    - `row`: reductions over the same rows, with producers and consumers.
    - `column`: any other reduction, with producers and elementwise consumers.
    - `attention`: a contraction, a row fusion, and a contraction of its rows.
    - `scatter`: a scatter and its producers.
    - `sort`: an argsort and its producers.
    - `loop`: ops whose elements are independent.

    Views and other cheap values are copied into each fusion that reads them.
    Each stretch of ops that import has not seen is first given symbolic shapes,
    with the checks that they rest on, and contractions are normalized. Calls,
    ops of other dialects, and ops that import would decompose stay outside.

    ```mlir
    %e = mhlo.exponential %x
    %s = mhlo.reduce(%e init: %zero) applies mhlo.add across dimensions = [1]
    %b = mhlo.broadcast_in_dim %s, dims = [0]
    %y = mhlo.divide %e, %b
    ```
    becomes
    ```mlir
    %y = mhlo.fusion row ins(%x) symbols(%rows, %columns) { ... }
    ```
  }];
  let options = [
    Option<"attention", "attention", "bool", "false",
           "Form fusions of the kind `attention`">
  ];
  let dependentDialects = ["arith::ArithDialect", "tensor::TensorDialect"];
}

def BroadcastPropagationPass
    : Pass<"mhlo-broadcast-propagation", "func::FuncOp"> {
  let summary = "Moves dynamic broadcasts up past elementwise ops";
  let description = [{
    Elementwise ops then meet with no broadcast between them, and can fuse. It
    works on ranked tensors, a block at a time:

    - The shape of a result is computed from the shapes of the operands.
    - A broadcast moves past an elementwise op whose users are all broadcasts,
      to at most four shapes. A broadcast of a broadcast becomes one.
    - What the ops that go would have checked becomes a constraint, unless it is
      proven.
    - `shape.assuming` regions merge, unless a constraint needs a value from the
      region before it, or would pass an op with side effects.

    ```mlir
    %e = mhlo.exponential %x : tensor<?xf32>
    %y = mhlo.dynamic_broadcast_in_dim %e, %shape, dims = [1] : ...
    ```
    becomes
    ```mlir
    %b = mhlo.dynamic_broadcast_in_dim %x, %shape, dims = [1] : ...
    %y = mhlo.exponential %b : tensor<?x?xf32>
    ```
  }];
  let dependentDialects = ["arith::ArithDialect", "mhlo::MhloDialect",
                           "shape::ShapeDialect", "tensor::TensorDialect"];
}

def SinkConstantsToControlFlowPass
    : Pass<"mhlo-sink-constants-to-control-flow", "func::FuncOp"> {
  let summary = "Gives the regions of `while`, `if`, `case` and `sort` their constants";
  let description = [{
    Each region gets its own copy of the constants that it uses from outside. A
    constant that is left with no user goes.

    ```mlir
    %one = mhlo.constant dense<1> : tensor<i32>
    %r = mhlo.while(%i = %start) ... do {
      %next = mhlo.add %i, %one : tensor<i32>
    ```
    becomes
    ```mlir
    %r = mhlo.while(%i = %start) ... do {
      %one = mhlo.constant dense<1> : tensor<i32>
      %next = mhlo.add %i, %one : tensor<i32>
    ```
  }];
}

def LegalizeGatherToTorchIndexSelectPass
    : Pass<"mhlo-legalize-gather-to-torch-index-select", "func::FuncOp"> {
  let summary = "Makes a `torch_index_select` of a gather along one dimension";
  let description = [{
    It takes a `gather` or `dynamic_gather` whose slices are proven whole in all
    other dimensions, and whose batching dimensions come first. Both ops clamp an
    index that is out of range. A remark says why any other gather stays.

    ```mlir
    %rows = "mhlo.gather"(%table, %ids) <{
      dimension_numbers = #mhlo.gather<offset_dims = [1],
          collapsed_slice_dims = [0], start_index_map = [0],
          index_vector_dim = 1>,
      slice_sizes = array<i64: 1, 8>
    }> : (tensor<100x8xf32>, tensor<?xi32>) -> tensor<?x8xf32>
    ```
    becomes
    ```mlir
    %rows = "mhlo.torch_index_select"(%table, %ids) <{dim = 0, batch_dims = 0}>
        : (tensor<100x8xf32>, tensor<?xi32>) -> tensor<?x8xf32>
    ```
  }];
}

#endif // MLIR_HLO_TRANSFORMS_PASSES_TD
