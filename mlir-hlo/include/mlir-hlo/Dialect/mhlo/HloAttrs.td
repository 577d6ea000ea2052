// Enumerations, dimension numbers and symbolic expressions.

#ifndef MLIR_HLO_DIALECT_MHLO_HLOATTRS_TD
#define MLIR_HLO_DIALECT_MHLO_HLOATTRS_TD

include "mlir-hlo/Dialect/mhlo/HloDialect.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/TensorEncoding.td"

//===----------------------------------------------------------------------===//
// Enumerations
//===----------------------------------------------------------------------===//

class Hlo_Enum<string name, string summary, list<I32EnumCase> cases>
    : I32Enum<name, summary, cases> {
  let cppNamespace = "::mlir::mhlo";
}

def Hlo_ComparisonDirection : Hlo_Enum<"ComparisonDirection", "a relation", [
  I32EnumCase<"EQ", 0>, I32EnumCase<"NE", 1>, I32EnumCase<"GE", 2>,
  I32EnumCase<"GT", 3>, I32EnumCase<"LE", 4>, I32EnumCase<"LT", 5>]>;
def Hlo_ComparisonDirectionAttr
    : EnumAttr<Mhlo_Dialect, Hlo_ComparisonDirection, "comparison_direction">;

def Hlo_ComparisonType : Hlo_Enum<"ComparisonType", "an order of values", [
  I32EnumCase<"NOTYPE", 0>, I32EnumCase<"FLOAT", 1>,
  I32EnumCase<"TOTALORDER", 2>, I32EnumCase<"SIGNED", 3>,
  I32EnumCase<"UNSIGNED", 4>]>;
def Hlo_ComparisonTypeAttr
    : EnumAttr<Mhlo_Dialect, Hlo_ComparisonType, "comparison_type">;

def Hlo_FftType : Hlo_Enum<"FftType", "a kind of Fourier transform", [
  I32EnumCase<"FFT", 0>, I32EnumCase<"IFFT", 1>, I32EnumCase<"RFFT", 2>,
  I32EnumCase<"IRFFT", 3>]>;
def Hlo_FftTypeAttr : EnumAttr<Mhlo_Dialect, Hlo_FftType, "fft_type">;

def Hlo_TransposeKind : Hlo_Enum<"TransposeKind", "a way to read a matrix", [
  I32EnumCase<"NO_TRANSPOSE", 1>, I32EnumCase<"TRANSPOSE", 2>,
  I32EnumCase<"ADJOINT", 3>]>;
def Hlo_TransposeKindAttr
    : EnumAttr<Mhlo_Dialect, Hlo_TransposeKind, "transpose">;

def Hlo_Precision : Hlo_Enum<"Precision", "the precision of an operand", [
  I32EnumCase<"DEFAULT", 0>, I32EnumCase<"HIGH", 1>,
  I32EnumCase<"HIGHEST", 2>]>;
def Hlo_PrecisionAttr : EnumAttr<Mhlo_Dialect, Hlo_Precision, "precision">;
def Hlo_PrecisionConfigAttr
    : TypedArrayAttrBase<Hlo_PrecisionAttr, "a precision for each operand">;

// StableHLO writes `#stablehlo<name CASE>`, and MHLO `#mhlo.name<CASE>`.
class Hlo_BracketedEnumAttr<EnumInfo info, string keyword>
    : EnumAttr<Mhlo_Dialect, info, keyword> {
  let assemblyFormat = "custom<BracketedEnum>($value)";
}

def Hlo_RngAlgorithm : Hlo_Enum<"RngAlgorithm", "a generator of bits", [
  I32EnumCase<"DEFAULT", 0>, I32EnumCase<"THREE_FRY", 1>,
  I32EnumCase<"PHILOX", 2>]>;
def Hlo_RngAlgorithmAttr
    : Hlo_BracketedEnumAttr<Hlo_RngAlgorithm, "rng_algorithm">;

def Hlo_RngDistribution : Hlo_Enum<"RngDistribution", "a distribution", [
  I32EnumCase<"UNIFORM", 1>, I32EnumCase<"NORMAL", 2>]>;
def Hlo_RngDistributionAttr
    : Hlo_BracketedEnumAttr<Hlo_RngDistribution, "rng_distribution">;

