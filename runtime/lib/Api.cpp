// The C API, as a thin layer that checks pointers and catches exceptions.

#include "disc/runtime.h"

#include "lib/Context.h"
#include "lib/Types.h"
#include "support/Error.h"

using namespace disc;

struct disc_artifact {
  std::shared_ptr<const Artifact> shared;
};

struct disc_context : Context {
  using Context::Context;
};

static void requireNonNull(const void *pointer, const char *name) {
  if (!pointer)
    throw Error(DISC_INVALID_ARGUMENT, "the argument '", name, "' is null");
}

const char *disc_last_error() { return getLastError(); }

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
    OutputPool::release(owner);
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
    auto name = DeviceName::parse(chosen.device ? chosen.device : "cpu");
    *context = new disc_context(artifact->shared, loadDriver(name.driver), name,
                                chosen);
  });
}

const disc_context_info *disc_context_get_info(const disc_context *context) {
  return context ? &context->getInfo() : nullptr;
}

disc_status disc_context_call(disc_context *context, const disc_tensor *inputs,
                              size_t inputCount, disc_tensor *outputs,
                              size_t outputCount) {
  return guard([&] {
    requireNonNull(context, "context");
    if (inputCount != 0)
      requireNonNull(inputs, "inputs");
    if (outputCount != 0)
      requireNonNull(outputs, "outputs");
    context->call({inputs, inputCount}, {outputs, outputCount});
  });
}

void disc_context_release(disc_context *context) { delete context; }
