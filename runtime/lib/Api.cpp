// The C API, as a thin layer that checks pointers and catches exceptions.

#include "disc/runtime.h"

#include "lib/Arguments.h"
#include "lib/Context.h"
#include "lib/Profile.h"
#include "support/Error.h"
#include "support/Types.h"

using namespace disc;

struct disc_artifact {
  std::shared_ptr<const Artifact> shared;
};

struct disc_context : Context {
  using Context::Context;
};

struct disc_profile : Profile {};

namespace {
struct DeviceList : disc_device_list {
  DeviceList() : disc_device_list{} {
    for (const std::string &driver : listDrivers())
      for (const FoundDevice &found : findDevices({driver, std::nullopt}))
        storage.push_back({keep(found.getLabel()), found.description,
                           found.problem ? keep(*found.problem) : nullptr});
    count = storage.size();
    entries = storage.data();
  }

  const char *keep(const std::string &text) {
    return strings.emplace_back(text).c_str();
  }

  std::vector<disc_device_entry> storage;
  std::deque<std::string> strings;
};
} // namespace

static void requireNonNull(const void *pointer, const char *name) {
  if (!pointer)
    throw Error(DISC_INVALID_ARGUMENT, "the argument '", name, "' is null");
}

const char *disc_last_error() { return getLastError(); }

disc_status disc_device_list_create(disc_device_list **list) {
  return guard([&] {
    requireNonNull(list, "list");
    *list = new DeviceList;
  });
}

void disc_device_list_release(disc_device_list *list) {
  delete static_cast<DeviceList *>(list);
}

const char *disc_device_kind_name(disc_device_kind kind) {
  static constexpr const char *kNames[] = {"software", "CPU", "integrated GPU",
                                           "discrete GPU"};
  return static_cast<size_t>(kind) < std::size(kNames) ? kNames[kind] : nullptr;
}

const char *disc_type_name(disc_type type) {
  const TypeInfo *info = getTypeInfo(type);
  return info ? info->name.data() : nullptr;
}

size_t disc_type_size(disc_type type) {
  const TypeInfo *info = getTypeInfo(type);
  return info ? info->size : 0;
}

void disc_output_release(disc_output *owner) {
  if (owner)
    SharedDevice::releaseOutput(owner);
}

void disc_output_release_when_idle(disc_output *owner) {
  if (owner)
    SharedDevice::releaseBusyOutput(owner);
}

static std::shared_ptr<SharedDevice> openDevice(const char *name) {
  std::shared_ptr<SharedDevice> device = SharedDevice::findOpen(name);
  if (!device)
    useBestDevice(findDevices(DeviceRequest::parse(name)),
                  [&](const FoundDevice &found) {
                    device = SharedDevice::open(*found.driver, found.name,
                                                /*threads=*/0);
                  });
  return device;
}

disc_status disc_tensor_upload(const disc_tensor *tensor, const char *device,
                               disc_tensor *result) {
  return guard([&] {
    requireNonNull(tensor, "tensor");
    requireNonNull(device, "device");
    requireNonNull(result, "result");
    checkTensor(*tensor);
    if (tensor->device)
      throw Error(DISC_INVALID_ARGUMENT, "the tensor is on ", tensor->device,
                  ", and must be downloaded first");
    *result = openDevice(device)->transfer(*tensor);
  });
}

disc_status disc_tensor_download(const disc_tensor *tensor,
                                 disc_tensor *result) {
  return guard([&] {
    requireNonNull(tensor, "tensor");
    requireNonNull(result, "result");
    checkTensor(*tensor);
    if (!tensor->device)
      throw Error(DISC_INVALID_ARGUMENT,
                  "the tensor is already in host memory");
    std::shared_ptr<SharedDevice> source =
        tensor->owner ? tensor->owner->device : openDevice(tensor->device);
    checkPlace(*tensor, *source);
    if (isForeign(*tensor))
      source->wait();
    *result = source->transfer(*tensor);
  });
}

