#ifndef DISC_RAL_DIALECT_RALOPS_TD
#define DISC_RAL_DIALECT_RALOPS_TD

include "mlir-hlo/Dialect/mhlo/HloAttrs.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"

def Ral_Dialect : Dialect {
  let name = "disc_ral";
  let cppNamespace = "::mlir::disc_ral";
  let summary = "Calls from compiled host code to the runtime";
  let description = [{
    RAL is the runtime abstraction layer. Compiled code knows nothing of its
    host or of the device's API: it has a context, and each op of this dialect
    is one call through that context. `disc/abi/ral.h` is the same interface
    in C.

    A buffer is a contiguous `memref`. It is in device memory, and opaque to
    host code, unless its memory space is `#disc_ral.host`.
  }];
  let dependentDialects = ["::mlir::mhlo::MhloDialect"];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
}

def Ral_ContextType : TypeDef<Ral_Dialect, "Context"> {
  let mnemonic = "context";
  let summary = "the state of one call of a model";
  let description = [{
    It is the one argument of an entry, and the first operand of each op of this
    dialect.

    ```mlir
    func.func @main(%context: !disc_ral.context)
    ```
  }];
}

def Ral_HostMemoryAttr : AttrDef<Ral_Dialect, "HostMemory"> {
  let mnemonic = "host";
  let summary = "The memory space of buffers that host code may read";
  let description = [{
    A buffer with no memory space is on the device.

    ```mlir
    memref<2xi64, #disc_ral.host>
    ```
  }];
}

def Ral_Buffer : ConfinedType<AnyMemRef,
    [CPred<"::llvm::cast<::mlir::MemRefType>($_self).getLayout().isIdentity()">],
    "contiguous memref", "::mlir::MemRefType">;

def Ral_IndexAttr : ConfinedAttr<I64Attr, [IntNonNegative]>;

class Ral_Op<string mnemonic, list<Trait> traits = []>
    : Op<Ral_Dialect, mnemonic, traits>;

class Ral_RecvOp<string mnemonic, Type type> : Ral_Op<mnemonic> {
  let arguments = (ins Ral_ContextType:$ctx, Ral_IndexAttr:$index);
  let results = (outs type:$result);
  let assemblyFormat = "$ctx `[` $index `]` attr-dict `:` type($result)";
}

def Ral_RecvInputOp : Ral_RecvOp<"recv_input", AnyType> {
  let summary = "Receives an input of the call";
  let description = [{
    The runtime has checked its type, rank and static extents. The inputs of an
    initializer are the bound weights.

    ```mlir
    %x = disc_ral.recv_input %context[0] : memref<?x48xf32>
    ```
  }];
}

def Ral_RecvWeightOp : Ral_RecvOp<"recv_weight", AnyStaticShapeMemRef> {
  let summary = "Receives an output of the initializer";
  let description = [{
    ```mlir
    %packed = disc_ral.recv_weight %context[2] : memref<96x384x16xf32>
    ```
  }];
}

def Ral_RecvConstantOp : Ral_RecvOp<"recv_constant", AnyStaticShapeMemRef> {
  let summary = "Receives a constant of the artifact";
  let description = [{
    The index is into the module's attribute `disc_ral.constants`.

    ```mlir
    %table = disc_ral.recv_constant %context[0] : memref<100xf32>
    ```
  }];
}

def Ral_SendOutputOp : Ral_Op<"send_output"> {
  let summary = "Hands over an output of the call";
  let description = [{
    A buffer that was allocated for this output is taken over, and any other is
    copied.

    ```mlir
    disc_ral.send_output %context[0], %y : memref<?x48xf32>
    ```
  }];
  let arguments = (ins Ral_ContextType:$ctx, Ral_IndexAttr:$index,
                       AnyType:$value);
  let assemblyFormat =
      "$ctx `[` $index `]` `,` $value attr-dict `:` type($value)";
}

def Ral_AllocOp : Ral_Op<"alloc"> {
  let summary = "Allocates a buffer";
  let description = [{
    The buffer lasts until `disc_ral.dealloc` or the end of the call. `output`
    names the output that it will become, so that the host can supply its
    memory.

    ```mlir
    %y = disc_ral.alloc %context(%rows) output 0 : memref<?x48xf32>
    ```
  }];
  let arguments = (ins Ral_ContextType:$ctx, Variadic<Index>:$dynamic_sizes,
                       OptionalAttr<Ral_IndexAttr>:$output);
  let results = (outs Ral_Buffer:$result);
  let assemblyFormat = [{
    $ctx `(` $dynamic_sizes `)` (`output` $output^)? attr-dict
    `:` type($result)
  }];
  let hasVerifier = 1;
}

