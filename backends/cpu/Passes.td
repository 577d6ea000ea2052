#ifndef DISC_BACKENDS_CPU_PASSES_TD
#define DISC_BACKENDS_CPU_PASSES_TD

include "mlir/Pass/PassBase.td"

def ArchitectureOption : Option<"architecture", "architecture", "std::string",
    "", "The CPU, as after the colon in --target; by default this machine's">;

def GenerateKernelsPass : Pass<"disc-cpu-generate-kernels", "ModuleOp"> {
  let summary = "Replaces each fusion by launches of CPU kernels";
  let description = [{
    A kernel is a function in the nested module `@kernels`, on flat buffers and
    explicit vectors. It computes a range of work items, and knows nothing of
    threads. Fusions with equal bodies share their kernels. Needs the execution
    context.

    ```mlir
    lmhlo.fusion row ins(%x) outs(%y) symbols(%n) { ... }
    ```
    becomes
    ```mlir
    disc_ral.launch %context @kernels::@row_0 grid(%n) ...
    module @kernels {
      func.func @row_0(%x, %y, %scratch, %n, %begin, %end) { ... }
    }
    ```
  }];
  let options = [ArchitectureOption];
  let dependentDialects = [
    "arith::ArithDialect", "disc_ral::RalDialect", "func::FuncDialect",
    "LLVM::LLVMDialect", "math::MathDialect", "memref::MemRefDialect",
    "scf::SCFDialect", "vector::VectorDialect"
  ];
}

def OutlineLoopsPass : Pass<"disc-cpu-outline-loops", "ModuleOp"> {
  let summary = "Makes one kernel of a loop that launches only tiny ones";
  let description = [{
    A step on a few scalars takes less time than its launches and allocations.
    In the new kernel the launches are inlined, and small buffers are on the
    stack, where LLVM turns them into registers. A large buffer must be updated
    in place. A loop stays if it has a check, or work for several threads. Needs
    `--disc-cpu-generate-kernels`.

    ```mlir
    %last = scf.for %i = %c0 to %n step %c1 iter_args(%state = %first) {
      %next = memref.alloc() : memref<f32>
      disc_ral.launch %context @kernels::@loop_0 ... buffers(%state, %next)
      scf.yield %next
    }
    ```
    becomes
    ```mlir
    disc_ral.launch %context @kernels::@sequence ... buffers(%first) scalars(%n)
    ```
  }];
  let dependentDialects = [
    "arith::ArithDialect", "func::FuncDialect", "memref::MemRefDialect",
    "scf::SCFDialect", "vector::VectorDialect"
  ];
}

def ExpandMinMaxPass : Pass<"disc-cpu-expand-min-max"> {
  let summary = "Spells the float minimum and maximum in x86's own instructions";
  let description = [{
    x86 has no instruction that honours both NaN and signed zeros. LLVM makes one
    of a chain of blends, on which a row's maximum waits. This form has half the
    latency. An op with a constant operand stays, since LLVM does well on it.

    ```mlir
    %m = arith.maximumf %x, %y
    ```
    becomes `isNan(x, y) | (x > y ? x : y) & (y > x ? y : x)`, on the bits.
  }];
  let dependentDialects = ["arith::ArithDialect"];
}

def ExportKernelsPass : Pass<"disc-cpu-export-kernels", "ModuleOp"> {
  let summary = "Gives each kernel the signature that the CPU driver calls";
  let description = [{
    Runs on the module `@kernels`. Each kernel becomes private, and its name
    goes to a `disc_cpu_kernel` that unpacks the arguments and calls it.

    ```mlir
    func.func @row_0(%x: memref<?xf32>, ...)
    ```
    becomes
    ```mlir
    func.func private @row_0.body(%x: memref<?xf32>, ...)
    func.func @row_0(%buffers: !llvm.ptr, %scalars: !llvm.ptr, %begin: index,
                     %end: index, %scratch: !llvm.ptr)
    ```
  }];
  let dependentDialects = ["arith::ArithDialect", "LLVM::LLVMDialect"];
}

def AttachBinaryPass : Pass<"disc-cpu-attach-binary", "ModuleOp"> {
  let summary = "Compiles the kernels to an object file";
  let description = [{
    Runs on the module `@kernels`, once that is in the LLVM dialect.

    ```mlir
    module @kernels { llvm.func @row_0 ... }
    ```
    becomes
    ```mlir
    module @kernels attributes {disc_ral.binary = "\7FELF..."} { ... }
    ```
  }];
  let options = [
    ArchitectureOption,
    Option<"dumpPrefix", "dump-prefix", "std::string", "",
           "Where to leave the LLVM IR and the assembly">
  ];
}

#endif // DISC_BACKENDS_CPU_PASSES_TD
