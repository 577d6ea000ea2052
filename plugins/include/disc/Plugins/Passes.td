#ifndef DISC_PLUGINS_PASSES_TD
#define DISC_PLUGINS_PASSES_TD

include "mlir/Pass/PassBase.td"

def SelectEntryPass : Pass<"disc-select-entry", "::mlir::ModuleOp"> {
  let summary = "Make the function to compile `@main`, and mark its weights";
  let description = [{
    The entry is the function that `entry` names, else `@main`, else the only
    public one. It becomes the one public function, under the name `@main`.
    Only an initializer from `--mhlo-hoist-weights` stays public beside it.

    With `weights=1=bias`,

    ```mlir
    func.func @dense(%x: tensor<?xf32>, %b: tensor<8xf32>)
    ```

    becomes

    ```mlir
    func.func @main(%x: tensor<?xf32>, %b: tensor<8xf32> {mhlo.weight = "bias"})
    ```
  }];
  let options = [
    Option<"entry", "entry", "std::string", "", "The function to compile">,
    ListOption<"weights", "weights", "std::string",
               "The arguments bound at load: INDEX, INDEX=NAME or FIRST-LAST">
  ];
}

#endif // DISC_PLUGINS_PASSES_TD
