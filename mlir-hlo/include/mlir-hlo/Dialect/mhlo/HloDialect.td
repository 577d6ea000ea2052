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
  let useDefaultAttributePrinterParser = 1;
  let hasConstantMaterializer = 1;
  let extraClassDeclaration = [{
  private:
    void registerAttributes();
    void registerInterfaces();
  }];
}

def Hlo_Float : Type<CPred<"::mlir::mhlo::isSupportedFloat($_self)">,
                     "f16, bf16, f32 or f64">;
def Hlo_Int : Type<CPred<"::mlir::mhlo::isSupportedInteger($_self)">,
                   "8-, 16-, 32- or 64-bit integer">;
def Hlo_SignedInt : Type<And<[Hlo_Int.predicate, AnySignlessInteger.predicate]>,
                         "i8, i16, i32 or i64">;

def Hlo_Tensor : Type<CPred<"::mlir::mhlo::isSupportedTensor($_self)">,
    "ranked tensor of i1, 8- to 64-bit integer, f16, bf16, f32 or f64 values",
    "::mlir::RankedTensorType">;

class Hlo_TensorOf<list<Type> elements> : Type<
    And<[Hlo_Tensor.predicate, RankedTensorOf<elements>.predicate]>,
    RankedTensorOf<elements>.summary, "::mlir::RankedTensorType">;

def Hlo_BoolTensor : Hlo_TensorOf<[I1]>;
def Hlo_IntTensor : Hlo_TensorOf<[Hlo_Int]>;
def Hlo_BoolOrIntTensor : Hlo_TensorOf<[I1, Hlo_Int]>;
def Hlo_FloatTensor : Hlo_TensorOf<[Hlo_Float]>;
def Hlo_NumberTensor : Hlo_TensorOf<[Hlo_Int, Hlo_Float]>;
def Hlo_SignedTensor : Hlo_TensorOf<[Hlo_SignedInt, Hlo_Float]>;

// One integer for each dimension of some other tensor.
def Hlo_ShapeTensor : Type<
    And<[Hlo_IntTensor.predicate, HasAnyRankOfPred<[1]>, HasStaticShapePred]>,
    "statically shaped 1-D tensor of integers", "::mlir::RankedTensorType">;

#endif // MLIR_HLO_DIALECT_MHLO_HLODIALECT_TD
