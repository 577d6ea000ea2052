// The native part of the `disc` package: artifacts, contexts and calls.

#include "Arrays.h"
#include "support/Handles.h"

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

  nb::object toPython() {
    if (size() == 1)
      return adoptOutput(front());
    nb::list arrays;
    for (disc_tensor &output : *this)
      arrays.append(adoptOutput(output));
    return nb::tuple(arrays);
  }
};

class Context {
public:
  Context(const Artifact &artifact, const std::string &device, int threads,
          const nb::dict &values, const std::optional<path> &weightsPath)
      : model(artifact.info) {
    std::vector<nb::object> arrays;
    std::vector<disc_weight> weights;
    for (size_t index = 0; index < model.weight_count; ++index) {
      const disc_parameter &weight = model.weights[index];
      // Taking it out means that a name which two weights share is given once.
      nb::object value = values.attr("pop")(weight.name, nb::none());
      if (value.is_none())
        continue;
      auto [tensor, array] = viewAsTensor(value, weight, "weight", index);
      weights.push_back({weight.name, tensor});
      arrays.push_back(std::move(array));
    }
    nb::gil_scoped_release unlocked;
    handle = createContext(
        *artifact.handle,
        {.device = device.c_str(),
         .threads = threads,
         .weight_count = weights.size(),
         .weights = weights.data(),
         .weights_path = weightsPath ? weightsPath->c_str() : nullptr});
  }

  nb::object call(const nb::args &values) const {
    // The lists of a usual call fit on the stack.
    std::array<std::byte, 1024> stack;
    std::pmr::monotonic_buffer_resource memory(stack.data(), stack.size());
    std::pmr::vector<nb::object> arrays(values.size(), &memory);
    std::pmr::vector<disc_tensor> inputs(values.size(), &memory);
    Outputs outputs(model.output_count, &memory);
    // With a wrong count the inputs stay blank, and the runtime reports it.
    if (inputs.size() == model.input_count)
      for (size_t index = 0; index < inputs.size(); ++index) {
        auto [tensor, array] =
            viewAsTensor(values[index], model.inputs[index], "input", index);
        inputs[index] = tensor;
        arrays[index] = std::move(array);
      }
    {
      nb::gil_scoped_release unlocked;
      throwIfFailed(disc_context_call(handle.get(), inputs.data(),
                                      inputs.size(), outputs.data(),
                                      outputs.size()));
    }
    return outputs.toPython();
  }

  const disc_context_info &getInfo() const {
    return *disc_context_get_info(handle.get());
  }

private:
  const disc_artifact_info &model;
  Handle<disc_context> handle;
};

} // namespace

/// Gives a name, a dtype and a list of extents for each parameter.
static nb::list describe(const disc_parameter *parameters, size_t count) {
  nb::list list;
  for (auto [name, type, rank, dims] : std::span(parameters, count))
    list.append(
        nb::make_tuple(name, getDtype(type), std::vector(dims, dims + rank)));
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
          // A message may quote a path, which need not be UTF-8.
          nb::object message = nb::bytes(error.what())
                                   .attr("decode")("utf-8", "backslashreplace");
          PyErr_SetObject(static_cast<PyObject *>(type), message.ptr());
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
                    const nb::dict &, const std::optional<path> &>(),
           nb::arg("artifact"), nb::arg("device"), nb::arg("threads"),
           nb::arg("weights"), nb::arg("weights_path").none())
      .def("__call__", &Context::call,
           "Runs the model. One result comes bare, and several as a tuple.")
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
  importNumpy();
  bindError(module);
  bindArtifact(module);
  bindContext(module);
}
