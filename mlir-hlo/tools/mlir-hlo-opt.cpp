// Runs the passes of mlir-hlo on a file.

#include "mlir-hlo/Registration.h"
#include "mlir-hlo/Tools.h"
#include "mlir/Transforms/Passes.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::hlo::registerDialects(registry);
  mlir::hlo::registerPasses();
  mlir::registerTransformsPasses();
  return mlir::hlo::runOptTool(argc, argv, "mlir-hlo pass driver\n", registry);
}
