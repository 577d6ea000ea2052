#include "lib/Context.h"

#include "lib/Arguments.h"
#include "lib/InitFrame.h"
#include "lib/Machine.h"
#include "lib/Profile.h"
#include "lib/Weights.h"
#include "support/Error.h"

#include <algorithm>

namespace disc {

/// Gives each driver that has a target, once.
static std::vector<std::string> getDrivers(const disc_artifact_info &model) {
  std::vector<std::string> drivers;
  for (const disc_target &target : std::span(model.targets, model.target_count))
    if (std::ranges::find(drivers, target.device) == drivers.end())
      drivers.emplace_back(target.device);
  return drivers;
}

std::vector<FoundDevice> findDevicesFor(const Artifact &artifact,
                                        std::string_view request) {
  std::vector<FoundDevice> devices;
  std::string others;
  for (const std::string &driver : getDrivers(artifact.getInfo())) {
    DeviceRequest wanted =
        DeviceRequest::parse(request == "auto" ? driver : request);
    if (wanted.driver == driver)
      std::ranges::move(findDevices(wanted), std::back_inserter(devices));
    others += concat(others.empty() ? "" : ", ", driver);
  }
  if (devices.empty())
    throw Error(DISC_UNAVAILABLE, "the model is compiled for [", others,
                "], not for ", request);
  return devices;
}

static std::atomic<uint64_t> contextCount = 0;

Context::Context(std::shared_ptr<const Artifact> artifact,
                 const disc_driver &driver, const DeviceName &name,
                 const disc_context_options &options)
    : artifact(std::move(artifact)),
      device(SharedDevice::open(driver, name, options.threads)),
      lastingMemory(*device), serial(contextCount++) {
  resources.device = &*device;
  info.threads = device->getThreads();
  info.device = device->getName().c_str();
  loadFirstRunnableTarget(name.driver);
  placeConstants();
  prepareWeights(options);
  // Constants that only the initializer reads need not stay in memory.
  this->artifact->releasePages();
}

void Context::loadFirstRunnableTarget(const std::string &driver) {
  const disc_artifact_info &model = artifact->getInfo();
  std::string refusal;
  for (size_t index = 0; index < model.target_count; ++index) {
    try {
      if (model.targets[index].device == driver)
        return loadTarget(index);
    } catch (const Error &error) {
      if (error.getStatus() != DISC_UNAVAILABLE)
        throw;
      refusal = error.what();
    }
  }
  throw Error(DISC_UNAVAILABLE, refusal);
}

void Context::loadTarget(size_t index) {
  const disc_target &target = artifact->getInfo().targets[index];
  const TargetCode &code = artifact->getCode(index);
  checkMachine(code.machine, code.features);
  resources.calls =
      std::vector<LibraryCall>(code.calls.begin(), code.calls.end());
  resources.kernels = &kernels.emplace(
      *device,
      disc_driver_binary{
          target.architecture, code.kernels.data(), std::ssize(code.kernels),
          static_cast<int64_t>(target.kernel_count), target.kernel_names,
          code.linked ? code.linked->kernels : nullptr});
  findEntries(code);
  if (!entry)
    throw Error(DISC_BAD_FORMAT, "the model has no " DISC_RAL_MAIN_SYMBOL);
  info.target = &target;
  siteText = code.sites;
}

void Context::findEntries(const TargetCode &code) {
  if (code.linked) {
    entry = code.linked->entry;
    initializer = code.linked->initializer;
    return;
  }
  hostCode.emplace("disc-host-code", code.host);
  entry = hostCode->find<disc_ral_entry>(DISC_RAL_MAIN_SYMBOL);
  initializer = hostCode->find<disc_ral_entry>(DISC_RAL_INIT_SYMBOL);
}

void Context::placeConstants() {
  if (artifact->getConstants().empty())
    return;
  Stream stream(*device);
  for (std::string_view constant : artifact->getConstants()) {
    void *handle = const_cast<char *>(constant.data());
    if (!device->sharesHostMemory()) {
      handle = lastingMemory.allocate(std::ssize(constant));
      stream.copy(Place::onDevice(handle), Place::onHost(constant.data()),
                  std::ssize(constant));
    }
    resources.constants.push_back(handle);
  }
  stream.wait();
}

void Context::prepareWeights(const disc_context_options &options) {
  const disc_artifact_info &model = artifact->getInfo();
  Weights weights({model.weights, model.weight_count}, options, *device);
  if (std::ranges::any_of(weights.getValues(), isForeign))
    device->wait();
  if (initializer)
    resources.weights = InitFrame(resources, lastingMemory)
                            .prepare(initializer, weights.getValues());
}

std::span<const Site> Context::getSites() {
  std::scoped_lock lock(frameMutex);
  if (sites.empty())
    sites = readSites(siteText);
  return sites;
}

/// Borrows the frame that was used last, whose memory is likely in cache.
/// Splicing moves it between lists with no allocation.
class Context::FrameLease {
public:
  explicit FrameLease(Context &context) : context(context) {
    if (std::scoped_lock lock(context.frameMutex);
        !context.idleFrames.empty()) {
      held.splice(held.end(), context.idleFrames, context.idleFrames.begin());
      return;
    }
    held.emplace_back(context.resources, *context.device,
                      context.artifact->getInfo());
  }

  ~FrameLease() {
    std::scoped_lock lock(context.frameMutex);
    context.idleFrames.splice(context.idleFrames.begin(), held);
  }

  CallFrame *operator->() { return &held.front(); }

private:
  Context &context;
  std::list<CallFrame> held;
};

void Context::call(const disc_call_options &options,
                   std::span<const disc_tensor> inputs,
                   std::span<disc_tensor> outputs) {
  const disc_artifact_info &model = artifact->getInfo();
  if (inputs.size() != model.input_count)
    throw Error(DISC_INVALID_ARGUMENT, "the model takes ",
                pluralize(model.input_count, "input"), ", but was given ",
                inputs.size());
  if (outputs.size() != model.output_count)
    throw Error(DISC_INVALID_ARGUMENT, "the model has ",
                pluralize(model.output_count, "output"), ", but was asked for ",
                outputs.size());
  for (size_t index = 0; index < inputs.size(); ++index)
    checkArgument(inputs[index], model.inputs[index], *device, "input", index);
  if (!Profile::isAnyRunning())
    return FrameLease(*this)->call(entry, options, inputs, outputs, nullptr);
  Recorder recorder(*info.target, getSites());
  FrameLease(*this)->call(entry, options, inputs, outputs, &recorder);
  // The outputs are the caller's now, so a profile must not fail the call.
  guard([&] { Profile::submit(serial, recorder); });
}

} // namespace disc
