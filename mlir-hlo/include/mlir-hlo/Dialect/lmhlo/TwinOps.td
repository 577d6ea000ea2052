// An op on buffers for each mhlo op that computes tensors.

#ifndef MLIR_HLO_DIALECT_LMHLO_TWINOPS_TD
#define MLIR_HLO_DIALECT_LMHLO_TWINOPS_TD

include "mlir-hlo/Dialect/lmhlo/LhloBase.td"
include "mlir-hlo/Dialect/mhlo/HloOps.td"

class Lhlo_TwinOp<Hlo_TensorOp source> : Lhlo_Op<source.opName> {
  let summary = source.summary;
  let description = "`mhlo." # source.opName # [{` on buffers, with the same
    attributes, regions and constraints. Its operands are in `ins`, and its
    results in `outs`. `tensor_types` is the type of that op, and is needed only
    to keep symbolic shapes and layouts.

    ```mlir
    lmhlo.}] # source.opName # [{ ins(...) outs(%y : memref<?x4xf32>) {...}
    ```
  }];
  let arguments = !con(buffers, source.attrs,
      (ins OptionalAttr<TypeAttrOf<FunctionType>>:$tensor_types));
  let regions = source.regions;
  let assemblyFormat = buffersFormat #
      !if(!empty(source.regions), "attr-dict", "attr-dict-with-keyword regions");
  let extraClassDefinition = [{
    ::llvm::LogicalResult $cppClass::verifyRegions() {
      return verifyTwin(*this, getInputs(), getOutputs(), getTensorTypes());
    }
  }];
}

// A constant computes nothing: it becomes a `memref.global`.
foreach source = !filter(op, !instances<Hlo_TensorOp>(),
                         !ne(op, Hlo_ConstantOp)) in
  def "L" # !cast<string>(source) : Lhlo_TwinOp<source>;

#endif // MLIR_HLO_DIALECT_LMHLO_TWINOPS_TD
