// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{are not those of the tensor type}}
func.func private @extents(tensor<?xf32, #mhlo.shape<[2]>>)

// -----

// expected-error @+1 {{the order must name each dimension once}}
func.func private @order(tensor<2x2xf32, #mhlo.shape<[2, 2], order = [1, 1]>>)

// -----

// expected-error @+1 {{a positive size}}
func.func private @blocks(tensor<2xf32, #mhlo.shape<[2], blocks = [0: 0]>>)

// -----

func.func @sizes_count() {
  // expected-error @+1 {{but got 1 and 2}}
  %0 = mhlo.sizes [s0] : tensor<2xi32>
  return
}

// -----

func.func @shape_cast(%a: tensor<2xf32>) {
  // expected-error @+1 {{cannot cast}}
  %0 = mhlo.shape_cast %a : tensor<2xf32> to tensor<3xf32>
  return
}

// -----

func.func @relation() {
  // expected-error @+1 {{expected '== 0' or '>= 0'}}
  mhlo.require s0 >= 1, "" []
  return
}

// -----

func.func @fusion_arguments(%a: tensor<2xf32>) {
  // expected-error @+1 {{a body whose arguments match its inputs}}
  %0 = mhlo.fusion loop ins(%a : tensor<2xf32>) symbols() -> (tensor<f32>) {
    mhlo.return
  }
  return
}

// -----

func.func @fusion_results() {
  // expected-error @+1 {{a body that returns its results}}
  %0 = mhlo.fusion loop ins() symbols() -> (tensor<f32>) {
    mhlo.return
  }
  return
}

// -----

func.func @composite_name() {
  // expected-error @+1 {{(C1)}}
  mhlo.composite "op." {decomposition = @composite_name} : () -> ()
  return
}

// -----

func.func @composite_target() {
  // expected-error @+1 {{(C2)}}
  mhlo.composite "my.op" {decomposition = @missing} : () -> ()
  return
}

// -----

func.func @composite_type() {
  // expected-error @+1 {{(C4)}}
  %0 = mhlo.composite "my.op" {decomposition = @composite_type} : () -> tensor<f32>
  return
}

// -----

func.func @composite_operands(%a: tensor<f32>) {
  // expected-error @+1 {{(C3)}}
  "mhlo.composite"() {name = "my.op", decomposition = @composite_operands} : () -> ()
  return
}
