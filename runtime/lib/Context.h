#ifndef DISC_LIB_CONTEXT_H
#define DISC_LIB_CONTEXT_H

#include "lib/Artifact.h"
#include "lib/CallFrame.h"
#include "lib/Drivers.h"
#include "lib/LastingMemory.h"
#include "support/SharedObject.h"

#include <list>
#include <optional>

namespace disc {

/// A model on a device: what lasts from call to call.
class Context {
public:
  Context(std::shared_ptr<const Artifact> artifact, const disc_driver &driver,
          const DeviceName &name, const disc_context_options &options);

  const disc_context_info &getInfo() const { return info; }

  /// Is thread-safe.
  void call(const disc_call_options &options,
            std::span<const disc_tensor> inputs,
            std::span<disc_tensor> outputs);

private:
  class FrameLease;

  void loadFirstRunnableTarget(const std::string &driver);
  void loadTarget(size_t index);
  void findEntries(const TargetCode &code);
  void placeConstants();
  void prepareWeights(const disc_context_options &options);
  std::span<const Site> getSites();

  std::shared_ptr<const Artifact> artifact;
  SharedDevice::User device;
  std::optional<Kernels> kernels;
  std::optional<SharedObject> hostCode;
  disc_ral_entry entry = nullptr, initializer = nullptr;
  LastingMemory lastingMemory;
  Resources resources;
  disc_context_info info{};

  /// Tells contexts apart in a profile, where an address could come again.
  const uint64_t serial;
  std::string_view siteText;
  /// Read by the first call that is profiled, under `frameMutex`.
  std::vector<Site> sites;

  ForkSafeMutex frameMutex;
  std::list<CallFrame> idleFrames;
};

/// Gives the devices that `request` ("auto", "cpu" or "cpu:0") matches and that
/// the artifact has a target for. It loads no other driver.
std::vector<FoundDevice> findDevicesFor(const Artifact &artifact,
                                        std::string_view request);

} // namespace disc

#endif // DISC_LIB_CONTEXT_H
