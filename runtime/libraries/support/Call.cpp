#include "libraries/support/Call.h"

#include "support/Types.h"

#include <algorithm>
#include <atomic>
#include <numeric>

namespace disc::library {

int64_t countElements(Dims dims) {
  // Beside a 0, the other extents may be so large that their product overflows.
  if (std::ranges::find(dims, 0) != dims.end())
    return 0;
  return std::reduce(dims.begin(), dims.end(), int64_t{1}, std::multiplies());
}

void Call::checkCounts(size_t inputs, size_t outputs) const {
  if (call.input_count != inputs || call.output_count != outputs)
    refuse("it takes ", pluralize(inputs, "input"), " and ",
           pluralize(outputs, "output"), ", but was given ", call.input_count,
           " and ", call.output_count);
}

const disc_tensor &Call::getInput(size_t index) const {
  if (index >= call.input_count)
    refuse("input ", index, " is missing");
  return call.inputs[index];
}

const disc_tensor &Call::getOutput(size_t index) const {
  if (index >= call.output_count)
    refuse("output ", index, " is missing");
  return call.outputs[index];
}

static std::string describe(disc_type type, Dims outer, Dims inner) {
  std::string extents;
  for (Dims dims : {outer, inner})
    for (int64_t extent : dims)
      extents += concat(extents.empty() ? "" : ", ", extent);
  return concat(getTypeInfo(type)->name, "[", extents, "]");
}

void Call::check(const disc_tensor &tensor, const char *role, size_t index,
                 disc_type type, Dims outer, Dims inner) {
  Dims dims = getDims(tensor);
  if (tensor.type != type || dims.size() != outer.size() + inner.size() ||
      !std::ranges::equal(dims.first(outer.size()), outer) ||
      !std::ranges::equal(dims.last(inner.size()), inner))
    refuse(role, " ", index, " is ", describe(tensor.type, dims, {}),
           ", but must be ", describe(type, outer, inner));
}

int64_t Call::getOption(std::string_view name) const {
  for (const auto &option : std::span(call.options, call.option_count))
    if (option.name == name)
      return option.value;
  refuse("the option '", name, "' is missing");
}

char Call::getLetter(std::string_view name, std::string_view letters) const {
  int64_t code = getOption(name);
  if (std::ranges::find(letters, code) == letters.end())
    refuse("the option '", name, "' is ", code,
           ", but must be the code of a letter in '", letters, "'");
  return static_cast<char>(code);
}

void Call::runInParallel(int64_t items, int64_t grain,
                         const std::function<void(int64_t)> &body) const {
  struct Work {
    const std::function<void(int64_t)> &body;
    std::atomic_flag hasFailed;
    std::exception_ptr error;
  } work{body, {}, nullptr};
  auto task = [](void *data, int64_t begin, int64_t end) {
    auto &shared = *static_cast<Work *>(data);
    try {
      for (int64_t item = begin; item < end; ++item)
        shared.body(item);
    } catch (...) {
      if (!shared.hasFailed.test_and_set())
        shared.error = std::current_exception();
    }
  };
  disc_status status = call.run_in_parallel(&call, task, &work, items, grain);
  if (status != DISC_OK)
    throw Error(status, "cannot use the context's threads");
  if (work.error)
    std::rethrow_exception(work.error);
}

} // namespace disc::library
