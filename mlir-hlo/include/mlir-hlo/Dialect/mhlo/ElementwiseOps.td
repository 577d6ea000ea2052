// Ops that compute each element from the elements at the same index.

#ifndef MLIR_HLO_DIALECT_MHLO_ELEMENTWISEOPS_TD
#define MLIR_HLO_DIALECT_MHLO_ELEMENTWISEOPS_TD

include "mlir-hlo/Dialect/mhlo/HloBase.td"

// Its operands and its result may be unranked.
class Hlo_MapLikeOp<string mnemonic, list<Trait> traits = []>
    : Hlo_TensorOp<mnemonic, traits # [Hlo_Elementwise]> {
  let results = (outs Hlo_AnyRank<Hlo_Tensor>:$result);
}

// An elementwise op whose operands all have the type of its result, or under
// another `rule` just its shape.
class Hlo_ElementwiseOp<string mnemonic, list<Trait> traits = []>
    : Hlo_MapLikeOp<mnemonic, traits> {
  // The specification's name for that constraint, if it has the op.
  string label = "C1";
  string rule = "applySameTypeRule";
  let extraClassDefinition = [{
    ::llvm::LogicalResult $cppClass::applyShapeRule(ShapeContext &context) {
      return }] # rule # [{(*this, context, "}] # label # [{");
    }
  }];
}

class Hlo_ExampleType<Type tensor> {
  string text = !if(!or(!eq(tensor, Hlo_FloatTensor),
                        !eq(tensor, Hlo_InexactTensor)),
                    "tensor<?x4xf32>", "tensor<?x4xi32>");
}

defvar Hlo_UnaryFormat =
    "$operand attr-dict `:` custom<SameTypes>(type($result), type($operand))";

class Hlo_UnaryOp<string mnemonic, Type tensor, string meaning>
    : Hlo_ElementwiseOp<mnemonic> {
  let summary = meaning;
  let description = "```mlir\n%y = mhlo." # mnemonic # " %x : " #
      Hlo_ExampleType<tensor>.text # "\n```";
  let operands = (ins Hlo_AnyRank<tensor>:$operand);
  let builders = [OpBuilder<(ins "Value":$operand), [{
    build($_builder, $_state, getElementwiseType(operand), operand);
  }]>];
  let assemblyFormat = Hlo_UnaryFormat;
}

class Hlo_BinaryOp<string mnemonic, Type tensor, string meaning,
                   list<Trait> traits = []>
    : Hlo_ElementwiseOp<mnemonic, traits> {
  let summary = meaning;
  let description = "```mlir\n%z = mhlo." # mnemonic # " %x, %y : " #
      Hlo_ExampleType<tensor>.text # "\n```";
  let operands = (ins Hlo_AnyRank<tensor>:$lhs, Hlo_AnyRank<tensor>:$rhs);
  let builders = [OpBuilder<(ins "Value":$lhs, "Value":$rhs), [{
    build($_builder, $_state, getElementwiseType(lhs), lhs, rhs);
  }]>];
  let assemblyFormat = [{
    $lhs `,` $rhs attr-dict `:`
    custom<SameTypes>(type($result), type($lhs), type($rhs))
  }];
}

class Hlo_FloatOp<string mnemonic, string meaning>
    : Hlo_UnaryOp<mnemonic, Hlo_FloatTensor, meaning>;
class Hlo_MathOp<string mnemonic, string meaning>
    : Hlo_UnaryOp<mnemonic, Hlo_InexactTensor, meaning>;

// An op whose result is real even if its operand is complex.
class Hlo_RealValuedOp<string mnemonic, Type tensor, string meaning>
    : Hlo_MapLikeOp<mnemonic> {
  let summary = meaning;
  let description = "```mlir\n%y = mhlo." # mnemonic #
      " %z : (tensor<?xcomplex<f32>>) -> tensor<?xf32>\n```";
  let operands = (ins Hlo_AnyRank<tensor>:$operand);
  let assemblyFormat = Hlo_UnaryFormat;
}

