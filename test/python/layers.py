"""Neural network layers in StableHLO, written as JAX exports them with symbolic shapes."""

ROWS = "tensor<?x?xf32>"

# JAX builds each shape operand from scalars, and broadcasts through an extent of 1.
HELPERS = """
func.func private @pair(%a: tensor<i32>, %b: tensor<i32>) -> tensor<2xi32> {
  %0 = stablehlo.reshape %a : (tensor<i32>) -> tensor<1xi32>
  %1 = stablehlo.reshape %b : (tensor<i32>) -> tensor<1xi32>
  %2 = stablehlo.concatenate %0, %1, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  return %2 : tensor<2xi32>
}

func.func private @shape(%x: tensor<?x?xf32>) -> tensor<2xi32> {
  %0 = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x?xf32>) -> tensor<i32>
  %1 = stablehlo.get_dimension_size %x, dim = 1 : (tensor<?x?xf32>) -> tensor<i32>
  %2 = call @pair(%0, %1) : (tensor<i32>, tensor<i32>) -> tensor<2xi32>
  return %2 : tensor<2xi32>
}

func.func private @fill(%value: tensor<f32>, %like: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %0 = call @shape(%like) : (tensor<?x?xf32>) -> tensor<2xi32>
  %1 = stablehlo.dynamic_broadcast_in_dim %value, %0, dims = []
      : (tensor<f32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %1 : tensor<?x?xf32>
}

func.func private @fill_rows(%values: tensor<?xf32>, %like: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0 = stablehlo.get_dimension_size %like, dim = 0 : (tensor<?x?xf32>) -> tensor<i32>
  %1 = call @pair(%0, %one) : (tensor<i32>, tensor<i32>) -> tensor<2xi32>
  %2 = stablehlo.dynamic_broadcast_in_dim %values, %1, dims = [0]
      : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x1xf32>
  %3 = call @shape(%like) : (tensor<?x?xf32>) -> tensor<2xi32>
  %4 = stablehlo.dynamic_broadcast_in_dim %2, %3, dims = [0, 1]
      : (tensor<?x1xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %4 : tensor<?x?xf32>
}

func.func private @row_sums(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [1]
      : (tensor<?x?xf32>, tensor<f32>) -> tensor<?xf32>
  %1 = call @fill_rows(%0, %x) : (tensor<?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  return %1 : tensor<?x?xf32>
}

func.func private @row_means(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %0 = call @row_sums(%x) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %1 = stablehlo.get_dimension_size %x, dim = 1 : (tensor<?x?xf32>) -> tensor<i32>
  %2 = stablehlo.convert %1 : (tensor<i32>) -> tensor<f32>
  %3 = call @fill(%2, %x) : (tensor<f32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %4 = stablehlo.divide %0, %3 : tensor<?x?xf32>
  return %4 : tensor<?x?xf32>
}

func.func private @softmax(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %lowest = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %0 = stablehlo.reduce(%x init: %lowest) applies stablehlo.maximum across dimensions = [1]
      : (tensor<?x?xf32>, tensor<f32>) -> tensor<?xf32>
  %1 = call @fill_rows(%0, %x) : (tensor<?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %2 = stablehlo.subtract %x, %1 : tensor<?x?xf32>
  %3 = stablehlo.exponential %2 : tensor<?x?xf32>
  %4 = call @row_sums(%3) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %5 = stablehlo.divide %3, %4 : tensor<?x?xf32>
  return %5 : tensor<?x?xf32>
}

func.func private @masked_softmax(%x: tensor<?x?xf32>, %mask: tensor<?xi1>) -> tensor<?x?xf32> {
  %low = stablehlo.constant dense<-1.0e9> : tensor<f32>
  %0 = call @shape(%x) : (tensor<?x?xf32>) -> tensor<2xi32>
  %1 = stablehlo.dynamic_broadcast_in_dim %mask, %0, dims = [1]
      : (tensor<?xi1>, tensor<2xi32>) -> tensor<?x?xi1>
  %2 = call @fill(%low, %x) : (tensor<f32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %3 = stablehlo.select %1, %x, %2 : tensor<?x?xi1>, tensor<?x?xf32>
  %4 = call @softmax(%3) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  return %4 : tensor<?x?xf32>
}

func.func private @layer_norm(%x: tensor<?x?xf32>, %gain: tensor<?xf32>) -> tensor<?x?xf32> {
  %epsilon = stablehlo.constant dense<1.0e-5> : tensor<f32>
  %0 = call @row_means(%x) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %1 = stablehlo.subtract %x, %0 : tensor<?x?xf32>
  %2 = stablehlo.multiply %1, %1 : tensor<?x?xf32>
  %3 = call @row_means(%2) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %4 = call @fill(%epsilon, %x) : (tensor<f32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %5 = stablehlo.add %3, %4 : tensor<?x?xf32>
  %6 = stablehlo.rsqrt %5 : tensor<?x?xf32>
  %7 = stablehlo.multiply %1, %6 : tensor<?x?xf32>
  %8 = call @shape(%x) : (tensor<?x?xf32>) -> tensor<2xi32>
  %9 = stablehlo.dynamic_broadcast_in_dim %gain, %8, dims = [1]
      : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %10 = stablehlo.multiply %7, %9 : tensor<?x?xf32>
  return %10 : tensor<?x?xf32>
}

func.func private @dense(%x: tensor<?x?xf32>, %w: tensor<24x24xf32>) -> tensor<?x?xf32> {
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
      : (tensor<?x?xf32>, tensor<24x24xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

func.func private @encode(
    %q: tensor<24x24xf32>, %k: tensor<24x24xf32>, %v: tensor<24x24xf32>, %w: tensor<24x24xf32>,
    %gain: tensor<24xf32>, %x: tensor<?x?xf32>, %mask: tensor<?xi1>) -> tensor<?x?xf32> {
  %0 = call @dense(%x, %q) : (tensor<?x?xf32>, tensor<24x24xf32>) -> tensor<?x?xf32>
  %1 = call @dense(%x, %k) : (tensor<?x?xf32>, tensor<24x24xf32>) -> tensor<?x?xf32>
  %2 = call @dense(%x, %v) : (tensor<?x?xf32>, tensor<24x24xf32>) -> tensor<?x?xf32>
  %3 = stablehlo.dot_general %0, %1, contracting_dims = [1] x [1]
      : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %4 = call @masked_softmax(%3, %mask) : (tensor<?x?xf32>, tensor<?xi1>) -> tensor<?x?xf32>
  %5 = stablehlo.dot_general %4, %2, contracting_dims = [1] x [0]
      : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %6 = call @dense(%5, %w) : (tensor<?x?xf32>, tensor<24x24xf32>) -> tensor<?x?xf32>
  %7 = stablehlo.tanh %6 : tensor<?x?xf32>
  %8 = stablehlo.add %x, %7 : tensor<?x?xf32>
  %9 = stablehlo.convert %gain : (tensor<24xf32>) -> tensor<?xf32>
  %10 = call @layer_norm(%8, %9) : (tensor<?x?xf32>, tensor<?xf32>) -> tensor<?x?xf32>
  return %10 : tensor<?x?xf32>
}
"""

