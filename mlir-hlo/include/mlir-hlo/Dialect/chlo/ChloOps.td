// The `chlo` dialect. Most of its ops are generated from the records of the
// `mhlo` ops that they become.

#ifndef MLIR_HLO_DIALECT_CHLO_CHLOOPS_TD
#define MLIR_HLO_DIALECT_CHLO_CHLOOPS_TD

include "mlir-hlo/Dialect/mhlo/ShorthandOps.td"
include "mlir-hlo/Dialect/mhlo/SortOps.td"
include "mlir-hlo/Dialect/mhlo/SpecialOps.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"

def Chlo_Dialect : Dialect {
  let name = "chlo";
  let cppNamespace = "::mlir::chlo";
  let summary = "Ops at the level of a framework's own";
  let description = [{
    Elementwise ops that broadcast as NumPy does, and functions that StableHLO
    lacks. `--chlo-legalize-to-hlo` replaces them. A few more ops serve the
    passes that give unranked tensors a rank.
  }];
  let dependentDialects = ["complex::ComplexDialect", "mhlo::MhloDialect"];
  let extraClassDeclaration = [{
    /// `#chlo<comparison_direction EQ>` is another spelling of `mhlo`'s.
    Attribute parseAttribute(DialectAsmParser &parser, Type type) const final;
    std::optional<ParseOpHook> getParseOperationHook(StringRef) const final;
  }];
}

class Chlo_Op<string mnemonic, list<Trait> traits = []>
    : Op<Chlo_Dialect, mnemonic, traits # [NoMemoryEffect]> {
  let results = (outs Hlo_Tensor:$result);
}

// Its operands and its result may be unranked.
class Chlo_MapLikeOp<string mnemonic, list<Trait> traits>
    : Chlo_Op<mnemonic, traits> {
  let results = (outs Hlo_AnyRank<Hlo_Tensor>:$result);
}

//===----------------------------------------------------------------------===//
// Implicit broadcasts
//===----------------------------------------------------------------------===//

def Chlo_Broadcasting : NativeOpTrait<"BroadcastingTrait"> {
  let cppNamespace = "::mlir::chlo";
}

class Chlo_BroadcastOp<Hlo_TensorOp source, list<Trait> traits>
    : Chlo_MapLikeOp<"broadcast_" # source.opName, traits # [Chlo_Broadcasting]> {
  let summary = source.summary;
  let description = "`mhlo." # source.opName # [{` on operands that are first
    broadcast to one shape. An extent of 1 is repeated, even if it is known only
    at run time. An operand of lower rank has the last dimensions of the result,
    or else the `broadcast_dimensions`.

    ```mlir
    %r = chlo.broadcast_}] # source.opName # [{ ... -> tensor<?x?xf32>
    ```
  }];
  let arguments = !con(source.arguments,
      (ins OptionalAttr<DenseI64ArrayAttr>:$broadcast_dimensions));
  let assemblyFormat = "operands" # source.signature;
}

foreach source = [Hlo_AddOp, Hlo_AndOp, Hlo_Atan2Op, Hlo_DivOp, Hlo_MaxOp,
                  Hlo_MinOp, Hlo_MulOp, Hlo_NextAfterOp, Hlo_OrOp,
                  Hlo_PolygammaOp, Hlo_PowOp, Hlo_RemOp, Hlo_ShiftLeftOp,
                  Hlo_ShiftRightArithmeticOp, Hlo_ShiftRightLogicalOp,
                  Hlo_SubtractOp, Hlo_XorOp, Hlo_ZetaOp] in
  def !subst("Hlo_", "Chlo_Broadcast", !cast<string>(source))
      : Chlo_BroadcastOp<source, [SameOperandsAndResultElementType]>;

let results = Hlo_CompareOp.results in
def Chlo_BroadcastCompareOp
    : Chlo_BroadcastOp<Hlo_CompareOp, [SameOperandsElementType]>;
let results = Hlo_ComplexOp.results in
def Chlo_BroadcastComplexOp
    : Chlo_BroadcastOp<Hlo_ComplexOp, [SameOperandsElementType]>;
def Chlo_BroadcastSelectOp : Chlo_BroadcastOp<Hlo_SelectOp,
    [AllElementTypesMatch<["on_true", "on_false", "result"]>]>;

//===----------------------------------------------------------------------===//
// Functions
//===----------------------------------------------------------------------===//

class Chlo_FunctionOp<string mnemonic, dag inputs, string meaning,
                      list<Trait> traits = [SameOperandsAndResultElementType]>
    : Chlo_MapLikeOp<mnemonic, traits # [SameOperandsAndResultShape]> {
  let summary = meaning;
  let description = "```mlir\n%r = chlo." # mnemonic #
      !if(!eq(!size(inputs), 1), " %x : ", " %x, %y : tensor<?xf32>, ") #
      "tensor<?xf32> -> ...\n```";
  let arguments = inputs;
  let assemblyFormat =
      "operands attr-dict `:` type(operands) `->` type($result)";
}

