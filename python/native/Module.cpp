// The native part of the `disc` package: artifacts, contexts and calls.

#include "Arrays.h"
#include "Profile.h"
#include "Tensor.h"
#include "support/Handles.h"

#include <algorithm>
#include <array>
#include <memory_resource>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <span>

using namespace disc;
using namespace disc::python;
using std::filesystem::path;

namespace {

struct Artifact {
  explicit Artifact(const path &file)
      : handle(loadArtifact(file)),
        info(*disc_artifact_get_info(handle.get())) {}

  Handle<disc_artifact> handle;
  const disc_artifact_info &info;
};

/// The outputs of one call. Those that Python does not get are released.
struct Outputs : std::pmr::vector<disc_tensor> {
  using std::pmr::vector<disc_tensor>::vector;
  ~Outputs() {
    for (const disc_tensor &output : *this)
      disc_output_release(output.owner);
  }

  nb::object toPython(const auto &adopt) {
    if (size() == 1)
      return adopt(front());
    nb::list arrays;
    for (disc_tensor &output : *this)
      arrays.append(adopt(output));
    return nb::tuple(arrays);
  }
};

/// The inputs of one call, and what they say of its results.
struct Inputs {
  Inputs(size_t count, std::pmr::memory_resource *memory)
      : tensors(count, memory), arrays(count, memory), streams(memory) {}

  void set(size_t index, nb::handle value, const disc_parameter &parameter) {
    Argument argument = viewAsTensor(value, parameter, "input", index);
    tensors[index] = argument.tensor;
    arrays[index] = std::move(argument.array);
    if (argument.kind && !kind) {
      kind = argument.kind;
      leader = value;
      isLeaderOnDevice = argument.device.has_value();
    }
    if (argument.device && argument.tensor.device) {
      void *stream = argument.kind->getStream(*argument.device);
      if (std::ranges::count(streams, stream) == 0)
        streams.push_back(stream);
    }
  }

  std::pmr::vector<disc_tensor> tensors;
  std::pmr::vector<nb::object> arrays;
  std::pmr::vector<void *> streams;
  /// The first input from another library than NumPy, if there is one.
  nb::handle leader;
  const Kind *kind = nullptr;
  bool isLeaderOnDevice = false;
};

class Context {
public:
  /// With `mayLackDevice`, having no device to run on fails only the calls.
  Context(const Artifact &artifact, const std::string &device, int threads,
          const nb::dict &values, const std::optional<path> &weightsPath,
          bool mayLackDevice)
      : model(artifact.info) {
    std::vector<nb::object> arrays;
    std::vector<disc_weight> weights;
    for (size_t index = 0; index < model.weight_count; ++index) {
      const disc_parameter &weight = model.weights[index];
      // Taking it out means that a name which two weights share is given once.
      nb::object value = values.attr("pop")(weight.name, nb::none());
      if (value.is_none())
        continue;
      Argument argument = viewAsTensor(value, weight, "weight", index);
      weights.push_back({weight.name, argument.tensor});
      arrays.push_back(std::move(argument.array));
    }
    try {
      nb::gil_scoped_release unlocked;
      handle = createContext(
          *artifact.handle,
          {.device = device.c_str(),
           .threads = threads,
           .weight_count = weights.size(),
           .weights = weights.data(),
           .weights_path = weightsPath ? weightsPath->c_str() : nullptr});
    } catch (const Error &error) {
      if (!mayLackDevice || error.getStatus() != DISC_UNAVAILABLE)
        throw;
      refusal = error.what();
    }
  }

  template <bool kOutputsOnDevice>
  nb::object call(const nb::args &values) const {
    if (!handle)
      throw Error(DISC_UNAVAILABLE, refusal);
    // The lists of a usual call fit on the stack.
    std::array<std::byte, 1024> stack;
    std::pmr::monotonic_buffer_resource memory(stack.data(), stack.size());
    Inputs inputs(values.size(), &memory);
    Outputs outputs(model.output_count, &memory);
    // With a wrong count the inputs stay blank, and the runtime reports it.
    if (values.size() == model.input_count)
      for (size_t index = 0; index < model.input_count; ++index)
        inputs.set(index, values[index], model.inputs[index]);
    {
      nb::gil_scoped_release unlocked;
      disc_call_options options{.outputs_on_device =
                                    kOutputsOnDevice || inputs.isLeaderOnDevice,
                                .stream_count = inputs.streams.size(),
                                .streams = inputs.streams.data()};
      throwIfFailed(disc_context_call_with(
          handle.get(), &options, inputs.tensors.data(), inputs.tensors.size(),
          outputs.data(), outputs.size()));
    }
    return outputs.toPython([&](disc_tensor &output) {
      if (kOutputsOnDevice)
        return adoptTensor(output);
      return inputs.kind ? inputs.kind->adopt(output, inputs.leader)
                         : adoptOutput(output);
    });
  }

