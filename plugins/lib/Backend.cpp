#include "disc/Plugins/Backend.h"

#include "Pipeline.h"
#include "llvm/ADT/SetVector.h"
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

static SetVector<StringRef> getDevices() {
  SetVector<StringRef> devices;
  for (const std::unique_ptr<Backend> &backend : getBackends())
    devices.insert(backend->getDevice());
  return devices;
}

static llvm::Error listTargets(const Twine &problem) {
  return llvm::createStringError(
      problem + "; " +
      (getBackends().empty()
           ? "no backend is loaded"
           : "the targets are: " + llvm::join(getDevices(), ", ")));
}

llvm::Expected<const Backend &> findBackend(StringRef device) {
  for (const std::unique_ptr<Backend> &backend : getBackends())
    if (backend->getDevice() == device)
      return *backend;
  return listTargets("no plugin provides the target '" + device + "'");
}

llvm::Expected<StringRef> findOnlyDevice() {
  if (getDevices().size() != 1)
    return listTargets("name a target with --target");
  return getBackends().front()->getDevice();
}

} // namespace mlir::disc
