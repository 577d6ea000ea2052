// The conformance suite: what `disc/abi/driver.h` promises, for every driver.

#include "TestModel.h"
#include "lib/Device.h"

#include <thread>

using namespace disc;
using namespace disc::test;
using testing::ElementsAre;

namespace {
struct DriverCase {
  const char *name;
  /// Inputs/Kernels.c, or its like for this device.
  const char *kernels;
  const char *architecture;
};

void PrintTo(const DriverCase &driver, std::ostream *stream) {
  *stream << driver.name;
}

class Driver : public testing::TestWithParam<DriverCase> {
protected:
  enum { kAdd, kIota };
  static constexpr const char *kNames[] = {"add", "iota"};

  ~Driver() override {
    for (auto [handle, bytes] : allocations)
      device.deallocate(handle, bytes);
  }

  static disc_driver_binary describe(std::string_view image,
                                     std::span<const char *const> names) {
    return {GetParam().architecture, image.data(), std::ssize(image),
            std::ssize(names), names.data()};
  }

  void *allocate(int64_t bytes) {
    return allocations.emplace_back(device.allocate(bytes), bytes).first;
  }

  void *upload(const std::vector<float> &values) {
    int64_t bytes = std::ssize(values) * 4;
    void *handle = allocate(bytes);
    stream.copy(Place::onDevice(handle), Place::onHost(values.data()), bytes);
    return handle;
  }

  template <typename Element = float>
  std::vector<Element> download(void *handle, int64_t count) {
    std::vector<Element> values(count);
    stream.copy(Place::onHost(values.data()), Place::onDevice(handle),
                count * sizeof(Element));
    return values;
  }

  void launch(Stream &on, int64_t kernel, int64_t items,
              const std::vector<disc_ral_buffer> &buffers,
              const std::vector<int64_t> &scalars) {
    on.launch(kernels, {.kernel = kernel,
                        .grid = {items, 1, 1},
                        .block = {1, 1, 1},
                        .scratch_bytes = 1,
                        .buffer_count = std::ssize(buffers),
                        .buffers = buffers.data(),
                        .scalar_count = std::ssize(scalars),
                        .scalars = scalars.data()});
  }

  const disc_driver &driver = getDriver(GetParam().name);
  Device device{driver, {GetParam().name}, /*threads=*/3};
  Kernels kernels{device, describe(readInput(GetParam().kernels), kNames)};
  Stream stream{device};
  std::vector<std::pair<void *, int64_t>> allocations;
};
} // namespace

INSTANTIATE_TEST_SUITE_P(, Driver,
                         testing::Values(DriverCase{"cpu", "Kernels",
                                                    "generic"}),
                         testing::PrintToStringParamName());

TEST_P(Driver, HasThisVersion) {
  EXPECT_EQ(driver.version, DISC_DRIVER_VERSION);
  EXPECT_EQ(driver.size, sizeof(disc_driver));
}

TEST_P(Driver, CopiesAtOffsets) {
  void *from = upload({1, 2, 3, 4}), *to = upload({0, 0, 0, 0});
  float seven = 7, third = 0;
  stream.copy(Place::onDevice(to, 4), Place::onDevice(from, 8), 8);
  stream.copy(Place::onDevice(to, 12), Place::onHost(&seven), 4);
  stream.copy(Place::onHost(&third), Place::onDevice(to, 8), 4);
  EXPECT_EQ(third, 4);
  EXPECT_THAT(download(to, 4), ElementsAre(0, 3, 4, 7));
}

TEST_P(Driver, PassesOffsetsAndScalars) {
  void *in = upload({1, 2, 3, 4, 5}), *out = upload({0, 0, 0, 0, 0});
  launch(stream, kAdd, 3, {{in, 0}, {in, 12}, {out, 4}}, {2});
  EXPECT_THAT(download(out, 5), ElementsAre(0, 5, 7, 7, 0));
}

TEST_P(Driver, KeepsLaunchesInOrder) {
  constexpr int kCount = 1001;
  void *sum = upload(std::vector<float>(kCount)), *one = upload({1});
  for (int round = 0; round < 500; ++round)
    launch(stream, kAdd, kCount, {{sum, 0}, {one, 0}, {sum, 0}}, {1});
  EXPECT_EQ(download(sum, kCount), std::vector<float>(kCount, 500));
}

TEST_P(Driver, GivesEachWorkerItsOwnScratch) {
  std::vector<uint8_t> expected(3'000'001);
  for (size_t i = 0; i < expected.size(); ++i)
    expected[i] = i % 251;
  void *out = allocate(std::ssize(expected));
  launch(stream, kIota, std::ssize(expected), {{out, 0}}, {});
  EXPECT_TRUE(download<uint8_t>(out, std::ssize(expected)) == expected);
}

TEST_P(Driver, RunsStreamsFromSeveralThreads) {
  constexpr int kCount = 4096, kThreads = 4;
  void *sums = upload(std::vector<float>(kCount * kThreads)),
       *one = upload({1});
  stream.wait();
  std::vector<std::jthread> threads;
  for (int64_t thread = 0; thread < kThreads; ++thread)
    threads.emplace_back([&, thread] {
      Stream own(device);
      disc_ral_buffer sum{sums, thread * kCount * 4};
      for (int round = 0; round < 100; ++round)
        launch(own, kAdd, kCount, {sum, {one, 0}, sum}, {1});
      own.wait();
    });
  threads.clear();
  EXPECT_THAT(download(sums, kCount * kThreads), testing::Each(100));
}

TEST_P(Driver, ReportsAFailedAllocation) {
  EXPECT_THAT([&] { allocate(int64_t{1} << 56); },
              failsWith(DISC_OUT_OF_MEMORY, "memory"));
  EXPECT_THAT(download(upload({1}), 1), ElementsAre(1));
}

TEST_P(Driver, RefusesABadBinary) {
  const char *const absent[] = {"absent"};
  std::string image = readInput(GetParam().kernels);
  EXPECT_THAT([&] { Kernels(device, describe("not code", kNames)); },
              failsWith(DISC_BAD_FORMAT, "cannot load"));
  EXPECT_THAT([&] { Kernels(device, describe(image, absent)); },
              failsWith(DISC_BAD_FORMAT, "'absent'"));
}