def Hlo_ResultAccuracyMode : Hlo_Enum<"ResultAccuracyMode", "an accuracy", [
  I32EnumCase<"DEFAULT", 0>, I32EnumCase<"HIGHEST", 1>,
  I32EnumCase<"TOLERANCE", 2>]>;
def Hlo_ResultAccuracyModeAttr
    : EnumAttr<Mhlo_Dialect, Hlo_ResultAccuracyMode, "result_accuracy_mode"> {
  let assemblyFormat = "`<` $value `>`";
}

def Hlo_FusionKind : Hlo_Enum<"FusionKind", "the schedule of a fusion", [
  I32EnumCase<"Loop", 0, "loop">, I32EnumCase<"Row", 1, "row">,
  I32EnumCase<"Column", 2, "column">,
  I32EnumCase<"Contraction", 3, "contraction">,
  I32EnumCase<"Attention", 4, "attention">,
  I32EnumCase<"Scatter", 5, "scatter">,
  I32EnumCase<"Sort", 6, "sort">, I32EnumCase<"Scan", 7, "scan">]>;
def Hlo_FusionKindAttr : EnumAttr<Mhlo_Dialect, Hlo_FusionKind, "fusion_kind">;

//===----------------------------------------------------------------------===//
// Dimension numbers
//===----------------------------------------------------------------------===//

class Hlo_StructAttr<string name, string keyword> : AttrDef<Mhlo_Dialect, name> {
  let mnemonic = keyword;
  let assemblyFormat = "`<` struct(params) `>`";
}

def Hlo_Dims : OptionalArrayRefParameter<"int64_t"> {
  let parser = "parseDims($_parser)";
  let printer = "printDims($_printer, $_self)";
}
def Hlo_Dim : DefaultValuedParameter<"int64_t", "0">;

def Hlo_DotDimensionNumbersAttr : Hlo_StructAttr<"DotDimensionNumbers", "dot"> {
  let summary = "The dimensions that a contraction pairs up";
  let description = [{
    The result has the batching dimensions, then the free ones of the left
    operand, then those of the right. An empty list may be left out.

    ```mlir
    #mhlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>
    ```
  }];
  let parameters = (ins
    Hlo_Dims:$lhs_batching_dimensions, Hlo_Dims:$rhs_batching_dimensions,
    Hlo_Dims:$lhs_contracting_dimensions, Hlo_Dims:$rhs_contracting_dimensions);
}

def Hlo_DotAlgorithmAttr : Hlo_StructAttr<"DotAlgorithm", "dot_algorithm"> {
  let summary = "The least precision that a contraction may compute with";
  let description = [{
    The fields are those of `algorithm` in StableHLO's `dot_general`.

    ```mlir
    #mhlo.dot_algorithm<lhs_precision_type = f32, rhs_precision_type = f32,
        accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1,
        num_primitive_operations = 1, allow_imprecise_accumulation = false>
    ```
  }];
  let parameters = (ins
    "Type":$lhs_precision_type, "Type":$rhs_precision_type,
    "Type":$accumulation_type, "int64_t":$lhs_component_count,
    "int64_t":$rhs_component_count, "int64_t":$num_primitive_operations,
    "bool":$allow_imprecise_accumulation);
}

def Hlo_RaggedDotDimensionNumbersAttr
    : Hlo_StructAttr<"RaggedDotDimensionNumbers", "ragged_dot"> {
  let summary = "The dimensions of a contraction over groups";
  let description = [{
    MHLO nests the paired dimensions as `dot_dimension_numbers`, and CHLO lists
    them.
  }];
  let parameters = !con(
    (ins OptionalParameter<"DotDimensionNumbersAttr">:$dot_dimension_numbers),
    Hlo_DotDimensionNumbersAttr.parameters,
    (ins Hlo_Dims:$lhs_ragged_dimensions, Hlo_Dims:$rhs_group_dimensions));
  let extraClassDeclaration = [{
    DotDimensionNumbersAttr getPairedDimensions() const;
  }];
}

