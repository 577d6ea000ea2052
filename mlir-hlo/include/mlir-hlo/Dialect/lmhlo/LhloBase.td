// The dialect, and what all its ops have in common.

#ifndef MLIR_HLO_DIALECT_LMHLO_LHLOBASE_TD
#define MLIR_HLO_DIALECT_LMHLO_LHLOBASE_TD

include "mlir-hlo/Dialect/mhlo/HloAttrs.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Lmhlo_Dialect : Dialect {
  let name = "lmhlo";
  let cppNamespace = "::mlir::lmhlo";
  let summary = "HLO on buffers";
  let description = [{
    An op reads the buffers in `ins` and writes those in `outs`, which overlap
    none of its other buffers. A buffer has the storage shape of the tensor that
    it holds. Regions still hold `mhlo` ops on tensors.
  }];
  let dependentDialects = ["::mlir::mhlo::MhloDialect"];
  let extraClassDeclaration = [{
  private:
    void registerTwinOps();
  }];
}

class Lhlo_Op<string mnemonic, list<Trait> traits = []>
    : Op<Lmhlo_Dialect, mnemonic, traits # [AttrSizedOperandSegments]> {
  dag buffers = (ins Arg<Variadic<AnyMemRef>, "", [MemRead]>:$inputs,
                     Arg<Variadic<AnyMemRef>, "", [MemWrite]>:$outputs);
  string buffersFormat = [{
    `ins` `(` ($inputs^ `:` type($inputs))? `)`
    `outs` `(` $outputs `:` type($outputs) `)`
  }];
  let hasRegionVerifier = 1;
}

#endif // MLIR_HLO_DIALECT_LMHLO_LHLOBASE_TD
