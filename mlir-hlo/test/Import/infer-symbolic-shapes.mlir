// RUN: mlir-hlo-opt %s --mhlo-infer-symbolic-shapes -o %t
// RUN: FileCheck %s --implicit-check-not=mhlo.require --implicit-check-not=tensor.extract < %t
// A second run changes nothing.
// RUN: mlir-hlo-opt %t --mhlo-infer-symbolic-shapes | diff %t -

// CHECK-LABEL: @equal_extents
// CHECK: %[[A:.*]] = tensor.dim %arg0
// CHECK: mhlo.symbol s0 = %[[A]]
// CHECK: mhlo.require -s0 + s1 == 0, "dimension 0 of input 1 is {0}, but dimension 0 of input 0 is {1}: add needs operands of one shape" [s1, s0]
// The tanh comes before the add, and already has the one symbol.
// CHECK: mhlo.tanh {{.*}}#mhlo.shape<[s0]>
// CHECK: %[[SUM:.*]] = mhlo.add
// CHECK: mhlo.shape_cast %[[SUM]] {{.*}} to tensor<?xf32>
func.func @equal_extents(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %0 = mhlo.tanh %b : tensor<?xf32>
  %1 = mhlo.add %a, %0 : tensor<?xf32>
  return %1 : tensor<?xf32>
}