  /// With no device, this describes the first target.
  disc_context_info getInfo() const {
    return handle ? *disc_context_get_info(handle.get())
                  : disc_context_info{model.targets, /*threads=*/0,
                                      /*device=*/nullptr};
  }

private:
  const disc_artifact_info &model;
  Handle<disc_context> handle;
  /// Why `handle` is null.
  std::string refusal;
};

} // namespace

/// Gives a name, a dtype and a list of extents for each parameter. One that is
/// unranked has None for that list.
static nb::list describe(const disc_parameter *parameters, size_t count) {
  nb::list list;
  for (auto [name, type, rank, dims] : std::span(parameters, count))
    list.append(nb::make_tuple(name, getDtype(type),
                               rank == DISC_ANY_RANK
                                   ? nb::none()
                                   : nb::cast(std::vector(dims, dims + rank))));
  return list;
}

/// Gives None for no text. A path or a vendor's text need not be UTF-8.
static nb::object decode(const char *text) {
  if (!text || !*text)
    return nb::none();
  return nb::bytes(text).attr("decode")("utf-8", "backslashreplace");
}

static nb::list describeDevices() {
  Handle<disc_device_list> devices;
  {
    nb::gil_scoped_release unlocked;
    devices = listDevices();
  }
  nb::list list;
  for (const auto &[device, description, problem] :
       std::span(devices->entries, devices->count)) {
    const char *kind =
        *description.name ? disc_device_kind_name(description.kind) : nullptr;
    list.append(nb::make_tuple(device, decode(description.name), decode(kind),
                               description.memory_bytes, decode(problem)));
  }
  return list;
}

static void bindError(nb::module_ &module) {
  nb::handle type = PyErr_NewExceptionWithDoc(
      "disc.Error", "A model cannot be compiled, loaded or run.",
      PyExc_RuntimeError, nullptr);
  module.attr("Error") = type;
  nb::register_exception_translator(
      [](const std::exception_ptr &exception, void *type) {
        try {
          std::rethrow_exception(exception);
        } catch (const Error &error) {
          PyErr_SetObject(static_cast<PyObject *>(type),
                          decode(error.what()).ptr());
        }
      },
      type.ptr());
}

static void bindArtifact(nb::module_ &module) {
  nb::class_<Artifact>(module, "Artifact")
      .def(nb::init<const path &>(), nb::call_guard<nb::gil_scoped_release>())
      .def("inputs",
           [](const Artifact &self) {
             return describe(self.info.inputs, self.info.input_count);
           })
      .def("weights",
           [](const Artifact &self) {
             return describe(self.info.weights, self.info.weight_count);
           })
      .def("outputs",
           [](const Artifact &self) {
             return describe(self.info.outputs, self.info.output_count);
           })
      .def("contents", [](const Artifact &self) {
        return nb::bytes(self.info.data, self.info.size);
      });
}

static void bindContext(nb::module_ &module) {
  nb::class_<Context>(module, "Context")
      .def(nb::init<const Artifact &, const std::string &, int,
                    const nb::dict &, const std::optional<path> &, bool>(),
           nb::arg("artifact"), nb::arg("device"), nb::arg("threads"),
           nb::arg("weights"), nb::arg("weights_path").none(),
           nb::arg("may_lack_device"))
      .def("__call__", &Context::call<false>,
           "Runs the model. One result comes bare, and several as a tuple.")
      .def("call_on_device", &Context::call<true>,
           "Runs the model, and leaves its results on the device as Tensors.")
      .def_prop_ro(
          "device",
          [](const Context &self) { return decode(self.getInfo().device); },
          "The device that the model runs on, or None if there is none for it.")
      .def_prop_ro(
          "threads", [](const Context &self) { return self.getInfo().threads; },
          "The most threads that a call uses.")
      .def_prop_ro(
          "kernels",
          [](const Context &self) {
            const disc_target &target = *self.getInfo().target;
            return std::vector<std::string>(
                target.kernel_names, target.kernel_names + target.kernel_count);
          },
          "The names of the model's kernels.");
}

NB_MODULE(_native, module) {
  // Dynamo keeps compiled functions, and so their models, past the exit.
  nb::set_leak_warnings(false);
  importNumpy();
  bindError(module);
  bindArtifact(module);
  bindContext(module);
  bindProfile(module);
  bindTensor(module);
  module.def("list_devices", describeDevices);
}
