#include "lib/Frame.h"

#include "disc/abi/gpu.h"
#include "support/Error.h"
#include "support/Types.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace disc {

void checkIndex(int64_t index, size_t count, const char *noun) {
  if (static_cast<size_t>(index) >= count)
    throw Error(DISC_INTERNAL_ERROR, "the model has no ", noun, " ", index);
}

// An exception must not pass through host code, which cannot unwind.
template <auto method, typename Result, typename... Arguments>
Result Frame::callFromHost(disc_ral_context *context, Arguments... arguments) {
  auto *frame = static_cast<Frame *>(context);
  try {
    if (!frame->failed)
      return (frame->*method)(arguments...);
  } catch (...) {
    frame->failed = 1;
    frame->error = std::current_exception();
  }
  return Result();
}

Frame::Frame(const Resources &resources)
    : disc_ral_context{}, resources(resources), stream(*resources.device),
      devicePool(resources.device, Pool::Fit::Loose),
      hostPool(nullptr, Pool::Fit::Loose) {
  static constexpr disc_ral_api kApi = {
      .recv_input = callFromHost<&Frame::recvInput>,
      .recv_weight = callFromHost<&Frame::recvWeight>,
      .recv_constant = callFromHost<&Frame::recvConstant>,
      .send_output = callFromHost<&Frame::send>,
      .alloc = callFromHost<&Frame::alloc>,
      .dealloc = callFromHost<&Frame::dealloc>,
      .copy = callFromHost<&Frame::copy>,
      .launch = callFromHost<&Frame::launch>,
      .fail = callFromHost<&Frame::fail>,
      .call = callFromHost<&Frame::callLibrary>};
  api = &kApi;
  rng_counter = &resources.rngCounter;
}

void Frame::run(disc_ral_entry entry, std::span<const disc_tensor> arguments,
                Recorder *timer) {
  inputs = arguments;
  recorder = timer;
  site = -1;
  failed = 0;
  entry(this);
  for (const Temporary &temporary : temporaries)
    temporary.pool->give(temporary.block);
  temporaries.clear();
  uploads.clear();
  // Even after a failure, queued work may still be reading the inputs.
  std::exception_ptr firstError = std::exchange(error, nullptr);
  stream.wait();
  if (firstError)
    std::rethrow_exception(firstError);
}

/// Foreign memory need not end at a multiple of the alignment: an aligned read
/// that starts in it stays in its page, and kernels ignore what lies beyond.
static bool isReadInPlace(const disc_tensor &input, const Device &device) {
  if (input.device && input.owner)
    return true;
  if (!input.device && !device.sharesHostMemory())
    return false;
  size_t alignment = input.device ? size_t{DISC_GPU_BUFFER_ALIGNMENT}
                                  : getTypeInfo(input.type)->size;
  return input.data &&
         (reinterpret_cast<uintptr_t>(input.data) & (alignment - 1)) == 0;
}

void *Frame::recvInput(int64_t index, int64_t *dims) {
  checkIndex(index, inputs.size(), "input");
  const disc_tensor &input = inputs[index];
  std::copy_n(input.dims, input.rank, dims);
  if (isReadInPlace(input, *resources.device))
    return input.data;
  int64_t bytes = getByteSize(input);
  void *handle = allocateInput(bytes);
  if (!input.device)
    uploads.push_back({handle, input.data});
  stream.copy(Place::onDevice(handle),
              input.device ? Place::onDevice(input.data)
                           : Place::onHost(input.data),
              bytes);
  return handle;
}

void *Frame::allocateInput(int64_t bytes) {
  return alloc(bytes, DISC_RAL_DEVICE_MEMORY, /*output=*/-1);
}

void *Frame::recvWeight(int64_t index) {
  checkIndex(index, resources.weights.size(), "prepared weight");
  return resources.weights[index];
}

void *Frame::recvConstant(int64_t index) {
  checkIndex(index, resources.constants.size(), "constant");
  return resources.constants[index];
}

void Frame::send(int64_t index, void *handle, int64_t offset, int64_t bytes,
                 const int64_t *dims) {
  sendOutput(index, Place::onDevice(handle, offset), bytes, dims);
}

void *Frame::alloc(int64_t bytes, int64_t memory, int64_t output) {
  bool isOnHost = memory == DISC_RAL_HOST_MEMORY;
  if (output >= 0 && !isOnHost)
    if (void *handle = allocateOutput(output, bytes))
      return handle;
  Pool &pool = isOnHost ? hostPool : devicePool;
  // Reserving first means that a failure cannot lose the block.
  temporaries.reserve(temporaries.size() + 1);
  temporaries.push_back({pool.take(bytes), &pool});
  return temporaries.back().block.handle;
}

void Frame::dealloc(void *handle) {
  auto found = std::ranges::find_if(temporaries, [&](const Temporary &each) {
    return each.block.handle == handle;
  });
  if (found == temporaries.end())
    return deallocateOutput(handle);
  found->pool->give(found->block);
  temporaries.erase(found);
}

void Frame::copy(const disc_ral_buffer *to, int64_t toMemory,
                 const disc_ral_buffer *from, int64_t fromMemory,
                 int64_t bytes) {
  auto work = [&] { copyPlaces({*to, toMemory}, {*from, fromMemory}, bytes); };
  if (!recorder)
    return work();
  recorder->record(stream, "copy", /*site=*/-1, work).bytes =
      2 * static_cast<double>(bytes);
}

void Frame::copyPlaces(const Place &target, const Place &source,
                       int64_t bytes) {
  if (!target.isOnHost() || source.isOnHost())
    return stream.copy(target, source, bytes);
  // Reading a shape from the caller's own input saves waiting for the device.
  auto upload =
      std::ranges::find(uploads, source.buffer.handle, &Upload::handle);
  if (upload != uploads.end())
    return stream.copy(
        target, Place::onHost(upload->original, source.buffer.byte_offset),
        bytes);
  stream.copy(target, source, bytes);
  stream.wait();
}

void Frame::launch(const disc_ral_launch *description) {
  if (!recorder)
    return stream.launch(*resources.kernels, *description);
  recorder->launch(stream, *resources.kernels, *description,
                   std::exchange(site, -1));
}

void Frame::callLibrary(int64_t index, const disc_ral_buffer *buffers,
                        const int64_t *dims) {
  checkIndex(index, resources.calls.size(), "library call");
  const LibraryCall &call = resources.calls[index];
  auto work = [&] { call.run(stream, buffers, dims, libraryTensors); };
  if (!recorder)
    return work();
  Event &event =
      recorder->record(stream, call.getName(), std::exchange(site, -1), work);
  for (const disc_tensor &tensor : libraryTensors)
    event.bytes += static_cast<double>(getByteSize(tensor));
}

/// Replaces each `{N}` by value N. Any other brace is text.
static std::string substitute(std::string_view message,
                              std::span<const int64_t> values) {
  std::string text;
  const char *end = message.data() + message.size();
  for (const char *next = message.data(); next != end; ++next) {
    size_t index = 0;
    auto [close, problem] = std::from_chars(next + 1, end, index);
    if (*next == '{' && problem == std::errc() && close != end &&
        *close == '}' && index < values.size()) {
      text += std::to_string(values[index]);
      next = close;
    } else {
      text += *next;
    }
  }
  return text;
}

void Frame::fail(const char *message, int64_t valueCount,
                 const int64_t *values) {
  throw Error(DISC_INVALID_ARGUMENT,
              substitute(message, std::span(values, valueCount)));
}

} // namespace disc
