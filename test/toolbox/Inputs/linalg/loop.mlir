// One state is updated element by element and one by a slice, both in place.

!m = tensor<?x?xf32>
!i = tensor<i32>

func.func @main(%x: !m, %w: !m) -> (!m, tensor<5xf32>) {
  %zero = mhlo.constant dense<0> : !i
  %empty = mhlo.constant dense<0.0> : tensor<5xf32>
  %step = mhlo.dot %x, %w : (!m, !m) -> !m
  %end:3 = mhlo.while(%i = %zero, %state = %x, %log = %empty) : !i, !m, tensor<5xf32>
  cond {
    %limit = mhlo.constant dense<5> : !i
    %more = mhlo.compare LT, %i, %limit : (!i, !i) -> tensor<i1>
    mhlo.return %more : tensor<i1>
  } do {
    %nothing = mhlo.constant dense<0.0> : tensor<f32>
    %sum = mhlo.reduce(%state init: %nothing) applies mhlo.add across dimensions = [0, 1]
        : (!m, tensor<f32>) -> tensor<f32>
    %entry = mhlo.reshape %sum : (tensor<f32>) -> tensor<1xf32>
    %logged = mhlo.dynamic_update_slice %log, %entry, %i
        : (tensor<5xf32>, tensor<1xf32>, !i) -> tensor<5xf32>
    %next = mhlo.add %state, %step : !m
    %one = mhlo.constant dense<1> : !i
    %j = mhlo.add %i, %one : !i
    mhlo.return %j, %next, %logged : !i, !m, tensor<5xf32>
  }
  return %end#1, %end#2 : !m, tensor<5xf32>
}
