// An argsort of integer keys, and one with a comparator of its own.

func.func @main(%x: tensor<?x?xf32>, %y: tensor<?xi64>) -> (tensor<?x5xi32>, tensor<?xi64>) {
  %values, %indices = chlo.top_k(%x, k = 5) : tensor<?x?xf32> -> (tensor<?x5xf32>, tensor<?x5xi32>)
  %sorted = "stablehlo.sort"(%y) ({
  ^bb0(%a: tensor<i64>, %b: tensor<i64>):
    %twice = stablehlo.add %a, %a : tensor<i64>
    %less = stablehlo.compare LT, %twice, %b : (tensor<i64>, tensor<i64>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) : (tensor<?xi64>) -> tensor<?xi64>
  return %indices, %sorted : tensor<?x5xi32>, tensor<?xi64>
}