def Hlo_AbsOp : Hlo_RealValuedOp<"abs", Hlo_SignedTensor, "Absolute value">;
def Hlo_RealOp : Hlo_RealValuedOp<"real", Hlo_InexactTensor, "The real part">;
def Hlo_ImagOp : Hlo_RealValuedOp<"imag", Hlo_InexactTensor,
    "The imaginary part">;

def Hlo_NegOp : Hlo_UnaryOp<"negate", Hlo_NumberTensor, "Negation">;
def Hlo_SignOp : Hlo_UnaryOp<"sign", Hlo_SignedTensor,
    "x / abs(x); a zero or a NaN stays as it is">;
def Hlo_NotOp : Hlo_UnaryOp<"not", Hlo_BoolOrIntTensor, "Bitwise complement">;
def Hlo_PopulationCountOp : Hlo_UnaryOp<"popcnt", Hlo_IntTensor,
    "The number of bits that are set">;
def Hlo_ClzOp : Hlo_UnaryOp<"count_leading_zeros", Hlo_IntTensor,
    "The number of zero bits above the highest set bit">;

def Hlo_CeilOp : Hlo_FloatOp<"ceil", "Rounds up to an integer">;
def Hlo_FloorOp : Hlo_FloatOp<"floor", "Rounds down to an integer">;
def Hlo_RoundNearestEvenOp : Hlo_FloatOp<"round_nearest_even",
    "Rounds to the nearest integer, with ties to even">;
def Hlo_RoundOp : Hlo_FloatOp<"round_nearest_afz",
    "Rounds to the nearest integer, with ties away from zero">;
def Hlo_SqrtOp : Hlo_MathOp<"sqrt", "Square root">;
def Hlo_RsqrtOp : Hlo_MathOp<"rsqrt", "1 / sqrt(x)">;
def Hlo_CbrtOp : Hlo_MathOp<"cbrt", "Cube root">;
def Hlo_ExpOp : Hlo_MathOp<"exponential", "e to the power x">;
def Hlo_Expm1Op : Hlo_MathOp<"exponential_minus_one",
    "exp(x) - 1, accurate near 0">;
def Hlo_LogOp : Hlo_MathOp<"log", "Natural logarithm">;
def Hlo_Log1pOp : Hlo_MathOp<"log_plus_one", "log(1 + x), accurate near 0">;
def Hlo_LogisticOp : Hlo_MathOp<"logistic", "1 / (1 + exp(-x))">;
def Hlo_TanhOp : Hlo_MathOp<"tanh", "Hyperbolic tangent">;
def Hlo_SineOp : Hlo_MathOp<"sine", "Sine">;
def Hlo_CosineOp : Hlo_MathOp<"cosine", "Cosine">;
def Hlo_TanOp : Hlo_MathOp<"tan", "Tangent">;

def Hlo_AddOp : Hlo_BinaryOp<"add", Hlo_Tensor, "Sum; `or` for i1",
    [Commutative]>;
def Hlo_SubtractOp : Hlo_BinaryOp<"subtract", Hlo_NumberTensor, "Difference">;
def Hlo_MulOp : Hlo_BinaryOp<"multiply", Hlo_Tensor, "Product; `and` for i1",
    [Commutative]>;
def Hlo_DivOp : Hlo_BinaryOp<"divide", Hlo_NumberTensor,
    "Quotient; integers round toward zero">;
def Hlo_RemOp : Hlo_BinaryOp<"remainder", Hlo_RealTensor,
    "Remainder, with the sign of the dividend">;
def Hlo_MaxOp : Hlo_BinaryOp<"maximum", Hlo_Tensor,
    "The greater value; NaN if either is", [Commutative]>;
def Hlo_MinOp : Hlo_BinaryOp<"minimum", Hlo_Tensor,
    "The lesser value; NaN if either is", [Commutative]>;
