// softmax(q k^T) v, with every extent left open.
func.func @main(%q: tensor<?x?xf32>, %k: tensor<?x?xf32>, %v: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %scores = stablehlo.dot_general %q, %k, contracting_dims = [1] x [1]
      : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %weights = func.call @softmax(%scores) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %result = stablehlo.dot_general %weights, %v, contracting_dims = [1] x [0]
      : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  return %result : tensor<?x?xf32>
}

func.func private @softmax(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %minus_infinity = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %max = stablehlo.reduce(%x init: %minus_infinity) applies stablehlo.maximum across dimensions = [1]
      : (tensor<?x?xf32>, tensor<f32>) -> tensor<?xf32>
  %maxima = func.call @fill_rows(%max, %x) : (tensor<?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %shifted = stablehlo.subtract %x, %maxima : tensor<?x?xf32>
  %exp = stablehlo.exponential %shifted : tensor<?x?xf32>

  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %sum = stablehlo.reduce(%exp init: %zero) applies stablehlo.add across dimensions = [1]
      : (tensor<?x?xf32>, tensor<f32>) -> tensor<?xf32>
  %sums = func.call @fill_rows(%sum, %x) : (tensor<?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %result = stablehlo.divide %exp, %sums : tensor<?x?xf32>
  return %result : tensor<?x?xf32>
}

// A matrix shaped as %like, whose row i is filled with %values[i].
func.func private @fill_rows(%values: tensor<?xf32>, %like: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %rows = stablehlo.get_dimension_size %like, dim = 0 : (tensor<?x?xf32>) -> tensor<i32>
  %columns = stablehlo.get_dimension_size %like, dim = 1 : (tensor<?x?xf32>) -> tensor<i32>
  %first = stablehlo.reshape %rows : (tensor<i32>) -> tensor<1xi32>
  %second = stablehlo.reshape %columns : (tensor<i32>) -> tensor<1xi32>
  %shape = stablehlo.concatenate %first, %second, dim = 0
      : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %result = stablehlo.dynamic_broadcast_in_dim %values, %shape, dims = [0]
      : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %result : tensor<?x?xf32>
}
