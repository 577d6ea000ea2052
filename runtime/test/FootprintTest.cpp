// What the runtime takes from the process, as the kernel and malloc count it.

#include "TestModel.h"

#include <atomic>
#include <fstream>
#include <sys/resource.h>

using namespace disc;
using namespace disc::test;

static constexpr int64_t kMegabyte = 1 << 20;

static std::atomic<int64_t> newCount = 0;

void *operator new(size_t bytes) {
  ++newCount;
  if (void *memory = std::malloc(bytes))
    return memory;
  throw std::bad_alloc();
}
void operator delete(void *memory) noexcept { std::free(memory); }
void operator delete(void *memory, size_t) noexcept { std::free(memory); }

static int64_t getResidentBytes() {
  int64_t mapped = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * getpagesize();
}

static int64_t countPageFaults() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_minflt;
}

static int64_t countOpenFiles() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"),
                       {});
}

/// Calls the count model, with no allocation of its own.
static void callAndDrop(disc_context &context, int64_t count) {
  disc_tensor input{.type = DISC_I64, .data = &count}, outputs[2];
  throwIfFailed(disc_context_call(&context, &input, 1, outputs, 2));
  for (const disc_tensor &output : outputs)
    disc_output_release(output.owner);
}

TEST(Footprint, WarmCallsAllocateNothing) {
  auto context = createContext(*TestModel::count().load(), {.threads = 1});
  auto sweep = [&] {
    for (int64_t count = 1; count < 4 * kMegabyte; count = count * 3 / 2 + 1)
      for (int64_t size : {count, 4 * kMegabyte - count})
        callAndDrop(*context, size);
  };
  for (int warmUp = 0; warmUp < 3; ++warmUp)
    sweep();
  int64_t news = newCount, faults = countPageFaults();
  sweep();
  EXPECT_EQ(newCount - news, 0);
  // The kernel may fault a few pages for reasons of its own.
  EXPECT_LT(countPageFaults() - faults, 20);
}

TEST(Footprint, IsFlatOverEverNewShapes) {
  auto context = createContext(*TestModel::count().load(), {});
  int64_t before = getResidentBytes();
  for (int64_t count = 1; count < kMegabyte; count += 4999)
    callAndDrop(*context, count);
  EXPECT_LT(getResidentBytes() - before, 16 * kMegabyte);
}

TEST(Footprint, ShrinksWhenManyOutputsAreReleased) {
  auto context = createContext(*TestModel::count().load(), {});
  int64_t before = getResidentBytes();
  std::vector<std::pair<Output, Output>> held;
  for (int round = 0; round < 32; ++round)
    held.push_back(callCount(*context, 3 * kMegabyte));
  EXPECT_GT(getResidentBytes() - before, 180 * kMegabyte);
  held.clear();
  EXPECT_LT(getResidentBytes() - before, 90 * kMegabyte);
}

TEST(Footprint, IsFlatOverLoadsAndFailedCalls) {
  Floats x = makeRows(10'000), y = makeRows(1);
  auto cycle = [&] {
    Handle<disc_context> context = createOffsetContext();
    call(*context, {x.getTensor(), x.getTensor()});
    EXPECT_THROW(call(*context, {x.getTensor(), y.getTensor()}), Error);
  };
  cycle();
  int64_t bytes = getResidentBytes(), files = countOpenFiles();
  for (int round = 0; round < 200; ++round)
    cycle();
  EXPECT_LT(getResidentBytes() - bytes, 8 * kMegabyte);
  EXPECT_EQ(countOpenFiles(), files);
}

TEST(Footprint, ExcludesArtifactPagesThatCallsDoNotRead) {
  TemporaryFolder folder;
  TestModel model = TestModel::count();
  model.blobs.append(32 * kMegabyte, 'x');
  std::string path = folder.write("large.disc", model.pack());
  int64_t before = getResidentBytes();
  auto context = createContext(*loadArtifact(path), {});
  EXPECT_LT(getResidentBytes() - before, 8 * kMegabyte);
}