def Ral_DeallocOp : Ral_Op<"dealloc"> {
  let summary = "Frees the result of `disc_ral.alloc`";
  let description = [{
    ```mlir
    disc_ral.dealloc %context, %arena : memref<?xi8>
    ```
  }];
  let arguments = (ins Ral_ContextType:$ctx, Ral_Buffer:$buffer);
  let assemblyFormat = "$ctx `,` $buffer attr-dict `:` type($buffer)";
}

def Ral_CopyOp : Ral_Op<"copy", [AllShapesMatch<["source", "target"]>,
                                 AllElementTypesMatch<["source", "target"]>]> {
  let summary = "Copies a buffer, between any two kinds of memory";
  let description = [{
    It runs in order with launches. A copy to host memory is complete on return.

    ```mlir
    disc_ral.copy %context, %count, %copy
        : memref<i32> to memref<i32, #disc_ral.host>
    ```
  }];
  let arguments = (ins Ral_ContextType:$ctx, Ral_Buffer:$source,
                       Ral_Buffer:$target);
  let assemblyFormat = [{
    $ctx `,` $source `,` $target attr-dict
    `:` type($source) `to` type($target)
  }];
}

def Ral_LaunchOp : Ral_Op<"launch", [AttrSizedOperandSegments]> {
  let summary = "Runs a kernel";
  let description = [{
    `grid` and `block` have one to three extents. On a GPU they count workgroups
    and their threads. On a CPU they are the number of work items, and the
    fewest that are worth a thread. `scratch` is the bytes that are private to
    each workgroup or CPU thread. An empty grid runs nothing.

    `inputs` promises that the kernel only reads that many of the first buffers,
    and stays within each buffer. A driver may then overlap it with other work.

    ```mlir
    disc_ral.launch %context, @kernels::@row_0
        grid(%rows) block(%c8) scratch(%c0)
        buffers(%x, %y : memref<?x?xf32>, memref<?x?xf32>)
        scalars(%rows, %columns) inputs(1)
    ```
  }];
  let arguments = (ins Ral_ContextType:$ctx, SymbolRefAttr:$kernel,
                       Variadic<Index>:$grid, Variadic<Index>:$block,
                       Index:$scratch_bytes, Variadic<Ral_Buffer>:$buffers,
                       Variadic<Index>:$scalars,
                       OptionalAttr<Ral_IndexAttr>:$input_count);
  let assemblyFormat = [{
    $ctx `,` $kernel `grid` `(` $grid `)` `block` `(` $block `)`
    `scratch` `(` $scratch_bytes `)`
    (`buffers` `(` $buffers^ `:` type($buffers) `)`)?
    (`scalars` `(` $scalars^ `)`)? (`inputs` `(` $input_count^ `)`)? attr-dict
  }];
  let hasVerifier = 1;
}

def Ral_CallOp : Ral_Op<"call", [AttrSizedOperandSegments]> {
  let summary = "Calls a function of a library, on buffers in host memory";
  let description = [{
    The runtime finds the function when it loads the model. `interleaved` lists
    the buffers that the function sees as complex, without their last dimension.

    ```mlir
    disc_ral.call %context, <"lapack", "cholesky", {uplo = 85}>
        ins(%a : memref<?x?xf32, #disc_ral.host>)
        outs(%l : memref<?x?xf32, #disc_ral.host>)
    ```
  }];
  let arguments = (ins Ral_ContextType:$ctx, Hlo_CalleeAttr:$callee,
      Variadic<Ral_Buffer>:$inputs, Variadic<Ral_Buffer>:$outputs,
      DefaultValuedOptionalAttr<DenseI64ArrayAttr, "{}">:$interleaved);
  let assemblyFormat = [{
    $ctx `,` $callee `ins` `(` ($inputs^ `:` type($inputs))? `)`
    `outs` `(` $outputs `:` type($outputs) `)` attr-dict
  }];
  let hasVerifier = 1;
}

def Ral_CheckOp : Ral_Op<"check"> {
  let summary = "Fails the call unless a condition holds";
  let description = [{
    On failure the function returns at once. `{0}`, `{1}`, ... in the message
    stand for the values.

    ```mlir
    disc_ral.check %context, %equal, "input 1 has {0} rows, not {1}" [%m, %n]
    ```
  }];
  let arguments = (ins Ral_ContextType:$ctx, I1:$condition,
                       StrAttr:$message, Variadic<Index>:$values);
  let assemblyFormat =
      "$ctx `,` $condition `,` $message (` ` `[` $values^ `]`)? attr-dict";
}

def Ral_ReturnIfFailedOp : Ral_Op<"return_if_failed"> {
  let summary = "Leaves the function if an earlier call has failed";
  let description = [{
    ```mlir
    disc_ral.return_if_failed %context
    ```
  }];
  let arguments = (ins Ral_ContextType:$ctx);
  let assemblyFormat = "$ctx attr-dict";
}

#endif // DISC_RAL_DIALECT_RALOPS_TD
