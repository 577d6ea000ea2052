// The dialect, and the types that its ops accept.

#ifndef MLIR_HLO_DIALECT_MHLO_HLODIALECT_TD
#define MLIR_HLO_DIALECT_MHLO_HLODIALECT_TD

include "mlir/IR/OpBase.td"

def Mhlo_Dialect : Dialect {
  let name = "mhlo";
  let cppNamespace = "::mlir::mhlo";
  let summary = "Tensor ops whose shapes may be symbolic";
  let description = [{
    The ops have the names, the syntax and the meaning that the StableHLO
    specification gives them. A few more ops define symbols, check facts about
    them, and group ops into kernels.
  }];
  let hasConstantMaterializer = 1;
  let extraClassDeclaration = [{
    /// An attribute that the dialect lacks stays as text. Either nothing reads
    /// it, or the op that holds it is refused, with a better message than here.
    Attribute parseAttribute(DialectAsmParser &parser, Type type) const final;
    void printAttribute(Attribute attr, DialectAsmPrinter &printer) const final;
    Type parseType(DialectAsmParser &parser) const final;
    std::optional<ParseOpHook> getParseOperationHook(StringRef) const final;

  private:
    void registerAttributes();
    void registerInterfaces();
  }];
}

def Hlo_Float : Type<CPred<"::mlir::mhlo::isSupportedFloat($_self)">,
                     "f8E4M3FN, f8E5M2, f16, bf16, f32 or f64">;
def Hlo_Complex : Type<CPred<"::mlir::mhlo::isSupportedComplex($_self)">,
                       "complex">;
def Hlo_Int : Type<CPred<"::mlir::mhlo::isSupportedInteger($_self)">,
                   "4- to 64-bit integer">;
def Hlo_SignedInt : Type<And<[Hlo_Int.predicate, AnySignlessInteger.predicate]>,
                         "4- to 64-bit signed integer">;

def Hlo_Tensor : Type<CPred<"::mlir::mhlo::isSupportedTensor($_self)">,
    "ranked tensor of i1, 4- to 64-bit integer, f8E4M3FN, f8E5M2, f16, bf16, "
    "f32, f64, complex<f32> or complex<f64> values",
    "::mlir::RankedTensorType">;

class Hlo_TensorOf<list<Type> elements> : Type<
    And<[Hlo_Tensor.predicate, RankedTensorOf<elements>.predicate]>,
    RankedTensorOf<elements>.summary, "::mlir::RankedTensorType">;

def Hlo_BoolTensor : Hlo_TensorOf<[I1]>;
def Hlo_IntTensor : Hlo_TensorOf<[Hlo_Int]>;
def Hlo_BoolOrIntTensor : Hlo_TensorOf<[I1, Hlo_Int]>;
def Hlo_FloatTensor : Hlo_TensorOf<[Hlo_Float]>;
def Hlo_ComplexTensor : Hlo_TensorOf<[Hlo_Complex]>;
def Hlo_InexactTensor : Hlo_TensorOf<[Hlo_Float, Hlo_Complex]>;
def Hlo_RealTensor : Hlo_TensorOf<[Hlo_Int, Hlo_Float]>;
def Hlo_NumberTensor : Hlo_TensorOf<[Hlo_Int, Hlo_Float, Hlo_Complex]>;
def Hlo_SignedTensor : Hlo_TensorOf<[Hlo_SignedInt, Hlo_Float, Hlo_Complex]>;

// `tensor`, or an unranked tensor of the same elements.
class Hlo_AnyRank<Type tensor> : Type<
    SubstLeaves<"$_self", "::mlir::mhlo::withSomeRank($_self)",
                tensor.predicate>,
    !subst("ranked tensor", "tensor", tensor.summary), "::mlir::TensorType">;

// One integer for each dimension of some other tensor.
def Hlo_ShapeOfAnyRank : Type<
    And<[Or<[Hlo_IntTensor.predicate, RankedTensorOf<[Index]>.predicate]>,
         HasAnyRankOfPred<[1]>]>,
    "1-D tensor of integers", "::mlir::RankedTensorType">;
def Hlo_ShapeTensor : Type<
    And<[Hlo_ShapeOfAnyRank.predicate, HasStaticShapePred]>,
    "statically shaped 1-D tensor of integers", "::mlir::RankedTensorType">;

#endif // MLIR_HLO_DIALECT_MHLO_HLODIALECT_TD
