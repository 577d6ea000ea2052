// The classes, traits and interface that the op definitions share.

#ifndef MLIR_HLO_DIALECT_MHLO_HLOBASE_TD
#define MLIR_HLO_DIALECT_MHLO_HLOBASE_TD

include "mlir-hlo/Dialect/mhlo/HloAttrs.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Hlo_ShapeRuleOpInterface : OpInterface<"ShapeRuleOpInterface"> {
  let cppNamespace = "::mlir::mhlo";
  let description = [{
    An op that states its constraints and the shapes of its results once, for
    both the verifier and the shape analysis.
  }];
  let methods = [
    InterfaceMethod<"Checks the op, and tells `context` what it needs and gives.",
      "::llvm::LogicalResult", "applyShapeRule",
      (ins "::mlir::mhlo::ShapeContext &":$context)>
  ];
  let verify = "return ::mlir::mhlo::verifyShapeRule($_op);";
  let verifyWithRegions = 1;
}

// Each result element depends only on the operand elements at the same index.
def Hlo_Elementwise : NativeOpTrait<"ElementwiseTrait"> {
  let cppNamespace = "::mlir::mhlo";
}

// `label` is the name of the constraint in the specification, if it has the op.
class Hlo_OneElementType<list<string> names, string label> : PredOpTrait<
    "one element type is that of " # !interleave(names, ", ") #
        !if(!empty(label), "", " (" # label # ")"),
    AllMatchSameOperatorPred<names, ElementType<"_self">.result>>;

// The operands and the attributes are apart, so that an op on buffers can be
// derived from the record.
class Hlo_Op<string mnemonic, list<Trait> traits = []>
    : Op<Mhlo_Dialect, mnemonic, traits> {
  dag operands = (ins);
  dag attrs = (ins);
  let arguments = !con(operands, attrs);
  // The end of most assembly formats.
  string signature = " attr-dict `:` functional-type(operands, results)";
}

// An op that computes tensors. It is not speculatable, since it may rely on a
// `mhlo.require` before it.
class Hlo_TensorOp<string mnemonic, list<Trait> traits = []>
    : Hlo_Op<mnemonic, traits # [NoMemoryEffect,
             DeclareOpInterfaceMethods<Hlo_ShapeRuleOpInterface>]> {
  let results = (outs Hlo_Tensor:$result);
}

#endif // MLIR_HLO_DIALECT_MHLO_HLOBASE_TD