def Hlo_PowOp : Hlo_BinaryOp<"power", Hlo_NumberTensor, "lhs to the power rhs">;
def Hlo_Atan2Op : Hlo_BinaryOp<"atan2", Hlo_InexactTensor,
    "The angle of the point (rhs, lhs)">;
def Hlo_AndOp : Hlo_BinaryOp<"and", Hlo_BoolOrIntTensor, "Bitwise and",
    [Commutative]>;
def Hlo_OrOp : Hlo_BinaryOp<"or", Hlo_BoolOrIntTensor, "Bitwise or",
    [Commutative]>;
def Hlo_XorOp : Hlo_BinaryOp<"xor", Hlo_BoolOrIntTensor, "Bitwise exclusive or",
    [Commutative]>;
def Hlo_ShiftLeftOp : Hlo_BinaryOp<"shift_left", Hlo_IntTensor, "Left shift">;
def Hlo_ShiftRightArithmeticOp : Hlo_BinaryOp<"shift_right_arithmetic",
    Hlo_IntTensor, "Right shift that repeats the top bit">;
def Hlo_ShiftRightLogicalOp : Hlo_BinaryOp<"shift_right_logical", Hlo_IntTensor,
    "Right shift that fills with zeros">;

def Hlo_FmaOp : Hlo_ElementwiseOp<"fma"> {
  let summary = "lhs * rhs + addend, rounded once";
  let description = [{
    ```mlir
    %r = mhlo.fma %a, %b, %c : tensor<?xf32>
    ```
  }];
  let operands = (ins Hlo_AnyRank<Hlo_FloatTensor>:$lhs,
                      Hlo_AnyRank<Hlo_FloatTensor>:$rhs,
                      Hlo_AnyRank<Hlo_FloatTensor>:$addend);
  let assemblyFormat = [{
    $lhs `,` $rhs `,` $addend attr-dict `:`
    custom<SameTypes>(type($result), type($lhs), type($rhs), type($addend))
  }];
}

def Hlo_ComplexOp : Hlo_MapLikeOp<"complex"> {
  let summary = "The complex number with these real and imaginary parts";
  let description = [{
    ```mlir
    %z = mhlo.complex %x, %y : tensor<?xcomplex<f32>>
    ```
  }];
  let operands = (ins Hlo_AnyRank<Hlo_TensorOf<[F32, F64]>>:$lhs,
                      Hlo_AnyRank<Hlo_TensorOf<[F32, F64]>>:$rhs);
  let results = (outs Hlo_AnyRank<Hlo_ComplexTensor>:$result);
  let assemblyFormat = [{
    $lhs `,` $rhs attr-dict `:`
    custom<ComplexTypes>(type($result), type($lhs), type($rhs))
  }];
}

def Hlo_ReducePrecisionOp : Hlo_MapLikeOp<"reduce_precision"> {
  let summary = "Rounds to a float format with fewer bits, and keeps the type";
  let description = [{
    A format with fewer exponent bits than the type has no subnormals.

    ```mlir
    %y = mhlo.reduce_precision %x, format = e5m10 : tensor<?xf32>
    ```
  }];
  let operands = (ins Hlo_AnyRank<Hlo_FloatTensor>:$operand);
  let attrs = (ins I32Attr:$exponent_bits, I32Attr:$mantissa_bits);
  let assemblyFormat = [{
    $operand `,` `format` `=` custom<FloatFormat>($exponent_bits, $mantissa_bits)
    attr-dict `:` custom<SameTypes>(type($result), type($operand))
  }];
}

def Hlo_IsFiniteOp : Hlo_ElementwiseOp<"is_finite"> {
  let rule = "applyElementwiseRule";
  let summary = "Whether a value is neither infinite nor NaN";
  let description = [{
    ```mlir
    %y = mhlo.is_finite %x : (tensor<?xf32>) -> tensor<?xi1>
    ```
  }];
  let operands = (ins Hlo_AnyRank<Hlo_FloatTensor>:$x);
  let results = (outs Hlo_AnyRank<Hlo_BoolTensor>:$y);
  let assemblyFormat = "$x" # signature;
}