foreach source = [Hlo_AcosOp, Hlo_AcoshOp, Hlo_AsinOp, Hlo_AsinhOp, Hlo_AtanOp,
                  Hlo_AtanhOp, Hlo_BesselI1eOp, Hlo_CoshOp, Hlo_DigammaOp,
                  Hlo_ErfInvOp, Hlo_ErfOp, Hlo_ErfcOp, Hlo_LgammaOp,
                  Hlo_MulhiOp, Hlo_NextAfterOp, Hlo_PolygammaOp, Hlo_SinhOp,
                  Hlo_TanOp, Hlo_ZetaOp] in
  def !subst("Hlo_", "Chlo_", !cast<string>(source))
      : Chlo_FunctionOp<source.opName, source.operands, source.summary>;

def Chlo_ConjOp : Chlo_FunctionOp<"conj",
    (ins Hlo_AnyRank<Hlo_InexactTensor>:$operand), "Complex conjugate">;
def Chlo_SquareOp : Chlo_FunctionOp<"square",
    (ins Hlo_AnyRank<Hlo_NumberTensor>:$operand), "x * x">;
def Chlo_AsinAcosKernelOp : Chlo_FunctionOp<"_asin_acos_kernel",
    (ins Hlo_AnyRank<Hlo_ComplexTensor>:$operand),
    "cos(a) * cosh(b) + i * abs(b), where asin(z) is a + i * b">;

class Chlo_PredicateOp<string mnemonic, string meaning>
    : Chlo_FunctionOp<mnemonic, (ins Hlo_AnyRank<Hlo_FloatTensor>:$operand),
                      meaning, []> {
  let results = (outs Hlo_AnyRank<Hlo_BoolTensor>:$result);
}

def Chlo_IsInfOp : Chlo_PredicateOp<"is_inf", "Whether x is infinite">;
def Chlo_IsNegInfOp : Chlo_PredicateOp<"is_neg_inf", "Whether x is -infinity">;
def Chlo_IsPosInfOp : Chlo_PredicateOp<"is_pos_inf", "Whether x is +infinity">;

