// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

func.func @config() {
  // expected-error @+1 {{a dictionary for api_version 4}}
  "mhlo.custom_call"() {call_target_name = "f", api_version = 4 : i32, backend_config = "text"}
      : () -> ()
  return
}

// -----

func.func @operand_layout(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{operand_layouts with a permutation}}
  "mhlo.custom_call"(%a) {call_target_name = "f", operand_layouts = [dense<[0, 2]> :
      tensor<2xindex>]} : (tensor<2x3xf32>) -> ()
  return
}

// -----

func.func @result_layout() {
  // expected-error @+1 {{result_layouts with a permutation}}
  %0 = "mhlo.custom_call"() {call_target_name = "f", result_layouts = []} : () -> tensor<2xf32>
  return
}

// -----

func.func @alias_range(%a: tensor<2xf32>) {
  // expected-error @+1 {{aliases between its results and operands}}
  %0 = "mhlo.custom_call"(%a) {call_target_name = "f", output_operand_aliases =
      [#mhlo.output_operand_alias<operand_index = 1>]} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @alias_type(%a: tensor<2xf32>) {
  // expected-error @+1 {{an alias to keep its type}}
  %0 = "mhlo.custom_call"(%a) {call_target_name = "f", output_operand_aliases =
      [#mhlo.output_operand_alias<operand_index = 0>]} : (tensor<2xf32>) -> tensor<3xf32>
  return
}
