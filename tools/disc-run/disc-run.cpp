// Runs a compiled model on `.npy` files.

#include "Npy.h"
#include "OutputFile.h"
#include "support/Handles.h"

#include <CLI/CLI.hpp>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <list>
#include <optional>
#include <span>

using namespace disc;
using Clock = std::chrono::steady_clock;

namespace {
struct Options {
  std::string artifact, device = "auto", safetensors, trace;
  std::vector<std::string> inputs, outputs, weights;
  int threads = 0;
  bool benchmark = false;
};

/// The outputs of one call.
class Results {
public:
  Results(disc_context &context, std::span<const disc_tensor> inputs,
          std::span<disc_tensor> outputs)
      : outputs(outputs) {
    throwIfFailed(disc_context_call(&context, inputs.data(), inputs.size(),
                                    outputs.data(), outputs.size()));
  }
  Results(const Results &) = delete;
  ~Results() {
    for (const disc_tensor &output : outputs)
      disc_output_release(output.owner);
  }

private:
  std::span<disc_tensor> outputs;
};
} // namespace

static void showDevices() {
  Handle<disc_device_list> list = listDevices();
  for (const auto &[device, description, problem] :
       std::span(list->entries, list->count)) {
    std::string text;
    if (*description.name)
      text = concat(
          description.name, " (", disc_device_kind_name(description.kind), ", ",
          description.memory_bytes >> 20, " MiB)", problem ? " is " : "");
    if (problem)
      text += concat("unavailable: ", problem);
    std::printf("%-10s %s\n", device, text.c_str());
  }
}

static void declareOptions(CLI::App &app, Options &options) {
  auto addRepeated = [&](const char *flag, std::vector<std::string> &values,
                         const char *kind, const char *help) {
    app.add_option(flag, values, help)
        ->allow_extra_args(false)
        ->type_name(kind);
  };
  app.add_option("model", options.artifact, "A .disc file from disc-compile")
      ->type_name("FILE")
      ->required();
  addRepeated("--input", options.inputs, "FILE",
              "A .npy file for each input, in order");
  addRepeated("--output", options.outputs, "FILE",
              "A .npy file for each output; with none, their shapes are shown");
  addRepeated("--weight", options.weights, "NAME=FILE",
              "A .npy file for one weight");
  app.add_option("--weights", options.safetensors,
                 "A safetensors file for the other weights")
      ->type_name("FILE");
  app.add_option(
         "--device", options.device,
         "Where to run, as cpu or cpu:0; auto takes the best device present")
      ->capture_default_str();
  app.add_option("--threads", options.threads,
                 "How many threads; by default, one per usable core");
  app.add_flag("--benchmark", options.benchmark,
               "Repeat the call for a second, and show its time");
  app.add_flag(
      "--profile{/dev/null}", options.trace,
      "Show each kernel's time; --profile=FILE also writes a Perfetto trace");
  // Like --help, this ends the parse before a missing model is noticed.
  app.add_flag_callback(
      "--list-devices",
      [] {
        showDevices();
        throw CLI::Success();
      },
      "Show each driver's devices, or why it has none");
}

/// Finds the weight that `NAME=FILE` names. Either part may itself hold a `=`.
static const disc_parameter &findWeight(const disc_artifact_info &model,
                                        const std::string &flag) {
  for (const disc_parameter &weight :
       std::span(model.weights, model.weight_count))
    if (flag.starts_with(concat(weight.name, '=')))
      return weight;
  throw Error(DISC_INVALID_ARGUMENT, "--weight takes NAME=FILE, but '", flag,
              "' names no weight of the model");
}

static Handle<disc_context> bindWeights(const disc_artifact &artifact,
                                        const Options &options) {
  std::list<Array> arrays;
  std::vector<disc_weight> weights;
  for (const std::string &flag : options.weights) {
    const disc_parameter &weight =
        findWeight(*disc_artifact_get_info(&artifact), flag);
    std::string path = flag.substr(std::strlen(weight.name) + 1);
    weights.push_back(
        {weight.name,
         arrays.emplace_back(readNpy(path, weight.type)).getTensor()});
  }
  return createContext(artifact,
                       {.device = options.device.c_str(),
                        .threads = options.threads,
                        .weight_count = weights.size(),
                        .weights = weights.data(),
                        .weights_path = options.safetensors.empty()
                                            ? nullptr
                                            : options.safetensors.c_str()});
}

