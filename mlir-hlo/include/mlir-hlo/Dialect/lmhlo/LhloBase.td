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
    An op reads the buffers in `ins`, and writes every element of those in
    `outs`. An elementwise op may write a buffer that it reads. Otherwise an
    output overlaps none of the op's other buffers. A buffer has the storage
    shape of the tensor that it holds, and may have any strides. Regions still
    hold `mhlo` ops on tensors.
  }];
  let dependentDialects = ["::mlir::mhlo::MhloDialect"];
  let extraClassDeclaration = [{
  private:
    void registerTwinOps();
  }];
}

def Lhlo_TwinOpInterface : OpInterface<"TwinOpInterface"> {
  let cppNamespace = "::mlir::lmhlo";
  let description = [{
    An op that does on buffers what the `mhlo` op of its name does on tensors.
  }];
  let methods = [
    InterfaceMethod<"The buffers that hold the operands of the `mhlo` op.",
      "::mlir::OperandRange", "getInputs">,
    InterfaceMethod<"The buffers that take its results.",
      "::mlir::OperandRange", "getOutputs">
  ];
}

// An op that may have any number of inputs and of outputs.
class Lhlo_Op<string mnemonic, list<Trait> traits = []>
    : Op<Lmhlo_Dialect, mnemonic, traits # [AttrSizedOperandSegments]> {
  dag buffers = (ins Arg<Variadic<AnyMemRef>, "", [MemRead]>:$inputs,
                     Arg<Variadic<AnyMemRef>, "", [MemWrite]>:$outputs);
  string buffersFormat = [{
    `ins` `(` ($inputs^ `:` type($inputs))? `)`
    `outs` `(` ($outputs^ `:` type($outputs))? `)`
  }];
}

#endif // MLIR_HLO_DIALECT_LMHLO_LHLOBASE_TD