// CHECK-LABEL: @weights_are_not_inputs
// CHECK: mhlo.require {{.*}} "dimension 0 of input 0 is {0}, but must be 4:
// CHECK: mhlo.shape_cast %{{.*}} to tensor<4xf32>
func.func @weights_are_not_inputs(%w: tensor<4xf32> {mhlo.weight = "w"}, %x: tensor<?xf32>) -> tensor<4xf32> {
  %0 = mhlo.add %w, %x : (tensor<4xf32>, tensor<?xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: @sum_of_extents
// CHECK: mhlo.require -2*s0 + s1 == 0, "add needs operands of one shape, but got {0} and {1}, where dimension 0 of input 0 is {2} and dimension 0 of input 1 is {3}" [2*s0, s1, s0, s1]
// CHECK: mhlo.shape_cast %arg1 {{.*}}#mhlo.shape<[2*s0]>
func.func @sum_of_extents(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %0 = mhlo.concatenate %a, %a, dim = 0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %1 = mhlo.add %0, %b : tensor<?xf32>
  return %1 : tensor<?xf32>
}

// CHECK-LABEL: @sum_rather_than_difference
// CHECK: mhlo.require -s0 + s1 + s2 == 0
// CHECK: mhlo.shape_cast %arg0 {{.*}}#mhlo.shape<[s1 + s2]>
func.func @sum_rather_than_difference(%whole: tensor<?xf32>, %a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %0 = mhlo.concatenate %a, %b, dim = 0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %1 = mhlo.add %whole, %0 : tensor<?xf32>
  return %1 : tensor<?xf32>
}

// CHECK-LABEL: @bounds
// CHECK: mhlo.require s0 - 3 >= 0, "dimension 0 of input 0 is {0}, but must be at least 3:
// CHECK: mhlo.pad {{.*}} -> tensor<?xf32, #mhlo.shape<[2*s0 - 2]>>
func.func @bounds(%x: tensor<?xf32>, %zero: tensor<f32>) -> (tensor<2xf32>, tensor<?xf32>) {
  %0 = mhlo.slice %x [1:3] : (tensor<?xf32>) -> tensor<2xf32>
  %1 = mhlo.pad %x, %zero, low = [-1], high = [0], interior = [1] : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
  return %0, %1 : tensor<2xf32>, tensor<?xf32>
}

// CHECK-LABEL: @assertion_comes_first
// CHECK: mhlo.require -s0 + s1 == 0, "{0} differs" [s1]
// CHECK-NOT: mhlo.compare
func.func @assertion_comes_first(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %sum = mhlo.add %a, %b : tensor<?xf32>
  %m = mhlo.get_dimension_size %a, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %n = mhlo.get_dimension_size %b, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %same = mhlo.compare EQ, %n, %m : (tensor<i32>, tensor<i32>) -> tensor<i1>
  mhlo.custom_call @shape_assertion(%same, %n) {error_message = "{0} differs"} : (tensor<i1>, tensor<i32>) -> ()
  return %sum : tensor<?xf32>
}

// CHECK-LABEL: @divisibility
// CHECK: mhlo.require s0 - 2*floordiv(s0, 2) == 0, "odd"
// CHECK-NEXT: %[[HALF:.*]] = mhlo.extent floordiv(s0, 2)
// CHECK-NEXT: mhlo.symbol s1 = %[[HALF]]
// CHECK: mhlo.reshape %{{.*}} : (tensor<?xf32, #mhlo.shape<[2*s1]>>) -> tensor<?x2xf32, #mhlo.shape<[s1, 2]>>
func.func @divisibility(%x: tensor<?xf32>) -> tensor<?x2xf32> {
  %zero = mhlo.constant dense<0> : tensor<i32>
  %two = mhlo.constant dense<2> : tensor<i32>
  %n = mhlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %rest = mhlo.remainder %n, %two : tensor<i32>
  %even = mhlo.compare EQ, %rest, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
  mhlo.custom_call @shape_assertion(%even) {error_message = "odd"} : (tensor<i1>) -> ()
  %half = mhlo.divide %n, %two : tensor<i32>
  %rows = mhlo.reshape %half : (tensor<i32>) -> tensor<1xi32>
  %columns = mhlo.reshape %two : (tensor<i32>) -> tensor<1xi32>
  %shape = mhlo.concatenate %rows, %columns, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %0 = mhlo.dynamic_reshape %x, %shape : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x2xf32>
  return %0 : tensor<?x2xf32>
}

// This is how JAX writes (n - 3) // 2.
// CHECK-LABEL: @floor_division
// CHECK: mhlo.require floordiv(s0 - 3, 2) >= 0, "dynamic_iota needs extents that are not negative
// CHECK-NEXT: mhlo.iota dim = 0 : tensor<?xf32, #mhlo.shape<[floordiv(s0 - 3, 2)]>>
func.func @floor_division(%x: tensor<?xf32>) -> tensor<?xf32> {
  %zero = mhlo.constant dense<0> : tensor<i32>
  %one = mhlo.constant dense<1> : tensor<i32>
  %two = mhlo.constant dense<2> : tensor<i32>
  %three = mhlo.constant dense<3> : tensor<i32>
  %n = mhlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %a = mhlo.subtract %n, %three : tensor<i32>
  %quotient = mhlo.divide %a, %two : tensor<i32>
  %signA = mhlo.sign %a : tensor<i32>
  %signB = mhlo.sign %two : tensor<i32>
  %differ = mhlo.compare NE, %signA, %signB : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %rest = mhlo.remainder %a, %two : tensor<i32>
  %inexact = mhlo.compare NE, %rest, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %adjust = mhlo.and %differ, %inexact : tensor<i1>
  %less = mhlo.subtract %quotient, %one : tensor<i32>
  %floor = mhlo.select %adjust, %less, %quotient : tensor<i1>, tensor<i32>
  %shape = mhlo.reshape %floor : (tensor<i32>) -> tensor<1xi32>
  %0 = mhlo.dynamic_iota %shape, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @broadcast_decided_at_run_time
// CHECK: mhlo.require {{.*}} == 0, "{{.*}} to be 1 or that of its result" [s1, s0]
// CHECK: mhlo.broadcast_in_dim {{.*}}#mhlo.shape<[s0]>>) -> tensor<?xf32, #mhlo.shape<[s1]>>
func.func @broadcast_decided_at_run_time(%x: tensor<?xf32>, %like: tensor<?xf32>) -> tensor<?xf32> {
  %n = mhlo.get_dimension_size %like, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %shape = mhlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
  %0 = mhlo.dynamic_broadcast_in_dim %x, %shape, dims = [0] : (tensor<?xf32>, tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// The product wraps at 32 bits, so it stays an op.
// CHECK-LABEL: @extent_as_data
// CHECK: %[[N:.*]] = mhlo.sizes [s0] : tensor<i32>
// CHECK: mhlo.multiply %[[N]], %[[N]]
func.func @extent_as_data(%x: tensor<?xf32>) -> tensor<i32> {
  %n = mhlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %0 = mhlo.multiply %n, %n : tensor<i32>
  return %0 : tensor<i32>
}

// CHECK-LABEL: @narrow_constants_wrap
// CHECK: mhlo.iota dim = 0 : tensor<144xf32>
func.func @narrow_constants_wrap() -> tensor<?xf32> {
  %half = mhlo.constant dense<200> : tensor<1xui8>
  %shape = mhlo.add %half, %half : tensor<1xui8>
  %0 = mhlo.dynamic_iota %shape, dim = 0 : (tensor<1xui8>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @data_as_extent
// CHECK: %[[COUNT:.*]] = mhlo.convert
// CHECK: %[[ELEMENT:.*]] = tensor.extract %[[COUNT]]
// CHECK: %[[INDEX:.*]] = arith.index_cast %[[ELEMENT]]
// CHECK: mhlo.symbol signed s0 = %[[INDEX]]
// CHECK: mhlo.require s0 >= 0
// CHECK: mhlo.iota dim = 0 : tensor<?xf32, #mhlo.shape<[s0]>>
func.func @data_as_extent(%count: tensor<1xf32>) -> tensor<?xf32> {
  %shape = mhlo.convert %count : (tensor<1xf32>) -> tensor<1xi32>
  %0 = mhlo.dynamic_iota %shape, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @count_must_not_wrap
// CHECK-COUNT-2: tensor.extract
// CHECK-COUNT-2: mhlo.require {{.*}}not negative
// CHECK: mhlo.require {{.*}}too large a tensor
func.func @count_must_not_wrap(%shape: tensor<2xi32>) -> tensor<?x?xf32> {
  %0 = mhlo.dynamic_iota %shape, dim = 0 : (tensor<2xi32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// The iota takes the input's extent, so the check must come before it.
// CHECK-LABEL: @check_precedes_all_uses
// CHECK: tensor.extract
// CHECK: mhlo.require s1 >= 0
// CHECK: mhlo.require s0 - s1 == 0
// CHECK: mhlo.iota dim = 0 : tensor<?xf32, #mhlo.shape<[s0]>>
func.func @check_precedes_all_uses(%x: tensor<?xf32>, %shape: tensor<1xi32>) -> tensor<?xf32> {
  %0 = mhlo.dynamic_iota %shape, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  %1 = mhlo.add %0, %x : tensor<?xf32>
  return %1 : tensor<?xf32>
}

// CHECK-LABEL: @start_cancels
// CHECK: mhlo.require s0 - 5 >= 0
// CHECK: mhlo.dynamic_slice {{.*}}, sizes = [3], strides = [2]
func.func @start_cancels(%x: tensor<?xf32>, %start: tensor<1xi64>) -> tensor<?xf32> {
  %two = mhlo.constant dense<2> : tensor<1xi64>
  %five = mhlo.constant dense<5> : tensor<1xi64>
  %limit = mhlo.add %start, %five : tensor<1xi64>
  %0 = mhlo.real_dynamic_slice %x, %start, %limit, %two
      : (tensor<?xf32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @gather_sizes
// CHECK: mhlo.require -s0 + 8 >= 0, "dimension 0 of input 1 is {0}, but must be at most 8:
// CHECK: "mhlo.gather"{{.*}} -> tensor<?xf32, #mhlo.shape<[s0]>>
func.func @gather_sizes(%table: tensor<8xf32>, %like: tensor<?xf32>, %start: tensor<1xi32>) -> tensor<?xf32> {
  %n = mhlo.get_dimension_size %like, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %sizes = mhlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
  %0 = "mhlo.dynamic_gather"(%table, %start, %sizes)
      <{dimension_numbers = #mhlo.gather<offset_dims = [0], start_index_map = [0]>}>
      : (tensor<8xf32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @scalar_predicate
// CHECK: %[[PRED:.*]] = mhlo.broadcast_in_dim %{{.*}}, dims = []
// CHECK: mhlo.select %[[PRED]]
func.func @scalar_predicate(%p: tensor<i1>, %x: tensor<?xf32>) -> tensor<?xf32> {
  %0 = mhlo.select %p, %x, %x : tensor<i1>, tensor<?xf32>
  return %0 : tensor<?xf32>
}
