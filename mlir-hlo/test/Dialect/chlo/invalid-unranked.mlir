// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

func.func @arguments(%a: tensor<*xf32>) {
  // expected-error @+1 {{needs a body whose arguments match its operands}}
  "chlo.rank_specialization_cluster"(%a) ({
    "chlo.rank_specialization_cluster_yield"() : () -> ()
  }) : (tensor<*xf32>) -> ()
  return
}

// -----

func.func @results(%a: tensor<*xf32>) {
  // expected-error @+1 {{needs a body that yields its results}}
  "chlo.rank_specialization_cluster"(%a) ({
  ^bb0(%x: tensor<*xf32>):
    "chlo.rank_specialization_cluster_yield"(%x) : (tensor<*xf32>) -> ()
  }) : (tensor<*xf32>) -> ()
  return
}

// -----

func.func @body(%a: tensor<*xf32>) {
  "chlo.rank_specialization_cluster"(%a) ({
  ^bb0(%x: tensor<*xf32>):
    // expected-error @+1 {{cannot be in a cluster, as it depends on ranks}}
    %rank = tensor.rank %x : tensor<*xf32>
    "chlo.rank_specialization_cluster_yield"() : () -> ()
  }) : (tensor<*xf32>) -> ()
  return
}

// -----

func.func @one_shape(%a: tensor<?xindex>) {
  // expected-error @+1 {{needs two shapes or more, and a result for each}}
  %r = chlo.minimum_broadcast_shapes %a : tensor<?xindex> -> tensor<?xindex>
  return
}

// -----

func.func @element_types(%a: tensor<*xf32>, %b: tensor<*xi32>) {
  // expected-error @+1 {{needs operands and a result of one element type (C1)}}
  %r = mhlo.add %a, %b : (tensor<*xf32>, tensor<*xi32>) -> tensor<*xf32>
  return
}

// -----

func.func @bitcast(%a: tensor<*xf32>) {
  // expected-error @+1 {{needs ranked tensors, to change the width}}
  %r = mhlo.bitcast_convert %a : (tensor<*xf32>) -> tensor<*xi8>
  return
}
