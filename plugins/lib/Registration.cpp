#include "disc/Plugins/Registration.h"

#include "disc-ral/Dialect/RalOps.h"
#include "disc-ral/Target/NativeCode.h"
#include "disc-ral/Transforms/Passes.h"
#include "disc/Plugins/Backend.h"
#include "disc/Plugins/Passes.h"
#include "mlir-hlo/Registration.h"

namespace mlir::disc {

#define GEN_PASS_REGISTRATION
#include "disc/Plugins/Passes.h.inc"

void registerDialects(DialectRegistry &registry) {
  hlo::registerDialects(registry);
  registry.insert<disc_ral::RalDialect>();
  disc_ral::registerNativeCodeDialects(registry);
  for (const std::unique_ptr<Backend> &backend : getBackends())
    backend->registerDialects(registry);
}

void registerPasses() {
  hlo::registerPasses();
  disc_ral::registerPasses();
  registerDiscPasses();
}

} // namespace mlir::disc
