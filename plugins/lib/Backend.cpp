#include "disc/Plugins/Backend.h"

#include "Pipeline.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::disc {

static std::vector<std::unique_ptr<Backend>> &getBackends() {
  static std::vector<std::unique_ptr<Backend>> backends;
  return backends;
}

void registerBackend(std::unique_ptr<Backend> backend) {
  registerBackendPipeline(*backend);
  getBackends().push_back(std::move(backend));
}

llvm::Expected<const Backend &> findBackend(StringRef device) {
  SmallVector<StringRef> devices;
  for (const std::unique_ptr<Backend> &backend : getBackends()) {
    if (backend->getDevice() == device)
      return *backend;
    devices.push_back(backend->getDevice());
  }
  return llvm::createStringError(
      "no plugin provides the target '" + device + "'; " +
      (devices.empty() ? "no backend is loaded"
                       : "the targets are: " + llvm::join(devices, ", ")));
}

} // namespace mlir::disc