WIDTH = 24
WEIGHT_TYPES = ["tensor<24x24xf32>"] * 4 + ["tensor<24xf32>"]


def calling(name, *types):
    """Gives a program that is one of the helpers, on a matrix and then arguments of `types`."""
    types = [ROWS, *types]
    return f"""{HELPERS}
func.func @main({", ".join(f"%a{i}: {each}" for i, each in enumerate(types))}) -> {ROWS} {{
  %y = call @{name}({", ".join(f"%a{i}" for i in range(len(types)))})
      : ({", ".join(types)}) -> {ROWS}
  return %y : {ROWS}
}}"""


def encoder(depth):
    """Gives a program that takes the weights of each layer, the tokens and their mask."""
    signature = f"({', '.join(WEIGHT_TYPES)}, {ROWS}, tensor<?xi1>) -> {ROWS}"
    arguments, calls = [], []
    for layer in range(depth):
        names = [f"%w{layer}_{i}" for i in range(len(WEIGHT_TYPES))]
        arguments += [f"{name}: {each}" for name, each in zip(names, WEIGHT_TYPES, strict=True)]
        operands = ", ".join([*names, f"%x{layer}", "%mask"])
        calls.append(f"%x{layer + 1} = call @encode({operands}) : {signature}")
    body = "\n  ".join(calls)
    return f"""{HELPERS}
func.func @main({", ".join(arguments)}, %x0: {ROWS}, %mask: tensor<?xi1>) -> {ROWS} {{
  {body}
  return %x{depth} : {ROWS}
}}"""
