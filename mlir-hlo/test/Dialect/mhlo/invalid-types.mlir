// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

func.func @abs_shape(%a: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{(C1), but got 2 and 3}}
  %0 = "mhlo.abs"(%a)
      : (tensor<2xcomplex<f32>>) -> tensor<3xf32>
  return
}

// -----

func.func @abs_type(%a: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{the real type of its operand (C2)}}
  %0 = "mhlo.abs"(%a)
      : (tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>>
  return
}

// -----

func.func @real_shape(%a: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{(C1), but got 2 and 3}}
  %0 = "mhlo.real"(%a)
      : (tensor<2xcomplex<f32>>) -> tensor<3xf32>
  return
}

// -----

func.func @real_type(%a: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{the real type of its operand (C2)}}
  %0 = "mhlo.real"(%a)
      : (tensor<2xcomplex<f32>>) -> tensor<2xf64>
  return
}

// -----

func.func @imag_shape(%a: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{(C1), but got 2 and 3}}
  %0 = "mhlo.imag"(%a)
      : (tensor<2xcomplex<f32>>) -> tensor<3xf32>
  return
}

// -----

func.func @imag_type(%a: tensor<2xf32>) {
  // expected-error @+1 {{the real type of its operand (C2)}}
  %0 = "mhlo.imag"(%a)
      : (tensor<2xf32>) -> tensor<2xf64>
  return
}

// -----

func.func @complex_operands(%a: tensor<2xf32>, %b: tensor<2xf64>) {
  // expected-error @+1 {{operands of one element type (C1)}}
  %0 = "mhlo.complex"(%a, %b)
      : (tensor<2xf32>, tensor<2xf64>) -> tensor<2xcomplex<f32>>
  return
}

// -----

func.func @complex_shape(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{(C1), but got 2 and 3}}
  %0 = "mhlo.complex"(%a, %b)
      : (tensor<2xf32>, tensor<3xf32>) -> tensor<2xcomplex<f32>>
  return
}

// -----

func.func @complex_result(%a: tensor<2xf64>, %b: tensor<2xf64>) {
  // expected-error @+1 {{the type of its operands (C3)}}
  %0 = "mhlo.complex"(%a, %b)
      : (tensor<2xf64>, tensor<2xf64>) -> tensor<2xcomplex<f32>>
  return
}

// -----

func.func @complex_remainder(%a: tensor<2xcomplex<f32>>, %b: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{but got 'tensor<2xcomplex<f32>>'}}
  %0 = "mhlo.remainder"(%a, %b)
      : (tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>>
  return
}

// -----

func.func @complex_order(%a: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{suits the element type (C3)}}
  %0 = mhlo.compare LT, %a, %a, TOTALORDER
      : (tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>) -> tensor<2xi1>
  return
}

// -----

func.func @bitcast_scalar(%a: tensor<f32>) {
  // expected-error @+1 {{a last dimension that fills an element of its result (C1)}}
  %0 = "mhlo.bitcast_convert"(%a)
      : (tensor<f32>) -> tensor<f64>
  return
}

// -----

func.func @bitcast_last(%a: tensor<3xf32>) {
  // expected-error @+1 {{(C1), but got 3 and 2}}
  %0 = "mhlo.bitcast_convert"(%a)
      : (tensor<3xf32>) -> tensor<f64>
  return
}

// -----

func.func @bitcast_complex(%a: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{two complex types, or none (C2)}}
  %0 = "mhlo.bitcast_convert"(%a)
      : (tensor<2xcomplex<f32>>) -> tensor<2xf64>
  return
}

// -----

func.func @precision_shape(%a: tensor<2xf32>) {
  // expected-error @+1 {{(C1), but got 2 and 3}}
  %0 = "mhlo.reduce_precision"(%a) <{exponent_bits = 5 : i32, mantissa_bits = 2 : i32}>
      : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @precision_exponent(%a: tensor<2xf32>) {
  // expected-error @+1 {{at least one exponent bit (C2)}}
  %0 = "mhlo.reduce_precision"(%a) <{exponent_bits = 0 : i32, mantissa_bits = 2 : i32}>
      : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @precision_mantissa(%a: tensor<2xf32>) {
  // expected-error @+1 {{not negative (C3)}}
  %0 = "mhlo.reduce_precision"(%a) <{exponent_bits = 5 : i32, mantissa_bits = -1 : i32}>
      : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @precision_syntax(%a: tensor<2xf32>) {
  // expected-error @+1 {{expected a format such as 'e5m10'}}
  %0 = mhlo.reduce_precision %a, format = e5 : tensor<2xf32>
  return
}

// -----

func.func @other_float(%a: tensor<2xf8E4M3FNUZ>) {
  // expected-error @+1 {{but got 'tensor<2xf8E4M3FNUZ>'}}
  %0 = "mhlo.convert"(%a)
      : (tensor<2xf8E4M3FNUZ>) -> tensor<2xf32>
  return
}

// -----

func.func @accuracy_negative(%a: tensor<f32>) {
  // expected-error @+2 {{not negative}}
  %0 = mhlo.exponential %a {result_accuracy =
      #mhlo.result_accuracy<atol = -1.0, mode = #mhlo.result_accuracy_mode<TOLERANCE>>} : tensor<f32>
  return
}

// -----

func.func @accuracy_highest(%a: tensor<f32>) {
  // expected-error @+2 {{if, and only if}}
  %0 = mhlo.exponential %a {result_accuracy =
      #mhlo.result_accuracy<ulps = 4, mode = #mhlo.result_accuracy_mode<HIGHEST>>} : tensor<f32>
  return
}

// -----

func.func @accuracy_no_tolerance(%a: tensor<f32>) {
  // expected-error @+2 {{if, and only if}}
  %0 = mhlo.exponential %a {result_accuracy =
      #mhlo.result_accuracy<mode = #mhlo.result_accuracy_mode<TOLERANCE>>} : tensor<f32>
  return
}