def Hlo_ConvDimensionNumbersAttr
    : AttrDef<Mhlo_Dialect, "ConvDimensionNumbers"> {
  let mnemonic = "conv";
  let summary = "The role of each dimension of a convolution's tensors";
  let description = [{
    `b` is the batch, `f` the features, `i` and `o` the kernel's input and output
    features, and a number is a spatial dimension.

    ```mlir
    #mhlo.conv<[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]>
    ```
  }];
  let parameters = (ins
    "int64_t":$input_batch_dimension, "int64_t":$input_feature_dimension,
    ArrayRefParameter<"int64_t">:$input_spatial_dimensions,
    "int64_t":$kernel_input_feature_dimension,
    "int64_t":$kernel_output_feature_dimension,
    ArrayRefParameter<"int64_t">:$kernel_spatial_dimensions,
    "int64_t":$output_batch_dimension, "int64_t":$output_feature_dimension,
    ArrayRefParameter<"int64_t">:$output_spatial_dimensions);
  let hasCustomAssemblyFormat = 1;
}

def Hlo_GatherDimensionNumbersAttr
    : Hlo_StructAttr<"GatherDimensionNumbers", "gather"> {
  let summary = "How a gather's indices and slices map to dimensions";
  let description = [{
    A list that is left out is empty. This one takes rows of a matrix:

    ```mlir
    #mhlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
        start_index_map = [0], index_vector_dim = 1>
    ```
  }];
  let parameters = (ins
    Hlo_Dims:$offset_dims, Hlo_Dims:$collapsed_slice_dims,
    Hlo_Dims:$operand_batching_dims, Hlo_Dims:$start_indices_batching_dims,
    Hlo_Dims:$start_index_map, Hlo_Dim:$index_vector_dim);
}

def Hlo_ScatterDimensionNumbersAttr
    : Hlo_StructAttr<"ScatterDimensionNumbers", "scatter"> {
  let summary = "How a scatter's indices and windows map to dimensions";
  let description = [{
    A list that is left out is empty. This one updates rows of a matrix:

    ```mlir
    #mhlo.scatter<update_window_dims = [1], inserted_window_dims = [0],
        scatter_dims_to_operand_dims = [0], index_vector_dim = 1>
    ```
  }];
  let parameters = (ins
    Hlo_Dims:$update_window_dims, Hlo_Dims:$inserted_window_dims,
    Hlo_Dims:$input_batching_dims, Hlo_Dims:$scatter_indices_batching_dims,
    Hlo_Dims:$scatter_dims_to_operand_dims, Hlo_Dim:$index_vector_dim);
}

//===----------------------------------------------------------------------===//
// Libraries
//===----------------------------------------------------------------------===//

def Hlo_CalleeAttr : AttrDef<Mhlo_Dialect, "Callee"> {
  let mnemonic = "callee";
  let summary = "A function of a library, with options that are integers";
  let description = [{
    The runtime finds the library and the function by these names.

    ```mlir
    #mhlo.callee<"lapack", "cholesky", {uplo = 85}>
    ```
  }];
  let parameters = (ins StringRefParameter<>:$library,
                        StringRefParameter<>:$function,
                        "DictionaryAttr":$options);
  let assemblyFormat = "`<` $library `,` $function `,` $options `>`";
  let genVerifyDecl = 1;
}

//===----------------------------------------------------------------------===//
// Promises and requests
//===----------------------------------------------------------------------===//

def Hlo_OutputOperandAliasAttr
    : Hlo_StructAttr<"OutputOperandAlias", "output_operand_alias"> {
  let summary = "Says that a result of a custom call may overwrite an operand";
  let description = [{
    The lists of indices lead into tuples, and are left out for a tensor.

    ```mlir
    #mhlo.output_operand_alias<operand_index = 1>
    ```
  }];
  let parameters = (ins Hlo_Dims:$output_tuple_indices, "int64_t":$operand_index,
                        Hlo_Dims:$operand_tuple_indices);
}

def Hlo_ResultAccuracyAttr : Hlo_StructAttr<"ResultAccuracy", "result_accuracy"> {
  let summary = "The error that a function is allowed";
  let description = [{
    The mode `TOLERANCE` needs one of the three tolerances, and the other modes
    take none.

    ```mlir
    #mhlo.result_accuracy<ulps = 4, mode = #mhlo.result_accuracy_mode<TOLERANCE>>
    ```
  }];
  let parameters = (ins
    OptionalParameter<"FloatAttr">:$atol, OptionalParameter<"FloatAttr">:$rtol,
    DefaultValuedParameter<"int64_t", "0">:$ulps,
    "ResultAccuracyModeAttr":$mode);
  let genVerifyDecl = 1;
}