static void benchmark(disc_context &context,
                      std::span<const disc_tensor> inputs, size_t outputCount) {
  using Microseconds = std::chrono::duration<double, std::micro>;
  constexpr size_t kFewestCalls = 5;
  std::vector<disc_tensor> outputs(outputCount);
  std::vector<double> times;
  Clock::time_point end = Clock::now() + std::chrono::seconds(1);
  while (times.size() < kFewestCalls || Clock::now() < end) {
    Clock::time_point start = Clock::now();
    Results results(context, inputs, outputs);
    times.push_back(Microseconds(Clock::now() - start).count());
  }
  std::ranges::sort(times);
  const disc_context_info &info = *disc_context_get_info(&context);
  std::printf("median %.2f us, fastest %.2f us, 90th percentile %.2f us "
              "(%zu calls on %s, %s)\n",
              times[times.size() / 2], times.front(),
              times[times.size() * 9 / 10], times.size(), info.device,
              pluralize(info.threads, "thread").c_str());
}

static void profile(disc_context &context, std::span<const disc_tensor> inputs,
                    size_t outputCount, OutputFile &trace) {
  constexpr int kMostCalls = 20;
  std::vector<disc_tensor> outputs(outputCount);
  Handle<disc_profile> profile = startProfile();
  Clock::time_point end = Clock::now() + std::chrono::seconds(1);
  for (int call = 0; call == 0 || (call < kMostCalls && Clock::now() < end);
       ++call)
    Results results(context, inputs, outputs);
  std::fputs(stopProfile(*profile).table, stdout);
  trace.getStream() << getTrace(*profile);
  trace.close();
}

static void showShapes(std::span<const disc_tensor> outputs) {
  for (size_t index = 0; index < outputs.size(); ++index) {
    const disc_tensor &output = outputs[index];
    std::string shape;
    for (int64_t extent : std::span(output.dims, output.rank))
      shape += concat(extent, 'x');
    std::printf("output %zu: tensor<%s%s>\n", index, shape.c_str(),
                disc_type_name(output.type));
  }
}

/// Puts the files in place only when all of them are written.
static void writeOutputs(std::span<const disc_tensor> outputs,
                         std::span<const std::string> paths) {
  std::list<OutputFile> files;
  for (size_t index = 0; index < outputs.size(); ++index) {
    OutputFile &file = files.emplace_back(paths[index]);
    writeNpy(file.getStream(), outputs[index]);
    file.close();
  }
  for (OutputFile &file : files)
    file.commit();
}

static void checkFileCount(size_t wanted, size_t given, const char *noun) {
  if (wanted != given)
    throw Error(DISC_INVALID_ARGUMENT, "the model has ",
                pluralize(wanted, noun), ", but --", noun, " was given ",
                pluralize(given, "time"));
}

static void run(const Options &options) {
  Handle<disc_artifact> artifact = loadArtifact(options.artifact);
  const disc_artifact_info &model = *disc_artifact_get_info(artifact.get());
  checkFileCount(model.input_count, options.inputs.size(), "input");
  if (!options.outputs.empty())
    checkFileCount(model.output_count, options.outputs.size(), "output");

  std::list<Array> arrays;
  std::vector<disc_tensor> inputs, outputs(model.output_count);
  for (const std::string &path : options.inputs) {
    arrays.push_back(readNpy(path, model.inputs[inputs.size()].type));
    inputs.push_back(arrays.back().getTensor());
  }
  Handle<disc_context> context = bindWeights(*artifact, options);
  Results results(*context, inputs, outputs);
  if (options.benchmark)
    benchmark(*context, inputs, outputs.size());
  std::optional<OutputFile> trace;
  if (!options.trace.empty())
    profile(*context, inputs, outputs.size(), trace.emplace(options.trace));
  if (options.outputs.empty())
    showShapes(outputs);
  else
    writeOutputs(outputs, options.outputs);
  if (trace)
    trace->commit();
}

int main(int argc, char **argv) try {
  CLI::App app("Runs a model that disc-compile has compiled.", "disc-run");
  Options options;
  declareOptions(app, options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success &request) {
    return app.exit(request);
  }
  run(options);
  return 0;
} catch (const std::exception &error) {
  std::fprintf(stderr, "disc-run: error: %s\n", error.what());
  return 1;
}