def Hlo_ConvertOp : Hlo_ElementwiseOp<"convert"> {
  let rule = "applyElementwiseRule";
  let summary = "Converts to another element type";
  let description = [{
    A float becomes an integer by rounding toward zero. That saturates, and NaN
    gives 0. A complex number becomes any other type through its real part.

    ```mlir
    %y = mhlo.convert %x : (tensor<?xi32>) -> tensor<?xf32>
    ```
  }];
  let operands = (ins Hlo_AnyRank<Hlo_Tensor>:$operand);
  let assemblyFormat = Hlo_UnaryFormat;
}

def Hlo_BitcastConvertOp : Hlo_MapLikeOp<"bitcast_convert"> {
  let summary = "Reads the same bits as another element type";
  let description = [{
    Where the widths differ, the narrower side has one more dimension, which
    runs from the low bits of a wide element to the high ones. Import leaves
    only casts that keep the width.

    ```mlir
    %y = mhlo.bitcast_convert %x : (tensor<?xf32>) -> tensor<?xi32>
    ```
  }];
  let operands = (ins Hlo_AnyRank<Hlo_Tensor>:$operand);
  let assemblyFormat = "$operand" # signature;
}

def Hlo_CompareOp : Hlo_MapLikeOp<"compare",
    [Hlo_OneElementType<["lhs", "rhs"], "C1">]> {
  let summary = "Compares two tensors";
  let description = [{
    ```mlir
    %p = mhlo.compare LT, %x, %y, FLOAT
        : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xi1>
    ```
  }];
  let operands = (ins Hlo_AnyRank<Hlo_Tensor>:$lhs,
                      Hlo_AnyRank<Hlo_Tensor>:$rhs);
  let attrs = (ins Hlo_ComparisonDirectionAttr:$comparison_direction,
                   OptionalAttr<Hlo_ComparisonTypeAttr>:$compare_type);
  let results = (outs Hlo_AnyRank<Hlo_BoolTensor>:$result);
  let assemblyFormat =
      "`` $comparison_direction `,` $lhs `,` $rhs (`,` `` $compare_type^)?" #
      signature;
}

def Hlo_SelectOp : Hlo_MapLikeOp<"select", [
    Hlo_OneElementType<["on_true", "on_false", "result"], "C2">]> {
  let summary = "Takes each element from one of two tensors";
  let description = [{
    `pred` may have rank 0. The shape analysis broadcasts such an operand.

    ```mlir
    %r = mhlo.select %p, %x, %y : tensor<?xi1>, tensor<?xf32>
    ```
  }];
  let operands = (ins Hlo_AnyRank<Hlo_BoolTensor>:$pred,
                      Hlo_AnyRank<Hlo_Tensor>:$on_true,
                      Hlo_AnyRank<Hlo_Tensor>:$on_false);
  let assemblyFormat = [{
    $pred `,` $on_true `,` $on_false attr-dict `:` custom<SelectTypes>(
        type($result), type($pred), type($on_true), type($on_false))
  }];
}

def Hlo_ClampOp : Hlo_MapLikeOp<"clamp", [
    Hlo_OneElementType<["min", "operand", "max"], "C3">,
    Hlo_OneElementType<["operand", "result"], "C4">]> {
  let summary = "minimum(maximum(operand, min), max)";
  let description = [{
    Either bound may have rank 0. The shape analysis broadcasts such an operand.

    ```mlir
    %r = mhlo.clamp %low, %x, %high : tensor<?xf32>
    ```
  }];
  let operands = (ins Hlo_AnyRank<Hlo_Tensor>:$min,
                      Hlo_AnyRank<Hlo_Tensor>:$operand,
                      Hlo_AnyRank<Hlo_Tensor>:$max);
  let assemblyFormat = [{
    $min `,` $operand `,` $max attr-dict `:`
    custom<SameTypes>(type($result), type($min), type($operand), type($max))
  }];
}

#endif // MLIR_HLO_DIALECT_MHLO_ELEMENTWISEOPS_TD
