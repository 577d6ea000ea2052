// What `--disc-select-entry` shares with the compiler's driver.

#ifndef DISC_PLUGINS_LIB_ENTRY_H
#define DISC_PLUGINS_LIB_ENTRY_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::disc {

/// The function called `name`, else `@main`, else the only public one. After
/// reporting an error, it gives null.
func::FuncOp findEntry(ModuleOp module, StringRef name);

/// The function that `--mhlo-hoist-weights` made, or null.
func::FuncOp findInitializer(ModuleOp module);

/// Checks that the entry takes what the initializer gives, if there is one.
LogicalResult verifyPreparedArguments(func::FuncOp entry);

/// The arguments that one `--weight` names.
struct WeightRange {
  static FailureOr<WeightRange> parse(StringRef specification, Location loc);

  std::string getName(unsigned index) const {
    return name.empty() ? std::to_string(index) : name.str();
  }

  unsigned first = 0;
  unsigned last = 0;
  StringRef name;
};

} // namespace mlir::disc

#endif // DISC_PLUGINS_LIB_ENTRY_H
