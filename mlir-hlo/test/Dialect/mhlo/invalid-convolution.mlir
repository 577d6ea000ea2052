// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

func.func @ranks(%x: tensor<1x8x4xf32>, %w: tensor<4x6xf32>) {
  // expected-error @+1 {{(C1)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @stride_count(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C2)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [1, 1]}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @stride(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C3)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [0]}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @padding(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C4)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[0, 0], [0, 0]]}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @padding_operand(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>, %p: tensor<2x1xi32>) {
  // expected-error @+1 {{(C4)}}
  %0 = "mhlo.dynamic_conv"(%x, %w, %p) <{feature_group_count = 1, batch_group_count = 1,
    dimension_numbers = #mhlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>
  }> : (tensor<1x8x4xf32>, tensor<3x4x6xf32>, tensor<2x1xi32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @input_dilation_count(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C5)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {lhs_dilate = []}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @input_dilation(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C6)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {lhs_dilate = [-1]}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @kernel_dilation_count(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C7)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {rhs_dilate = []}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @kernel_dilation(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C8)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {rhs_dilate = [0]}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @reversal(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C9)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {reverse = [true, 0]}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @batch_remainder(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C10)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {}
      {feature_group_count = 1, batch_group_count = 2}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @feature_remainder(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{needs as many input features as its 3 equal groups hold (C11), but got 4 and 3}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {}
      {feature_group_count = 3, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @input_spatial_count(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C12)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, f]x[0, i, o]->[b, 0, f], window = {}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @input_dimensions(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C13)}}
  %0 = "mhlo.convolution"(%x, %w) <{feature_group_count = 1, batch_group_count = 1,
    dimension_numbers = #mhlo.conv<raw input_batch_dimension = 0, input_feature_dimension = 2, input_spatial_dimensions = [0],
      kernel_input_feature_dimension = 1, kernel_output_feature_dimension = 2,
      kernel_spatial_dimensions = [0],
      output_batch_dimension = 0, output_feature_dimension = 2, output_spatial_dimensions = [1]>
  }> : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @features(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C14), but got 4 and 2}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {}
      {feature_group_count = 2, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @outputs_of_batch_groups(%x: tensor<4x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C15)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {}
      {feature_group_count = 1, batch_group_count = 4}
      : (tensor<4x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @outputs_of_feature_groups(%x: tensor<1x8x4xf32>, %w: tensor<3x1x6xf32>) {
  // expected-error @+1 {{(C16)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {}
      {feature_group_count = 4, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x1x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @kernel_spatial_count(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C17)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[i, o]->[b, 0, f], window = {}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @kernel_dimensions(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C18)}}
  %0 = "mhlo.convolution"(%x, %w) <{feature_group_count = 1, batch_group_count = 1,
    dimension_numbers = #mhlo.conv<raw input_batch_dimension = 0, input_feature_dimension = 2, input_spatial_dimensions = [1],
      kernel_input_feature_dimension = 1, kernel_output_feature_dimension = 2,
      kernel_spatial_dimensions = [3],
      output_batch_dimension = 0, output_feature_dimension = 2, output_spatial_dimensions = [1]>
  }> : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @result_spatial_count(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C19)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, 1, f], window = {}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @result_dimensions(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C20)}}
  %0 = "mhlo.convolution"(%x, %w) <{feature_group_count = 1, batch_group_count = 1,
    dimension_numbers = #mhlo.conv<raw input_batch_dimension = 0, input_feature_dimension = 2, input_spatial_dimensions = [1],
      kernel_input_feature_dimension = 1, kernel_output_feature_dimension = 2,
      kernel_spatial_dimensions = [0],
      output_batch_dimension = 0, output_feature_dimension = 2, output_spatial_dimensions = [-1]>
  }> : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @feature_groups(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C21)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {}
      {feature_group_count = 0, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @batch_groups(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C22)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {}
      {feature_group_count = 1, batch_group_count = -1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @both_groups(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C23)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {}
      {feature_group_count = 2, batch_group_count = 2}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @precision(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C24)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {}
      {feature_group_count = 1, batch_group_count = 1, precision_config = [#mhlo<precision HIGH>]}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @result_shape(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C25), but got 3 and 6}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2]}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @result_rank(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{(C26)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<6x6xf32>
  return
}

// -----

func.func @element_types(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf16>) {
  // expected-error @+1 {{(C27)}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf16>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @repeated_letter(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{expected each of 'b', 'f' and the numbers from 0 up once}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, b, f]x[0, i, o]->[b, 0, f], window = {}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @skipped_number(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{expected each of 'i', 'o' and the numbers from 0 up once}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[1, i, o]->[b, 0, f], window = {}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @unknown_field(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{expected a field such as}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = raw batch = 0, window = {}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @unknown_key(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{expected 'stride', 'pad'}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {step = [1]}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @repeated_key(%x: tensor<1x8x4xf32>, %w: tensor<3x4x6xf32>) {
  // expected-error @+1 {{'stride' is given twice}}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [1], stride = [1]}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x8x4xf32>, tensor<3x4x6xf32>) -> tensor<1x6x6xf32>
  return
}
