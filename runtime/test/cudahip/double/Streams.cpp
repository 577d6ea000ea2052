// The part of the Machine that queues work, and runs it when it is waited for.

#include "Machine.h"

namespace disc::doubles {

static Address getAddress(const void *pointer) {
  return reinterpret_cast<Address>(pointer);
}

Machine::Stream &Machine::getStream(void *handle) {
  auto found = streams.find(handle);
  require(found != streams.end() && !found->second.isDestroyed &&
              found->second.device == getCurrentGpu(),
          handle, " is no stream of the current GPU");
  return found->second;
}

void Machine::createStream(void **stream, unsigned flags) {
  mayFail();
  int device = getCurrentGpu();
  require(flags == cudahip::kNonBlockingStream,
          "a stream would take turns with a framework's default stream");
  streams[ *stream = makeHandle()].device = device;
}

// Its work stays queued.
void Machine::destroyStream(void *stream) {
  getStream(stream).isDestroyed = true;
  mayFail();
}

void Machine::drain(Stream &stream, size_t count) {
  while (!stream.queue.empty() && stream.doneCount < count) {
    Work work = std::move(stream.queue.front());
    stream.queue.pop_front();
    ++stream.doneCount;
    work.run();
  }
}

void Machine::waitForStream(void *stream) {
  drain(getStream(stream));
  ++waitCount;
  mayFail();
}

void Machine::waitForDevice() {
  int device = getCurrentGpu();
  for (auto &[handle, stream] : streams)
    if (stream.device == device)
      drain(stream);
  ++waitCount;
  mayFail();
}

Machine::Event &Machine::getEvent(void *handle) {
  auto found = events.find(handle);
  require(found != events.end() && found->second.device == getCurrentGpu(),
          handle, " is no event of the current GPU");
  return found->second;
}

void Machine::createEvent(void **event, unsigned flags) {
  mayFail();
  int device = getCurrentGpu();
  require(flags == cudahip::kUntimedEvent, "an event would keep time");
  events[ *event = makeHandle()].device = device;
}

void Machine::destroyEvent(void *event) {
  getEvent(event);
  events.erase(event);
  mayFail();
}

// The default stream is null. No work is ever queued on it here.
void Machine::recordEvent(void *event, void *stream) {
  mayFail();
  Event &record = getEvent(event);
  record.stream = stream ? &getStream(stream) : nullptr;
  if (record.stream)
    record.count = record.stream->doneCount + record.stream->queue.size();
}

void Machine::waitForEvent(void *stream, void *event, unsigned flags) {
  mayFail();
  require(flags == 0, "waiting for an event takes no flags");
  getStream(stream).queue.push_back({{}, [this, record = getEvent(event)] {
                                       if (record.stream)
                                         drain(*record.stream, record.count);
                                     }});
}

void Machine::requireUnused(const void *start, size_t bytes,
                            const char *what) const {
  for (const auto &[handle, stream] : streams)
    for (const Work &work : stream.queue)
      for (Address used : work.uses)
        require(used - getAddress(start) >= std::max<size_t>(bytes, 1), what,
                " is released while queued work uses it");
}

void Machine::queueCopy(void *to, bool isToDevice, const void *from,
                        bool isFromDevice, size_t bytes, void *stream) {
  mayFail();
  Stream &owner = getStream(stream);
  auto find = [&](const void *place, bool isOnDevice) -> void * {
    if (isOnDevice)
      return memory.find(owner.device, getAddress(place), bytes);
    require(place && !Memory::isAddress(getAddress(place)), place,
            " is no host memory");
    return const_cast<void *>(place);
  };
  void *target = find(to, isToDevice), *source = find(from, isFromDevice);
  Address first = getAddress(to), second = getAddress(from);
  require(std::min(first - second, second - first) >= bytes,
          "a copy overlaps itself");
  owner.queue.push_back(
      {{first, second}, [=] { std::memcpy(target, source, bytes); }});
}

void Machine::upload(void *to, const void *from, size_t bytes, void *stream) {
  queueCopy(to, /*isToDevice=*/true, from, /*isFromDevice=*/false, bytes,
            stream);
}

void Machine::download(void *to, void *from, size_t bytes, void *stream) {
  queueCopy(to, /*isToDevice=*/false, from, /*isFromDevice=*/true, bytes,
            stream);
}

void Machine::copy(void *to, void *from, size_t bytes, void *stream) {
  queueCopy(to, /*isToDevice=*/true, from, /*isFromDevice=*/true, bytes,
            stream);
}

// HIP takes the options in no other order.
std::vector<uint64_t> Machine::readArguments(void **options) const {
  if (!options)
    return {};
  require(getAddress(options[0]) == cudahip::kArgumentsKey &&
              getAddress(options[2]) == cudahip::kArgumentBytesKey &&
              getAddress(options[4]) == endKey,
          "the options of a launch are malformed");
  size_t bytes = *static_cast<size_t *>(options[3]);
  require(bytes % 8 == 0, "the arguments are ", bytes, " bytes");
  const auto *words = static_cast<const uint64_t *>(options[1]);
  return {words, words + bytes / 8};
}

void Machine::launch(void *kernel, unsigned gridX, unsigned gridY,
                     unsigned gridZ, unsigned blockX, unsigned blockY,
                     unsigned blockZ, unsigned sharedBytes, void *stream,
                     void **pointers, void **options) {
  mayFail();
  Stream &owner = getStream(stream);
  require(kernels.contains(kernel), kernel, " is no loaded kernel");
  require(!pointers, "a list of pointers has no size to check");
  const auto &[module, name] = kernels[kernel];
  Launch launch{name,
                owner.device,
                {gridX, gridY, gridZ},
                {blockX, blockY, blockZ},
                sharedBytes,
                readArguments(options)};
  launch.check(limits, getModule(module).kernels.at(name), memory);
  std::vector<Address> uses = launch.arguments;
  uses.push_back(getAddress(module));
  owner.queue.push_back({std::move(uses), [this, launch] {
                           launch.run(memory);
                           ++launchCount;
                         }});
}

} // namespace disc::doubles
