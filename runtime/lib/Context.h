#ifndef DISC_LIB_CONTEXT_H
#define DISC_LIB_CONTEXT_H

#include "lib/Artifact.h"
#include "lib/CallFrame.h"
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
  ~Context() { outputPool->close(); }

  const disc_context_info &getInfo() const { return info; }

  /// Is thread-safe.
  void call(std::span<const disc_tensor> inputs,
            std::span<disc_tensor> outputs);

private:
  class FrameLease;

  void loadFirstRunnableTarget(const std::string &driver);
  void loadTarget(size_t index);
  void placeConstants();
  void prepareWeights(const disc_context_options &options);

  std::shared_ptr<const Artifact> artifact;
  Device device;
  std::optional<Kernels> kernels;
  std::optional<SharedObject> hostCode;
  disc_ral_entry entry = nullptr;
  LastingMemory lastingMemory;
  Resources resources;
  disc_context_info info{};

  std::shared_ptr<OutputPool> outputPool = std::make_shared<OutputPool>();
  ForkSafeMutex frameMutex;
  std::list<CallFrame> idleFrames;
};

} // namespace disc

#endif // DISC_LIB_CONTEXT_H
