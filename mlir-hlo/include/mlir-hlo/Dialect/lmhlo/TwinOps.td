// An op on buffers for each mhlo op that computes tensors.

#ifndef MLIR_HLO_DIALECT_LMHLO_TWINOPS_TD
#define MLIR_HLO_DIALECT_LMHLO_TWINOPS_TD

include "mlir-hlo/Dialect/lmhlo/LhloBase.td"
include "mlir-hlo/Dialect/mhlo/HloOps.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"

class Lhlo_CountVariadic<dag values> {
  int value = !size(!filter(i, !range(!size(values)),
      !isa<Variadic>(!getdagarg<Constraint>(values, i))));
}

class Lhlo_TwinOf<Hlo_Op source> {
  string text = "`mhlo." # source.opName # [{` on buffers, with the same
    attributes, regions and constraints. Its operands are in `ins`, and its
    results in `outs`; the generic syntax lists both, in that order.
    `tensor_types` is the type of that op, and is needed only to keep symbolic
    shapes and layouts.

    ```mlir
    lmhlo.}] # source.opName # [{ ins(...) outs(%y : memref<?x4xf32>) {...}
    ```
  }];
  dag attrs = !con(source.attrs,
      (ins OptionalAttr<TypeAttrOf<FunctionType>>:$tensor_types));
}

// The number of its buffers tells which are outputs: an mhlo op with a list of
// results has one for each item in its lists of operands.
// Upstream's deallocation asks an op with several regions how control flows.
class Lhlo_TwinOp<Hlo_Op source> : Op<Lmhlo_Dialect, source.opName,
    [Lhlo_TwinOpInterface, MemoryEffectsOpInterface] #
    !if(!gt(!size(source.regions), 1),
        [DeclareOpInterfaceMethods<RegionBranchOpInterface>], [])> {
  defvar lists = Lhlo_CountVariadic<source.operands>.value;
  defvar singles = !sub(!size(source.operands), lists);
  defvar count = !if(Lhlo_CountVariadic<source.results>.value,
      "(buffers - " # singles # ") / " # !add(lists, 1),
      !cast<string>(!size(source.results)));

  let summary = source.summary;
  let description = Lhlo_TwinOf<source>.text;
  let arguments =
      !con((ins Variadic<AnyMemRef>:$buffers), Lhlo_TwinOf<source>.attrs);
  let regions = source.regions;
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins "ValueRange":$buffers), [{
    $_state.addOperands(buffers);
  }]>];
  let assemblyFormat =
      "custom<Buffers>($buffers, type($buffers), \"countOutputs\") " #
      !if(!empty(source.regions), "attr-dict", "attr-dict-with-keyword regions");
  let extraClassDeclaration = [{
    static int64_t countOutputs([[maybe_unused]] int64_t buffers) {
      return std::clamp<int64_t>(}] # count # [{, 0, buffers);
    }
    OperandRange getInputs() {
      return getBuffers().drop_back(countOutputs(getBuffers().size()));
    }
    OperandRange getOutputs() {
      return getBuffers().take_back(countOutputs(getBuffers().size()));
    }
    void getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
      getTwinEffects(*this, effects);
    }
  }];
  let hasRegionVerifier = 1;
  let extraClassDefinition = [{
    ::llvm::LogicalResult $cppClass::verifyRegions() {
      return verifyTwin(*this);
    }
  }];
}

// These compute no tensor, or have an op of their own.
defvar Lhlo_NoTwin = [
  Hlo_AddDependencyOp, Hlo_AdvanceRngOp, Hlo_AfterAllOp, Hlo_CaseOp,
  Hlo_CompositeOp, Hlo_CreateTokenOp, Hlo_CustomCallOp, Hlo_DomainOp,
  Hlo_ExtentOp, Hlo_FusionOp, Hlo_GetTupleElementOp, Hlo_IfOp,
  Hlo_LibraryCallOp, Hlo_OptimizationBarrierOp, Hlo_RequireOp, Hlo_ReturnOp,
  Hlo_ShapeCastOp, Hlo_SymbolOp, Hlo_TraceOp, Hlo_TupleOp, Hlo_WhileOp];

foreach source = !listremove(!instances<Hlo_Op>(), Lhlo_NoTwin) in
  def "L" # !cast<string>(source) : Lhlo_TwinOp<source>;

// Only segment sizes can tell its inputs from its outputs.
def LHlo_CustomCallOp
    : Lhlo_Op<"custom_call", [Lhlo_TwinOpInterface, MemoryEffectsOpInterface]> {
  let summary = Hlo_CustomCallOp.summary;
  let description = Lhlo_TwinOf<Hlo_CustomCallOp>.text;
  let arguments = !con(
      (ins Variadic<AnyMemRef>:$inputs, Variadic<AnyMemRef>:$outputs),
      Lhlo_TwinOf<Hlo_CustomCallOp>.attrs);
  let assemblyFormat = buffersFormat # "attr-dict";
  let extraClassDeclaration = [{
    void getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
      getTwinEffects(*this, effects);
    }
  }];
  let hasVerifier = 1;
}

#endif // MLIR_HLO_DIALECT_LMHLO_TWINOPS_TD
