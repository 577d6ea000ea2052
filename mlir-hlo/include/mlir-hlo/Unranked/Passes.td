// The passes that give unranked tensors a rank.

#ifndef MLIR_HLO_UNRANKED_PASSES_TD
#define MLIR_HLO_UNRANKED_PASSES_TD

include "mlir/Pass/PassBase.td"

class UnrankedPass<string name> : Pass<name, "::mlir::func::FuncOp"> {
  let dependentDialects = ["arith::ArithDialect", "chlo::ChloDialect",
                           "scf::SCFDialect", "shape::ShapeDialect",
                           "tensor::TensorDialect"];
}

def RefineRanksPass : UnrankedPass<"mhlo-refine-ranks"> {
  let summary = "Gives a rank to the elementwise ops whose operands imply one";
  let description = [{
    A cast keeps the old type for any other user, and the signature stays.

    ```mlir
    %u = tensor.cast %x : tensor<?x4xf32> to tensor<*xf32>
    %y = mhlo.tanh %u : tensor<*xf32>
    ```
    becomes
    ```mlir
    %r = mhlo.tanh %x : tensor<?x4xf32>
    %y = tensor.cast %r : tensor<?x4xf32> to tensor<*xf32>
    ```
  }];
}

def RankSpecializationClusterPass
    : UnrankedPass<"mhlo-rank-specialization-cluster"> {
  let summary = "Gathers elementwise ops on unranked tensors into clusters";
  let description = [{
    An op joins the cluster of its users if nothing else uses it. The ops of a
    cluster are then given a rank once, and can fuse.

    ```mlir
    %sum = chlo.broadcast_add %a, %b : (...) -> tensor<*xf32>
    %r = chlo.tan %sum : tensor<*xf32> -> tensor<*xf32>
    ```
    becomes
    ```mlir
    %r = "chlo.rank_specialization_cluster"(%a, %b) ({
    ^bb0(%x: tensor<*xf32>, %y: tensor<*xf32>):
      %sum = chlo.broadcast_add %x, %y : (...) -> tensor<*xf32>
      %tan = chlo.tan %sum : tensor<*xf32> -> tensor<*xf32>
      "chlo.rank_specialization_cluster_yield"(%tan) : (tensor<*xf32>) -> ()
    }) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
    ```
  }];
}

def RankSpecializationToScfPass
    : UnrankedPass<"mhlo-rank-specialization-to-scf"> {
  let summary = "Replaces each cluster by branches that work on ranked tensors";
  let description = [{
    The operands are flattened to vectors if they have one shape, or if all but
    one hold a single element. Otherwise their dimensions are merged as far as
    they can be, and there is a branch for each rank that may be left. Shapes
    that do not broadcast, or need a higher rank, fail a constraint.

    ```mlir
    %r = "chlo.rank_specialization_cluster"(%a, %b) ({ ... })
    ```
    becomes
    ```mlir
    %r = scf.if %haveOneShape -> tensor<?xf32> {
      // The body, on vectors.
    } else {
      %merged:2 = chlo.minimum_broadcast_shapes %shapeOfA, %shapeOfB
      scf.if %rankIsAtMost2 -> tensor<?xf32> {
        // The body, on matrices.
    ...
    mhlo.dynamic_reshape %r, %broadcastShape : (...) -> tensor<*xf32>
    ```
  }];
  let options = [
    Option<"maxTargetRank", "max-target-rank", "int64_t", "kMaxRank",
           "The highest rank that gets a branch">,
    Option<"maxCommonRank", "max-common-rank", "int64_t", "kMaxRank",
           "Ranks above this one share the highest branch, to compile faster">
  ];
}

def TransformUnrankedHloPass : UnrankedPass<"mhlo-transform-unranked-hlo"> {
  let summary = "Computes elementwise ops on unranked tensors as vectors";
  let description = [{
    It takes each op whose operands have one shape, apart from scalars. An op
    that may broadcast two others is left for `--mhlo-rank-specialization-cluster`.

    ```mlir
    %y = mhlo.sqrt %x : tensor<*xf32>
    ```
    becomes
    ```mlir
    %shape = shape.shape_of %x
    %count = shape.num_elements %shape
    %flat = mhlo.dynamic_reshape %x, [%count] : (...) -> tensor<?xf32>
    %root = mhlo.sqrt %flat : tensor<?xf32>
    %y = mhlo.dynamic_reshape %root, %shape : (...) -> tensor<*xf32>
    ```
  }];
}

def DecomposeUnrankedPass : UnrankedPass<"mhlo-decompose-unranked"> {
  let summary = "Makes each unranked tensor a vector, a rank and eight extents";
  let description = [{
    It needs calls to have been inlined, and `--mhlo-rank-specialization-to-scf`.
    A shape of unknown length becomes a rank and eight extents too, with 1s in
    front. All that is left of the work on shapes is arithmetic on `index`.

    In the signature and through control flow, an unranked tensor is a tuple: the
    vector, and an empty tensor whose extents are 0, the rank and those eight.

    ```mlir
    func.func @main(%x: tensor<*xf32>) -> index {
      %rank = tensor.rank %x : tensor<*xf32>
    ```
    becomes
    ```mlir
    func.func @main(%x: tuple<tensor<?xf32>, tensor<0x?x?x?x?x?x?x?x?x?xi1>>) {
      %shape = mhlo.get_tuple_element %x[1]
      %rank = tensor.dim %shape, %c1
    ```
  }];
}

#endif // MLIR_HLO_UNRANKED_PASSES_TD
