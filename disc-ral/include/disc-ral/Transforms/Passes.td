#ifndef DISC_RAL_TRANSFORMS_PASSES_TD
#define DISC_RAL_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def InjectExecutionContextPass
    : Pass<"disc-ral-inject-execution-context", "::mlir::ModuleOp"> {
  let summary = "Make the entry exchange its inputs and results through RAL";
  let description = [{
    The entry's only argument becomes the context. It receives its inputs at
    the start, and sends its results at every return. An argument with the
    attribute `mhlo.prepared` is received as a weight. A function with the
    attribute `mhlo.initializer` is a second entry. The functions that an entry
    calls get the context as their first argument.

    ```mlir
    func.func @main(%x: memref<?xf32>) -> memref<?xf32> {
      return %x : memref<?xf32>
    }
    ```

    becomes

    ```mlir
    func.func @main(%context: !disc_ral.context) attributes {disc_ral.entry} {
      %x = disc_ral.recv_input %context[0] : memref<?xf32>
      disc_ral.send_output %context[0], %x : memref<?xf32>
      return
    }
    ```
  }];
  let options = [
    Option<"entryFuncName", "entry-func-name", "std::string", "\"main\"",
           "The name of the entry function">
  ];
  let dependentDialects = ["::mlir::disc_ral::RalDialect"];
}

def PlaceBuffersPass : Pass<"disc-ral-place-buffers", "::mlir::ModuleOp"> {
  let summary = "Put buffers on the device, and bring to the host what it reads";
  let description = [{
    Needs the execution context. Constant globals move to the module's table
    `disc_ral.constants`, from which the runtime puts them on the device. The
    table keeps what it already holds, so several targets can share one.
    Each `memref.copy` becomes a `disc_ral.copy`.

    Each `memref.load` comes to read host memory. Where the device shares the
    host's memory, that takes only a `memref.memory_space_cast`. Elsewhere,

    ```mlir
    %n = memref.load %count[] : memref<i32>
    ```

    becomes

    ```mlir
    %copy = memref.alloc() : memref<i32, #disc_ral.host>
    disc_ral.copy %context, %count, %copy
        : memref<i32> to memref<i32, #disc_ral.host>
    %n = memref.load %copy[] : memref<i32, #disc_ral.host>
    ```

    Each `lmhlo.library_call` becomes a `disc_ral.call`. Its inputs come to the
    host in the same way, and its outputs are copied back.
  }];
  let options = [
    Option<"sharedMemory", "shared-memory", "bool", "false",
           "Whether host code can read device memory where it is">
  ];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def PlanMemoryPass : Pass<"disc-ral-plan-memory", "::mlir::func::FuncOp"> {
  let summary = "Let temporaries share an arena";
  let description = [{
    Needs the execution context. Replaces each `memref.alloc`, and frees by
    liveness in place of a `memref.dealloc` in the same block. A buffer that
    control flow hands on is allocated alone, and freed where the program says.

    Temporaries whose sizes are `mhlo.extent` ops become views of one
    allocation, at 64-byte-aligned offsets. Two share a place only if no op
    needs both. An `mhlo.symbol` starts a new arena, since sizes that use it are
    not known earlier. Each `mhlo.require` moves up to the symbol before it, so
    that no arena is sized by an extent that has yet to be checked.

    A buffer that is sent as an output is allocated for that output.

    ```mlir
    %n = mhlo.extent s0
    %t = memref.alloc(%n) : memref<?x16xf32>
    ```

    becomes

    ```mlir
    %bytes = mhlo.extent 64*s0
    %arena = disc_ral.alloc %context(%bytes) : memref<?xi8>
    %offset = mhlo.extent 0
    %t = memref.view %arena[%offset][%n] : memref<?xi8> to memref<?x16xf32>
    ...
    disc_ral.dealloc %context, %arena : memref<?xi8>
    ```
  }];
  let dependentDialects = ["::mlir::mhlo::MhloDialect"];
}

def GuardLoopsPass : Pass<"disc-ral-guard-loops", "::mlir::func::FuncOp"> {
  let summary = "End loops once the call has failed";
  let description = [{
    Needs the execution context. After a failure RAL calls do nothing, so a
    counted loop would idle through all its remaining iterations.

    ```mlir
    scf.for %i = %zero to %n step %one {
      ...
    ```

    becomes

    ```mlir
    scf.for %i = %zero to %n step %one {
      disc_ral.return_if_failed %context
      ...
    ```
  }];
}

def LowerExtentsPass : Pass<"disc-ral-lower-extents", "::mlir::func::FuncOp"> {
  let summary = "Turn symbols, extents and requirements into arithmetic";
  let description = [{
    Needs the execution context. An extent whose computation overflows is the
    largest 64-bit integer, which no allocation can satisfy, and a requirement
    whose computation overflows fails.

    ```mlir
    mhlo.symbol s0 = %rows
    mhlo.require s0 >= 0, "negative"
    ```

    becomes

    ```mlir
    %s0 = arith.index_cast %rows : index to i64
    %holds = arith.cmpi sge, %s0, %zero : i64
    disc_ral.check %context, %holds, "negative"
    ```
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::LLVM::LLVMDialect"];
}

def LowerToLlvmPass : Pass<"disc-ral-lower-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Turn RAL ops and buffers into calls through the C table";
  let description = [{
    Needs unstructured control flow, and leaves `func` and `cf` ops for their
    own conversions. A buffer becomes a handle, a byte offset and its dynamic
    extents. The entries take the names in `disc/abi/ral.h`. `@kernels` is
    erased, and leaves its binary and the launched names on the module. The
    calls of libraries are listed there too.

    ```mlir
    disc_ral.dealloc %context, %arena : memref<?xi8>
    ```

    becomes

    ```mlir
    %api = llvm.load %context : !llvm.ptr -> !llvm.ptr
    %field = llvm.getelementptr %api[40] : (!llvm.ptr) -> !llvm.ptr, i8
    %dealloc = llvm.load %field : !llvm.ptr -> !llvm.ptr
    llvm.call %dealloc(%context, %handle) : !llvm.ptr, (!llvm.ptr, !llvm.ptr) -> ()
    ```
  }];
  let dependentDialects = ["::mlir::cf::ControlFlowDialect",
                           "::mlir::LLVM::LLVMDialect"];
}

#endif // DISC_RAL_TRANSFORMS_PASSES_TD