disc_status disc_artifact_load_file(const char *path,
                                    disc_artifact **artifact) {
  return guard([&] {
    requireNonNull(path, "path");
    requireNonNull(artifact, "artifact");
    File file = File::openForReading(path);
    *artifact = new disc_artifact{std::make_shared<Artifact>(file, path)};
  });
}

disc_status disc_artifact_load_memory(const void *data, size_t size,
                                      disc_artifact **artifact) {
  return guard([&] {
    requireNonNull(data, "data");
    requireNonNull(artifact, "artifact");
    File file = File::createInMemory("disc-artifact",
                                     {static_cast<const char *>(data), size});
    *artifact = new disc_artifact{std::make_shared<Artifact>(file, "<memory>")};
  });
}

disc_status disc_artifact_load_linked(const disc_linked_model *model,
                                      disc_artifact **artifact) {
  return guard([&] {
    requireNonNull(model, "model");
    requireNonNull(artifact, "artifact");
    *artifact = new disc_artifact{std::make_shared<Artifact>(*model)};
  });
}

const disc_artifact_info *
disc_artifact_get_info(const disc_artifact *artifact) {
  return artifact ? &artifact->shared->getInfo() : nullptr;
}

void disc_artifact_release(disc_artifact *artifact) { delete artifact; }

disc_status disc_context_create(const disc_artifact *artifact,
                                const disc_context_options *options,
                                disc_context **context) {
  return guard([&] {
    requireNonNull(artifact, "artifact");
    requireNonNull(context, "context");
    disc_context_options chosen = options ? *options : disc_context_options{};
    if (chosen.threads < 0)
      throw Error(DISC_INVALID_ARGUMENT, "cannot run on ", chosen.threads,
                  " threads");
    useBestDevice(findDevicesFor(*artifact->shared,
                                 chosen.device ? chosen.device : "auto"),
                  [&](const FoundDevice &found) {
                    *context = new disc_context(artifact->shared, *found.driver,
                                                found.name, chosen);
                  });
  });
}

const disc_context_info *disc_context_get_info(const disc_context *context) {
  return context ? &context->getInfo() : nullptr;
}

disc_status disc_context_call(disc_context *context, const disc_tensor *inputs,
                              size_t inputCount, disc_tensor *outputs,
                              size_t outputCount) {
  return disc_context_call_with(context, /*options=*/nullptr, inputs,
                                inputCount, outputs, outputCount);
}

disc_status disc_context_call_with(disc_context *context,
                                   const disc_call_options *options,
                                   const disc_tensor *inputs, size_t inputCount,
                                   disc_tensor *outputs, size_t outputCount) {
  return guard([&] {
    requireNonNull(context, "context");
    if (inputCount != 0)
      requireNonNull(inputs, "inputs");
    if (outputCount != 0)
      requireNonNull(outputs, "outputs");
    if (options && options->stream_count != 0)
      requireNonNull(options->streams, "options->streams");
    context->call(options ? *options : disc_call_options{},
                  {inputs, inputCount}, {outputs, outputCount});
  });
}

void disc_context_release(disc_context *context) { delete context; }

disc_status disc_profile_start(disc_profile **profile) {
  return guard([&] {
    requireNonNull(profile, "profile");
    *profile = new disc_profile;
  });
}

disc_status disc_profile_stop(disc_profile *profile,
                              const disc_profile_report **report) {
  return guard([&] {
    requireNonNull(profile, "profile");
    requireNonNull(report, "report");
    *report = &profile->stop();
  });
}

disc_status disc_profile_get_trace(disc_profile *profile, const char **trace) {
  return guard([&] {
    requireNonNull(profile, "profile");
    requireNonNull(trace, "trace");
    *trace = profile->getTrace().c_str();
  });
}

void disc_profile_release(disc_profile *profile) { delete profile; }
