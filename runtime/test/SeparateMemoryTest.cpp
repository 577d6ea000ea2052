// Runs models on a device whose memory the host cannot touch, as on a GPU.

#include "TestModel.h"
#include "lib/Context.h"

using namespace disc;
using namespace disc::test;
using testing::ElementsAre;

static int64_t liveBlocks = 0;

/// Turns a pointer into a handle that faults if it is read, and back.
static void *flip(void *handle) {
  return std::bit_cast<void *>(std::bit_cast<uintptr_t>(handle) ^ 1UL << 55);
}

static disc_ral_buffer flip(const disc_ral_buffer &buffer) {
  return {flip(buffer.handle), buffer.byte_offset};
}

/// Wraps the CPU driver.
static disc_driver makeDriver() {
  static const disc_driver &cpu = getDriver("cpu");
  disc_driver driver = cpu;
  driver.get_properties = [](auto *, auto *) {};
  driver.allocate = [](auto *device, int64_t bytes, void **handle) {
    disc_status status = cpu.allocate(device, bytes, handle);
    *handle = flip(*handle);
    ++liveBlocks;
    return status;
  };
  driver.deallocate = [](auto *device, void *handle, int64_t bytes) {
    cpu.deallocate(device, flip(handle), bytes);
    --liveBlocks;
  };
  driver.upload = [](auto *stream, auto *to, auto *from, int64_t bytes) {
    disc_ral_buffer target = flip(*to);
    return cpu.upload(stream, &target, from, bytes);
  };
  driver.download = [](auto *stream, auto *to, auto *from, int64_t bytes) {
    disc_ral_buffer source = flip(*from);
    return cpu.download(stream, to, &source, bytes);
  };
  driver.copy = [](auto *stream, auto *to, auto *from, int64_t bytes) {
    disc_ral_buffer target = flip(*to), source = flip(*from);
    return cpu.copy(stream, &target, &source, bytes);
  };
  driver.launch = [](auto *stream, auto *kernels, auto *description) {
    disc_ral_launch launch = *description;
    std::vector<disc_ral_buffer> buffers;
    for (const auto &buffer : std::span(launch.buffers, launch.buffer_count))
      buffers.push_back(flip(buffer));
    launch.buffers = buffers.data();
    return cpu.launch(stream, kernels, &launch);
  };
  return driver;
}

static std::pair<Output, Output>
runOnce(const TestModel &model, const std::vector<disc_tensor> &inputs) {
  disc_driver driver = makeDriver();
  disc_weight weight = getOffsetWeight();
  auto artifact = std::make_shared<Artifact>(
      File::createInMemory("test", model.pack()), "test");
  disc_tensor outputs[2];
  Context(artifact, driver, {"cpu"}, {.weight_count = 1, .weights = &weight})
      .call(inputs, outputs);
  return {Output(outputs[0]), Output(outputs[1])};
}

TEST(SeparateMemory, HoldsInputsWeightsAndConstants) {
  Floats x = makeRows(100);
  auto [sum, same] =
      runOnce(TestModel::offset(), {x.getTensor(), x.getTensor()});
  EXPECT_EQ(sum.getValues<float>(), expectOffset(x));
  EXPECT_EQ(same.getValues<float>(), x.values);
  EXPECT_EQ(liveBlocks, 0);
}

TEST(SeparateMemory, IsCopiedWhenTheHostNeedsAValue) {
  int64_t count = 3;
  auto [all, rest] =
      runOnce(TestModel::count(), {{.type = DISC_I64, .data = &count}});
  EXPECT_THAT(all.getValues<uint8_t>(), ElementsAre(0, 1, 2));
  EXPECT_THAT(rest.getValues<uint8_t>(), ElementsAre(1, 2));
  EXPECT_EQ(liveBlocks, 0);
}
