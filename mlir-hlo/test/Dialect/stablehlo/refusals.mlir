// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

func.func @pretty() {
  // expected-error @+1 {{the op 'stablehlo.replica_id' is not supported: a program runs in one process}}
  %0 = stablehlo.replica_id : tensor<ui32>
  return
}

// -----

func.func @generic(%x: tensor<4xf32>) {
  // expected-error @+1 {{the op 'stablehlo.all_reduce' is not supported: a program runs in one process}}
  %0 = "stablehlo.all_reduce"(%x) <{replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @mhlo_pretty() {
  // expected-error @+1 {{the op 'mhlo.partition_id' is not supported: a program runs in one process}}
  %0 = mhlo.partition_id : tensor<ui32>
  return
}

// -----

func.func @mhlo_generic(%x: tensor<4xf32>, %token: !mhlo.token) {
  // expected-error @+1 {{the op 'mhlo.send' is not supported: a program runs in one process}}
  %0 = "mhlo.send"(%x, %token) <{channel_handle = #mhlo.channel_handle<handle = 1, type = 2>}>
      : (tensor<4xf32>, !mhlo.token) -> !mhlo.token
  return
}

// -----

func.func @quantize(%x: tensor<4xf32>) {
  // expected-error @+1 {{the op 'stablehlo.uniform_quantize' is not supported: there are no quantized types}}
  %0 = stablehlo.uniform_quantize %x : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @quantized_type(%x: tensor<4x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{but got 'tensor<4x!quant.uniform<i8:f32, 5.000000e-01>>'}}
  %0 = stablehlo.add %x, %x : tensor<4x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @unknown_chlo(%x: tensor<4xf32>) {
  // expected-error @+1 {{the op 'chlo.gamma' is not supported}}
  %0 = "chlo.gamma"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return
}