def Chlo_TopKOp : Chlo_Op<"top_k"> {
  let summary = "`mhlo.topk` of the largest elements";
  let description = [{
    ```mlir
    %values, %indices = chlo.top_k(%x, k = 3)
        : tensor<?x9xf32> -> (tensor<?x3xf32>, tensor<?x3xi32>)
    ```
  }];
  let arguments = !con(Hlo_TopKOp.operands, (ins I64Attr:$k));
  let results = Hlo_TopKOp.results;
  let assemblyFormat =
      !strconcat("`(` $operand `,` `k` `=` $k `)`", Hlo_TopKOp.signature);
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Groups and scans
//===----------------------------------------------------------------------===//

def Chlo_RaggedDotOp : Chlo_Op<"ragged_dot"> {
  let summary = "A `dot_general` with one dimension of `lhs` cut into groups";
  let description = [{
    | The ragged dimension | `lhs`, `rhs`, `group_sizes` | Result |
    | --- | --- | --- |
    | `m`: each group has a matrix | `[b,m,k], [g,b,k,n], [b,g]` | `[b,m,n]` |
    | `k`: each group has a sum | `[b,m,k], [b,k,n], [b,g]` | `[g,b,m,n]` |
    | `b`: groups change nothing | `[b,m,k], [b,k,n], [g]` | `[b,m,n]` |

    ```mlir
    %y = "chlo.ragged_dot"(%x, %weights, %sizes) <{
      ragged_dot_dimension_numbers = #chlo.ragged_dot<
          lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1],
          lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>
    }> : (tensor<?x8xf32>, tensor<4x8x2xf32>, tensor<4xi32>) -> tensor<?x2xf32>
    ```
  }];
  let arguments = (ins Hlo_Tensor:$lhs, Hlo_Tensor:$rhs,
      Hlo_IntTensor:$group_sizes,
      Hlo_RaggedDotDimensionNumbersAttr:$ragged_dot_dimension_numbers,
      OptionalAttr<Hlo_PrecisionConfigAttr>:$precision_config);
  let extraClassDeclaration = [{
    /// The dimensions of `lhs` that lead those of `group_sizes`, unless that has
    /// rank 1.
    SmallVector<int64_t> getLeadingDimensions();
  }];
  let hasVerifier = 1;
}

def Chlo_ScanOp : Op<Chlo_Dialect, "scan", [AttrSizedOperandSegments,
    AttrSizedResultSegments, RecursiveMemoryEffects, SingleBlock]> {
  let summary = "Runs a body over the slices along a dimension, with a carry";
  let description = [{
    The body takes a slice of each input and then the carries. It gives a slice
    of each output and then the next carries.

    ```mlir
    %sums, %total = chlo.scan(%x) inits (%zeros) dimension=0 {
    ^bb0(%row: tensor<4xf32>, %carry: tensor<4xf32>):
      %sum = mhlo.add %row, %carry : tensor<4xf32>
      mhlo.return %sum, %sum : tensor<4xf32>, tensor<4xf32>
    } : (tensor<?x4xf32>, tensor<4xf32>) -> (tensor<?x4xf32>, tensor<4xf32>)
    ```
  }];
  let arguments = (ins Variadic<Hlo_Tensor>:$inputs, Variadic<Hlo_Tensor>:$inits,
      I64Attr:$dimension, OptionalAttr<I64Attr>:$scan_dim_size,
      DefaultValuedOptionalAttr<BoolAttr, "false">:$is_reverse,
      OptionalAttr<BoolAttr>:$is_associative);
  let results = (outs Variadic<Hlo_Tensor>:$outputs,
                      Variadic<Hlo_Tensor>:$carries);
  let regions = (region SizedRegion<1>:$body);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

def Chlo_ConstantOp : Chlo_Op<"constant", [AllTypesMatch<["value", "result"]>]> {
  let summary = "A tensor whose elements are known";
  let description = [{
    ```mlir
    %c = chlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
    ```
  }];
  let arguments = (ins ElementsAttr:$value);
  let assemblyFormat = "attr-dict $value";
}

def Chlo_ConstantLikeOp
    : Chlo_MapLikeOp<"constant_like", [SameOperandsAndResultShape]> {
  let summary = "One value, repeated to the shape of the operand";
  let description = [{
    ```mlir
    %ones = "chlo.constant_like"(%x) <{value = 1.0 : f32}>
        : (tensor<?xf32>) -> tensor<?xf32>
    ```
  }];
  let arguments = (ins TypedAttrInterface:$value,
                       Hlo_AnyRank<Hlo_Tensor>:$operand);
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Unranked tensors
//===----------------------------------------------------------------------===//

def Chlo_RankSpecializationClusterOp : Op<Chlo_Dialect,
    "rank_specialization_cluster",
    [IsolatedFromAbove, RecursiveMemoryEffects, SingleBlock]> {
  let summary = "Elementwise ops on unranked tensors, to be given ranks together";
  let description = [{
    The body has an argument for each operand. Its ops are elementwise, and may
    broadcast.

    ```mlir
    %r = "chlo.rank_specialization_cluster"(%a, %b) ({
    ^bb0(%x: tensor<*xf32>, %y: tensor<*xf32>):
      %sum = chlo.broadcast_add %x, %y : (...) -> tensor<*xf32>
      %tan = chlo.tan %sum : tensor<*xf32> -> tensor<*xf32>
      "chlo.rank_specialization_cluster_yield"(%tan) : (tensor<*xf32>) -> ()
    }) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
    ```
  }];
  let arguments = (ins Variadic<Hlo_AnyRank<Hlo_Tensor>>:$inputs);
  let results = (outs Variadic<Hlo_AnyRank<Hlo_Tensor>>:$results);
  let regions = (region SizedRegion<1>:$body);
  let hasRegionVerifier = 1;
}

def Chlo_RankSpecializationClusterYieldOp : Op<Chlo_Dialect,
    "rank_specialization_cluster_yield",
    [HasParent<"RankSpecializationClusterOp">, Pure, Terminator]> {
  let summary = "Gives the results of a cluster";
  let description = [{
    ```mlir
    "chlo.rank_specialization_cluster_yield"(%y) : (tensor<*xf32>) -> ()
    ```
  }];
  let arguments = (ins Variadic<Hlo_AnyRank<Hlo_Tensor>>:$results);
}

def Chlo_MinimumBroadcastShapesOp
    : Op<Chlo_Dialect, "minimum_broadcast_shapes", [Pure]> {
  let summary = "Shapes of the least rank that broadcast as the given ones do";
  let description = [{
    The shapes must be broadcastable. A dimension in which all are 1 goes.
    Neighbours in which the same shapes are 1 become one dimension. Each result
    then loses its leading 1s. So `[2, 3, 4]` and `[4]` give `[6, 4]` and `[4]`.

    ```mlir
    %r:2 = chlo.minimum_broadcast_shapes %a, %b
        : tensor<?xindex>, tensor<?xindex> -> tensor<?xindex>, tensor<?xindex>
    ```
  }];
  let arguments = (ins Variadic<1DTensorOf<[Index]>>:$shapes);
  let results = (outs Variadic<1DTensorOf<[Index]>>:$results);
  let assemblyFormat =
      "$shapes attr-dict `:` type($shapes) `->` type($results)";
  let hasVerifier = 1;
}

#endif // MLIR_HLO_DIALECT_CHLO_CHLOOPS_TD
