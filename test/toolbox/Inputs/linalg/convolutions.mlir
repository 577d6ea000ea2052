!image = tensor<?x?x?x4xf32>
!filter = tensor<2x3x4x6xf32>
!line = tensor<?x4x?xf16>

func.func @main(%x: !image, %w: !filter, %k: tensor<6x2x2xf16>, %y: !line)
    -> (tensor<?x?x?x6xf32>, tensor<6x?x?x?xf32>, tensor<?x?x?x6xf32>, tensor<?x6x?xf16>,
        tensor<?x6x?xf32>) {
  %plain = mhlo.convolution(%x, %w)
      dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {stride = [1, 2]}
      {batch_group_count = 1, feature_group_count = 1}
      : (!image, !filter) -> tensor<?x?x?x6xf32>
  %every = mhlo.convolution(%x, %w)
      dim_numbers = [b, 1, 0, f]x[0, 1, i, o]->[f, 1, b, 0],
      window = {stride = [2, 1], pad = [[2, -1], [-1, 3]], lhs_dilate = [1, 2],
                rhs_dilate = [3, 1], reverse = [false, true]}
      {batch_group_count = 1, feature_group_count = 1}
      : (!image, !filter) -> tensor<6x?x?x?xf32>
  %batches = mhlo.convolution(%x, %w)
      dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {pad = [[1, 0], [0, 0]]}
      {batch_group_count = 2, feature_group_count = 1}
      : (!image, !filter) -> tensor<?x?x?x6xf32>
  %groups = mhlo.convolution(%y, %k)
      dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {reverse = [true]}
      {batch_group_count = 1, feature_group_count = 2}
      : (!line, tensor<6x2x2xf16>) -> tensor<?x6x?xf16>

  %padding = mhlo.constant dense<[[3, -1]]> : tensor<1x2xi32>
  %dynamic = "mhlo.dynamic_conv"(%y, %k, %padding) <{
    dimension_numbers = #mhlo.conv<[b, f, 0]x[o, i, 0]->[b, f, 0]>,
    batch_group_count = 1, feature_group_count = 2
  }> : (!line, tensor<6x2x2xf16>, tensor<1x2xi32>) -> tensor<?x6x?xf32>
  return %plain, %every, %batches, %groups, %dynamic
      : tensor<?x?x?x6xf32>, tensor<6x?x?x?xf32>, tensor<?x?x?x6xf32>, tensor<?x6x?xf16>,
        tensor<?x6x?xf32>
}
