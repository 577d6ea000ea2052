// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

func.func @constant_type() {
  // expected-error @+1 {{a result of the static type of its value (C1)}}
  %0 = "mhlo.constant"() <{value = dense<1> : tensor<i32>}> : () -> tensor<f32>
  return
}

// -----

func.func @iota_dimension() {
  // expected-error @+1 {{a dimension of its result (C1)}}
  %0 = mhlo.iota dim = 1 : tensor<2xf32>
  return
}

// -----

func.func @iota_shape() {
  // expected-error @+1 {{a result with a static or symbolic shape}}
  %0 = mhlo.iota dim = 0 : tensor<?xf32>
  return
}

// -----

func.func @dynamic_iota_rank(%a: tensor<2xi32>) {
  // expected-error @+1 {{an extent for each dimension of its result (C2)}}
  %0 = mhlo.dynamic_iota %a, dim = 0 : (tensor<2xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @negative_extent() {
  %shape = mhlo.constant dense<-1> : tensor<1xi32>
  // expected-error @+1 {{extents that are not negative}}
  %0 = mhlo.dynamic_iota %shape, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @get_dimension_size(%a: tensor<?xf32>) {
  // expected-error @+1 {{a dimension of its operand (C1)}}
  %0 = mhlo.get_dimension_size %a, dim = -1 : (tensor<?xf32>) -> tensor<i32>
  return
}

// -----

func.func @broadcast_count(%a: tensor<2xf32>) {
  // expected-error @+1 {{(C2)}}
  %0 = mhlo.broadcast_in_dim %a, dims = [] : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @broadcast_range(%a: tensor<2xf32>) {
  // expected-error @+1 {{(C3)}}
  %0 = mhlo.broadcast_in_dim %a, dims = [1] : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @broadcast_repeat(%a: tensor<2x2xf32>) {
  // expected-error @+1 {{(C4)}}
  %0 = mhlo.broadcast_in_dim %a, dims = [0, 0] : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @broadcast_extent(%a: tensor<2xf32>) {
  // expected-error @+1 {{(C5), but got 2 and 3}}
  %0 = mhlo.broadcast_in_dim %a, dims = [0] : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @broadcast_hints(%a: tensor<?xf32>, %b: tensor<1xi32>) {
  // expected-error @+1 {{(C9)}}
  %0 = mhlo.dynamic_broadcast_in_dim %a, %b, dims = [0] {known_expanding_dimensions = array<i64: 1>}
      : (tensor<?xf32>, tensor<1xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @reshape_count(%a: tensor<6xf32>) {
  // expected-error @+1 {{(C2), but got 6 and 4}}
  %0 = mhlo.reshape %a : (tensor<6xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @transpose_permutation(%a: tensor<2x2xf32>) {
  // expected-error @+1 {{(C2)}}
  %0 = mhlo.transpose %a, dims = [0, 0] : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @transpose_result(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{(C3)}}
  %0 = mhlo.transpose %a, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @reverse_dimensions(%a: tensor<2xf32>) {
  // expected-error @+1 {{(C3)}}
  %0 = mhlo.reverse %a, dims = [1] : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @concatenate_inputs(%a: tensor<1x2xf32>, %b: tensor<1x3xf32>) {
  // expected-error @+1 {{(C2), but got 2 and 3}}
  %0 = mhlo.concatenate %a, %b, dim = 0 : (tensor<1x2xf32>, tensor<1x3xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @concatenate_nothing() {
  // expected-error @+1 {{an input (C3)}}
  %0 = mhlo.concatenate dim = 0 : () -> tensor<0xf32>
  return
}

// -----

func.func @concatenate_dimension(%a: tensor<2xf32>) {
  // expected-error @+1 {{(C4)}}
  %0 = mhlo.concatenate %a, dim = 1 : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @concatenate_result(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{(C6), but got 5 and 4}}
  %0 = mhlo.concatenate %a, %b, dim = 0 : (tensor<2xf32>, tensor<3xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @pad_value(%a: tensor<2xf32>, %b: tensor<1xf32>) {
  // expected-error @+1 {{a padding value of rank 0}}
  %0 = mhlo.pad %a, %b, low = [0], high = [0], interior = [0]
      : (tensor<2xf32>, tensor<1xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @pad_count(%a: tensor<2xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{(C2)}}
  %0 = mhlo.pad %a, %b, low = [], high = [0], interior = [0]
      : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @pad_interior(%a: tensor<2xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{(C3)}}
  %0 = mhlo.pad %a, %b, low = [0], high = [0], interior = [-1]
      : (tensor<2xf32>, tensor<f32>) -> tensor<1xf32>
  return
}

// -----

func.func @pad_removes_too_much(%a: tensor<2xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{padded extents that are not negative (C4)}}
  %0 = mhlo.pad %a, %b, low = [-3], high = [0], interior = [0]
      : (tensor<2xf32>, tensor<f32>) -> tensor<?xf32>
  return
}

// -----

func.func @slice_count(%a: tensor<2xf32>) {
  // expected-error @+1 {{(C2)}}
  %0 = mhlo.slice %a [] : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @slice_start(%a: tensor<2xf32>) {
  // expected-error @+1 {{starts that are not negative (C3)}}
  %0 = mhlo.slice %a [-1:1] : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @slice_order(%a: tensor<2xf32>) {
  // expected-error @+1 {{each start to be at most its limit (C3)}}
  %0 = mhlo.slice %a [2:1] : (tensor<2xf32>) -> tensor<0xf32>
  return
}

// -----

func.func @slice_limit(%a: tensor<2xf32>) {
  // expected-error @+1 {{each limit to be at most the extent (C3), but got 3 and 2}}
  %0 = mhlo.slice %a [0:3] : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @slice_stride(%a: tensor<2xf32>) {
  // expected-error @+1 {{(C4)}}
  %0 = mhlo.slice %a [0:2:0] : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @slice_result(%a: tensor<5xf32>) {
  // expected-error @+1 {{(C5), but got 3 and 2}}
  %0 = mhlo.slice %a [0:5:2] : (tensor<5xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @real_dynamic_slice_count(%a: tensor<?xf32>, %b: tensor<1xi32>, %c: tensor<2xi32>, %d: tensor<1xi32>) {
  // expected-error @+1 {{a start, a limit and a stride for each dimension}}
  %0 = mhlo.real_dynamic_slice %a, %b, %c, %d
      : (tensor<?xf32>, tensor<1xi32>, tensor<2xi32>, tensor<1xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @dynamic_slice_starts(%a: tensor<2xf32>) {
  // expected-error @+1 {{a start for each dimension (C2)}}
  %0 = mhlo.dynamic_slice %a, sizes = [1] : (tensor<2xf32>) -> tensor<1xf32>
  return
}

// -----

func.func @dynamic_slice_sizes(%a: tensor<2xf32>, %b: tensor<i32>) {
  // expected-error @+1 {{a size for each dimension (C2)}}
  %0 = mhlo.dynamic_slice %a, %b, sizes = [] : (tensor<2xf32>, tensor<i32>) -> tensor<1xf32>
  return
}

// -----

func.func @dynamic_slice_types(%a: tensor<2x2xf32>, %b: tensor<i32>, %c: tensor<i64>) {
  // expected-error @+1 {{(C3)}}
  %0 = mhlo.dynamic_slice %a, %b, %c, sizes = [1, 1]
      : (tensor<2x2xf32>, tensor<i32>, tensor<i64>) -> tensor<1x1xf32>
  return
}

// -----

func.func @dynamic_slice_negative(%a: tensor<2xf32>, %b: tensor<i32>) {
  // expected-error @+1 {{sizes that are not negative (C4)}}
  %0 = mhlo.dynamic_slice %a, %b, sizes = [-1] : (tensor<2xf32>, tensor<i32>) -> tensor<?xf32>
  return
}

// -----

func.func @dynamic_slice_fit(%a: tensor<2xf32>, %b: tensor<i32>) {
  // expected-error @+1 {{a slice that fits in its operand (C4), but got 3 and 2}}
  %0 = mhlo.dynamic_slice %a, %b, sizes = [2], strides = [2]
      : (tensor<2xf32>, tensor<i32>) -> tensor<2xf32>
  return
}

// -----

func.func @update_rank(%a: tensor<2xf32>, %b: tensor<f32>, %c: tensor<i32>) {
  // expected-error @+1 {{(C3)}}
  %0 = mhlo.dynamic_update_slice %a, %b, %c : (tensor<2xf32>, tensor<f32>, tensor<i32>) -> tensor<2xf32>
  return
}

// -----

func.func @update_starts(%a: tensor<2xf32>, %b: tensor<1xf32>) {
  // expected-error @+1 {{(C4)}}
  %0 = mhlo.dynamic_update_slice %a, %b : (tensor<2xf32>, tensor<1xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @update_start_rank(%a: tensor<2xf32>, %b: tensor<1xf32>, %c: tensor<1xi32>) {
  // expected-error @+1 {{(C5)}}
  %0 = mhlo.dynamic_update_slice %a, %b, %c
      : (tensor<2xf32>, tensor<1xf32>, tensor<1xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @update_fit(%a: tensor<2xf32>, %b: tensor<3xf32>, %c: tensor<i32>) {
  // expected-error @+1 {{(C6), but got 3 and 2}}
  %0 = mhlo.dynamic_update_slice %a, %b, %c : (tensor<2xf32>, tensor<3xf32>, tensor<i32>) -> tensor<2xf32>
  return
}

// -----

func.func @dynamic_pad_i2(%x: tensor<4xf32>, %value: tensor<1xf32>) {
  %n = mhlo.constant dense<1> : tensor<1xi32>
  // expected-error @+1 {{(I2)}}
  %0 = mhlo.dynamic_pad %x, %value, %n, %n, %n
      : (tensor<4xf32>, tensor<1xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @dynamic_pad_c1(%x: tensor<4xf32>, %value: tensor<i32>) {
  %n = mhlo.constant dense<1> : tensor<1xi32>
  // expected-error @+1 {{operand, padding_value (C1)}}
  %0 = mhlo.dynamic_pad %x, %value, %n, %n, %n
      : (tensor<4xf32>, tensor<i32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @dynamic_pad_c2(%x: tensor<4xf32>, %value: tensor<f32>) {
  %n = mhlo.constant dense<1> : tensor<2xi32>
  // expected-error @+1 {{(C2)}}
  %0 = mhlo.dynamic_pad %x, %value, %n, %n, %n
      : (tensor<4xf32>, tensor<f32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @dynamic_pad_c3(%x: tensor<4xf32>, %value: tensor<f32>) {
  %n = mhlo.constant dense<-1> : tensor<1xi32>
  // expected-error @+1 {{(C3)}}
  %0 = mhlo.dynamic_pad %x, %value, %n, %n, %n
      : (tensor<4xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @dynamic_pad_c4(%x: tensor<4xf32>, %value: tensor<f32>) {
  %n = mhlo.constant dense<1> : tensor<1xi32>
  // expected-error @+1 {{(C4)}}
  %0 = mhlo.dynamic_pad %x, %value, %n, %n, %n
      : (tensor<4xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<4xf32>
  return
}

// -----

func.func @reverse_twice(%a: tensor<2xf32>) {
  // expected-error @+1 {{(C2)}}
  %0 = "mhlo.reverse"(%a) {dimensions = array<i64: 0, 0>} : (tensor<2xf32>) -> tensor<2xf32>
  return
}
