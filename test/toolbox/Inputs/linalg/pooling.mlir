!m = tensor<?x?xf32>
!s = tensor<f32>

func.func @main(%x: !m, %init: !s) -> (!m, !m, !m) {
  %sums = "mhlo.reduce_window"(%x, %init) <{
    window_dimensions = array<i64: 2, 3>, window_strides = array<i64: 1, 2>,
    base_dilations = array<i64: 2, 1>, window_dilations = array<i64: 1, 2>,
    padding = dense<[[1, -1], [2, 2]]> : tensor<2x2xi64>
  }> ({
  ^bb0(%a: !s, %b: !s):
    %c = mhlo.add %a, %b : !s
    mhlo.return %c : !s
  }) : (!m, !s) -> !m

  // This body has no identity to pad with.
  %ends:2 = "mhlo.reduce_window"(%x, %x, %init, %init) <{
    window_dimensions = array<i64: 1, 2>, padding = dense<[[0, 0], [1, 1]]> : tensor<2x2xi64>
  }> ({
  ^bb0(%low: !s, %high: !s, %a: !s, %b: !s):
    %lower = mhlo.minimum %low, %a : !s
    %higher = mhlo.maximum %high, %b : !s
    mhlo.return %lower, %higher : !s, !s
  }) : (!m, !m, !s, !s) -> (!m, !m)
  return %sums, %ends#0, %ends#1 : !m, !m, !m
}
