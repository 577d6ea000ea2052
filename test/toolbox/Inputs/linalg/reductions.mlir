!v = tensor<?xf32>
!m = tensor<?x?xf32>
!s = tensor<f32>
!i = tensor<i32>

func.func @main(%x: tensor<?x3x?xf32>, %y: !m, %bytes: tensor<?x?xui8>, %init: !s)
    -> (tensor<3xf32>, !m, !v, tensor<?xi32>, tensor<ui32>, !m, !i) {
  // The initial value is no identity, and counts once.
  %sums = mhlo.reduce(%x init: %init) applies mhlo.add across dimensions = [0, 2]
      : (tensor<?x3x?xf32>, !s) -> tensor<3xf32>
  %tops = mhlo.reduce(%x init: %init) applies mhlo.maximum across dimensions = [1]
      : (tensor<?x3x?xf32>, !s) -> !m

  %m = mhlo.get_dimension_size %y, dim = 0 : (!m) -> !i
  %n = mhlo.get_dimension_size %y, dim = 1 : (!m) -> !i
  %m1 = mhlo.reshape %m : (!i) -> tensor<1xi32>
  %n1 = mhlo.reshape %n : (!i) -> tensor<1xi32>
  %shape = mhlo.concatenate %m1, %n1, dim = 0
      : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %columns = mhlo.dynamic_iota %shape, dim = 1 : (tensor<2xi32>) -> tensor<?x?xi32>
  %none = mhlo.constant dense<-1> : !i
  %best:2 = "mhlo.reduce"(%y, %columns, %init, %none) <{dimensions = array<i64: 1>}> ({
  ^bb0(%a: !s, %at: !i, %b: !s, %bt: !i):
    %above = mhlo.compare GT, %b, %a : (!s, !s) -> tensor<i1>
    %value = mhlo.select %above, %b, %a : tensor<i1>, !s
    %where = mhlo.select %above, %bt, %at : tensor<i1>, !i
    mhlo.return %value, %where : !s, !i
  }) : (!m, tensor<?x?xi32>, !s, !i) -> (!v, tensor<?xi32>)

  // The body is wider than the input.
  %zero = mhlo.constant dense<0> : tensor<ui8>
  %total = "mhlo.reduce"(%bytes, %zero) <{dimensions = array<i64: 0, 1>}> ({
  ^bb0(%a: tensor<ui32>, %b: tensor<ui32>):
    %c = mhlo.add %a, %b : tensor<ui32>
    mhlo.return %c : tensor<ui32>
  }) : (tensor<?x?xui8>, tensor<ui8>) -> tensor<ui32>

  %exp = mhlo.exponential %y : !m
  %nothing = mhlo.constant dense<0.0> : !s
  %norms = mhlo.reduce(%exp init: %nothing) applies mhlo.add across dimensions = [1]
      : (!m, !s) -> !v
  %spread = mhlo.dynamic_broadcast_in_dim %norms, %shape, dims = [0]
      : (!v, tensor<2xi32>) -> !m
  %softmax = mhlo.divide %exp, %spread : !m

  // Once fused, no buffer has the extents of these loops.
  %triangle = mhlo.reduce(%columns init: %none) applies mhlo.add across dimensions = [0, 1]
      : (tensor<?x?xi32>, !i) -> !i
  return %sums, %tops, %best#0, %best#1, %total, %softmax, %triangle
      : tensor<3xf32>, !m, !v, tensor<?xi32>, tensor<ui32>, !m, !i
}
