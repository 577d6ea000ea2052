#include "lib/LibraryCall.h"

#include "lib/Modules.h"

#include <span>

namespace disc {

static const disc_library &loadLibrary(const std::string &name) {
  std::string lack = concat("the model needs the library '", name, "'");
  if (!isModuleName(name))
    throw Error(DISC_UNAVAILABLE, lack, ", but that is no name of a library");
  return loadTable<disc_library>("libraries", name, DISC_LIBRARY_SYMBOL,
                                 DISC_LIBRARY_VERSION, lack);
}

static const disc_library_function &findFunction(const disc_library &library,
                                                 const CallSite &site) {
  for (const disc_library_function &function :
       std::span(library.functions, library.function_count))
    if (function.name == site.function)
      return function;
  throw Error(DISC_UNAVAILABLE, "the model needs the function '", site.function,
              "', which the library '", site.library, "' lacks");
}

LibraryCall::LibraryCall(const CallSite &site)
    : site(site), library(loadLibrary(site.library)),
      function(findFunction(library, site)) {}

namespace {
struct RunningCall : disc_library_call {
  Stream *stream;
  const disc_library_function *function;
  disc_status status;
};
} // namespace

static disc_status runInParallel(const disc_library_call *call,
                                 disc_host_task task, void *data, int64_t items,
                                 int64_t grain) {
  Stream &stream = *static_cast<const RunningCall *>(call)->stream;
  return guard([&] { stream.runOnHost(task, data, items, grain); });
}

void LibraryCall::run(Stream &stream, const disc_ral_buffer *buffers,
                      const int64_t *dims,
                      std::vector<disc_tensor> &tensors) const {
  tensors.clear();
  for (const disc_parameter &tensor : site.tensors) {
    char *data = Place{*buffers++, DISC_RAL_HOST_MEMORY}.getPointer();
    tensors.push_back({tensor.type, tensor.rank, dims, data, nullptr, nullptr});
    dims += tensor.rank;
  }
  RunningCall call{{.input_count = site.inputCount,
                    .inputs = tensors.data(),
                    .output_count = tensors.size() - site.inputCount,
                    .outputs = tensors.data() + site.inputCount,
                    .option_count = site.options.size(),
                    .options = site.options.data(),
                    .threads = stream.getDevice().getThreads(),
                    .run_in_parallel = runInParallel},
                   &stream,
                   &function,
                   DISC_OK};
  // As a task, the function has the floating-point mode of the other threads.
  auto task = [](void *data, int64_t, int64_t) {
    auto &running = *static_cast<RunningCall *>(data);
    running.status = running.function->run(&running);
  };
  stream.runOnHost(task, &call, /*items=*/1, /*grain=*/1);
  if (call.status != DISC_OK)
    throw Error(call.status, getName(), ": ", library.last_error());
}

} // namespace disc