def Hlo_BoundsAttr : AttrDef<Mhlo_Dialect, "Bounds",
    [DeclareAttrInterfaceMethods<VerifiableTensorEncoding>]> {
  let mnemonic = "bounds";
  let summary = "The greatest value of each dynamic extent that has one";
  let description = [{
    This is the encoding of a tensor type. `#mhlo.type_extensions<bounds = [8, ?]>`
    is another spelling.

    ```mlir
    tensor<?x?xf32, #mhlo.bounds<8, ?>>
    ```
  }];
  let parameters = (ins ArrayRefParameter<"int64_t">:$bounds);
  let hasCustomAssemblyFormat = 1;
}

//===----------------------------------------------------------------------===//
// Symbolic expressions
//===----------------------------------------------------------------------===//

def Hlo_Exprs : AttrParameter<"::mlir::hlo::Shape", "expressions",
                              "::llvm::ArrayRef<::mlir::hlo::Expr>"> {
  let parser = "parseExprs($_parser)";
  let printer = "printExprs($_printer, $_self)";
}

def Hlo_ExprAttr : AttrDef<Mhlo_Dialect, "Expr"> {
  let mnemonic = "expr";
  let summary = "An integer expression over symbols";
  let description = [{
    It is a polynomial over symbols, `floordiv`, `min` and `max`. Parsing brings
    it to a normal form, so it may print in another order.

    ```mlir
    #mhlo.expr<2*s0 + floordiv(s1, 4) - 1>
    ```
  }];
  let parameters = (ins AttrParameter<"::mlir::hlo::Expr", "expression",
                                      "const ::mlir::hlo::Expr &">:$value);
  let hasCustomAssemblyFormat = 1;
  let returnType = "const ::mlir::hlo::Expr &";
  let convertFromStorage = "$_self.getValue()";
  let constBuilderCall =
      "::mlir::mhlo::ExprAttr::get($_builder.getContext(), $0)";
}

def Hlo_ExprListAttr : AttrDef<Mhlo_Dialect, "ExprList"> {
  let mnemonic = "exprs";
  let summary = "A list of integer expressions over symbols";
  let description = [{
    Each is written as in `#mhlo.expr`.

    ```mlir
    #mhlo.exprs<[s0*s1, 8]>
    ```
  }];
  let parameters = (ins Hlo_Exprs:$values);
  let assemblyFormat = "`<` $values `>`";
  let returnType = "::llvm::ArrayRef<::mlir::hlo::Expr>";
  let convertFromStorage = "$_self.getValues()";
  let constBuilderCall = [{
    ::mlir::mhlo::ExprListAttr::get($_builder.getContext(),
                                    ::mlir::hlo::Shape($0))
  }];
}

def Hlo_WindowAttr : Hlo_StructAttr<"Window", "window"> {
  let summary = "The attributes of a `reduce_window`, as expressions";
  let description = [{
    Import gives it to an op whose window is known only at run time. `padding`
    has a low and a high amount for each dimension.
  }];
  let parameters = (ins
    "ExprListAttr":$sizes, "ExprListAttr":$strides,
    "ExprListAttr":$base_dilations, "ExprListAttr":$window_dilations,
    "ExprListAttr":$padding);
}

def Hlo_ShapeAttr : AttrDef<Mhlo_Dialect, "Shape",
    [DeclareAttrInterfaceMethods<VerifiableTensorEncoding>]> {
  let mnemonic = "shape";
  let summary = "The symbolic extents and the layout of a tensor";
  let description = [{
    This is the encoding of a tensor type. A constant extent is also static in
    the type. A static tensor in row-major layout has no encoding.

    ```mlir
    tensor<?x?x48xf32, #mhlo.shape<[s0, 2*s1, 48]>>
    tensor<384x64xf32, #mhlo.shape<[384, 64], order = [1, 0], blocks = [1: 16]>>
    ```
  }];
  let parameters = (ins
    Hlo_Exprs:$extents,
    AttrParameter<"::mlir::hlo::Layout", "layout",
                  "const ::mlir::hlo::Layout &">:$layout);
  let hasCustomAssemblyFormat = 1;
}

#endif // MLIR_HLO_DIALECT_MHLO_HLOATTRS_TD
