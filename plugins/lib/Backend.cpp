#include "disc/Plugins/Backend.h"

#include "Pipeline.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::disc {

static std::vector<std::unique_ptr<Backend>> &getStorage() {
  static std::vector<std::unique_ptr<Backend>> backends;
  return backends;
}

void registerBackend(std::unique_ptr<Backend> backend) {
  registerBackendPipeline(*backend);
  getStorage().push_back(std::move(backend));
}

ArrayRef<std::unique_ptr<Backend>> getBackends() { return getStorage(); }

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

static bool runsOnHost(const Backend &backend) {
  auto target = llvm::expectedToOptional(backend.createTarget(""));
  return target && (*target)->sharesHostMemory();
}

llvm::Expected<StringRef> findDefaultDevice() {
  for (const std::unique_ptr<Backend> &backend : getBackends())
    if (getDevices().size() == 1 || runsOnHost(*backend))
      return backend->getDevice();
  return listTargets("name a target with --target");
}

} // namespace mlir::disc
