// RUN: mlir-hlo-opt %s --mhlo-import-lapack-calls --mhlo-normalize --cse --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @column_major
// CHECK-NEXT: %[[A:.*]] = mhlo.transpose %arg0, dims = [1, 0]
// CHECK:      mhlo.slice %arg1 [0:1]
// CHECK:      %[[R:.*]]:2 = mhlo.library_call <"lapack", "geqrf", {}>(%[[A]]) extents(
// CHECK-SAME:   : (tensor<3x?xf32>) -> (tensor<3x?xf32>, tensor<?xf32>)
// CHECK-NEXT: %[[BACK:.*]] = mhlo.transpose %[[R]]#0, dims = [1, 0]
// CHECK-NEXT: return %[[BACK]], %[[R]]#1
func.func @column_major(%a: tensor<?x3xf32>, %mn: tensor<2xi32>, %k: tensor<1xi32>)
    -> (tensor<?x3xf32>, tensor<?xf32>) {
  %0:2 = stablehlo.custom_call @lapack_sgeqrf_ffi(%a, %mn, %k) {
    indices_of_shape_operands = dense<[1, 2]> : tensor<2xi64>,
    operand_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>, dense<0> : tensor<1xindex>],
    result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>]
  } : (tensor<?x3xf32>, tensor<2xi32>, tensor<1xi32>) -> (tensor<?x3xf32>, tensor<?xf32>)
  return %0#0, %0#1 : tensor<?x3xf32>, tensor<?xf32>
}

// -----

// The other triangle takes the place of the transposes.
// CHECK-LABEL: @for_a_gpu
// CHECK-NEXT: mhlo.library_call <"lapack", "potrf", {uplo = 85 : i64}>(%arg0)
func.func @for_a_gpu(%a: tensor<3x3xf32>) -> tensor<i32> {
  %0:2 = stablehlo.custom_call @cusolver_potrf_ffi(%a) {
    mhlo.backend_config = {lower = true}, operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
    result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]
  } : (tensor<3x3xf32>) -> (tensor<3x3xf32>, tensor<i32>)
  return %0#1 : tensor<i32>
}

// -----

func.func @no_such_routine(%a: tensor<3x3xf32>) {
  // expected-error @+1 {{the custom call 'lapack_sungqr_ffi' is not supported}}
  %0 = stablehlo.custom_call @lapack_sungqr_ffi(%a) : (tensor<3x3xf32>) -> tensor<3x3xf32>
  return
}

// -----

func.func @no_layouts(%a: tensor<3x3xf32>) {
  // expected-error @+1 {{'lapack_sorgqr_ffi' needs operand_layouts for all its tensors}}
  %0 = stablehlo.custom_call @lapack_sorgqr_ffi(%a) : (tensor<3x3xf32>) -> tensor<3x3xf32>
  return
}

// -----

func.func @no_shapes(%a: tensor<?x3xf32>) {
  // expected-error @+1 {{'lapack_sorgqr_ffi' needs the shape of each result as its last operands}}
  %0 = stablehlo.custom_call @lapack_sorgqr_ffi(%a) : (tensor<?x3xf32>) -> tensor<?x3xf32>
  return
}
