// Listing devices, choosing one, and tensors that stay on it.

#include "TestModel.h"
#include "lib/Drivers.h"

using namespace disc;
using namespace disc::test;
using testing::ElementsAre;

static FoundDevice pretend(const char *driver, int64_t ordinal,
                           disc_device_kind kind,
                           std::optional<std::string> problem = std::nullopt) {
  return {
      &getDriver("cpu"), {driver, ordinal}, {.kind = kind}, std::move(problem)};
}

static Output upload(const disc_tensor &tensor, const char *device = "cpu") {
  disc_tensor result;
  throwIfFailed(disc_tensor_upload(&tensor, device, &result));
  return Output(result);
}

static Output download(const disc_tensor &tensor) {
  disc_tensor result;
  throwIfFailed(disc_tensor_download(&tensor, &result));
  return Output(result);
}

TEST(Devices, IncludeTheCpu) {
  Handle<disc_device_list> list = listDevices();
  std::span entries(list->entries, list->count);
  auto cpu = std::ranges::find(entries, std::string_view("cpu:0"),
                               &disc_device_entry::device);
  ASSERT_NE(cpu, entries.end());
  EXPECT_EQ(cpu->problem, nullptr);
  EXPECT_STREQ(disc_device_kind_name(cpu->description.kind), "CPU");
}

TEST(Devices, AreTriedFromTheBestDown) {
  std::vector<std::string> tried;
  auto refuse = [&](const FoundDevice &device) {
    tried.push_back(device.getLabel());
    throw Error(DISC_UNAVAILABLE, "no f64");
  };
  std::vector devices = {pretend("a", 0, DISC_DEVICE_SOFTWARE),
                         pretend("a", 1, DISC_DEVICE_INTEGRATED_GPU),
                         pretend("a", 2, DISC_DEVICE_DISCRETE_GPU, "too old"),
                         pretend("b", 0, DISC_DEVICE_DISCRETE_GPU),
                         pretend("b", 1, DISC_DEVICE_DISCRETE_GPU),
                         pretend("c", 0, DISC_DEVICE_CPU)};
  EXPECT_THAT([&] { useBestDevice(devices, refuse); },
              failsWith(DISC_UNAVAILABLE,
                        "cannot use a:2: too old; cannot use b:0: no f64; "));
  EXPECT_THAT(tried, ElementsAre("b:0", "b:1", "a:1", "c:0", "a:0"));
}

TEST(Devices, DoNotHideAnotherKindOfFailure) {
  int tries = 0;
  auto fail = [&](const FoundDevice &) {
    ++tries;
    throw Error(DISC_OUT_OF_MEMORY, "full");
  };
  std::vector devices(2, pretend("a", 0, DISC_DEVICE_CPU));
  EXPECT_THAT([&] { useBestDevice(devices, fail); },
              failsWith(DISC_OUT_OF_MEMORY, "full"));
  EXPECT_EQ(tries, 1);
}

TEST(DeviceTensors, GoUpThroughAModelAndDown) {
  Floats x = makeRows(3);
  Output input = upload(x.getTensor());
  disc_tensor inputs[] = {input, x.getTensor()}, outputs[2];
  disc_call_options options{};
  options.outputs_on_device = 1;
  throwIfFailed(disc_context_call_with(createOffsetContext().get(), &options,
                                       inputs, 2, outputs, 2));
  Output sum(outputs[0]), same(outputs[1]), result = download(sum);
  EXPECT_STREQ(sum.device, "cpu:0");
  EXPECT_EQ(result.device, nullptr);
  EXPECT_EQ(result.getValues<float>(), expectOffset(x));
}

TEST(DeviceTensors, AreChecked) {
  Floats x = makeRows(3);
  Output onDevice = upload(x.getTensor());
  disc_tensor larger = onDevice, foreign = x.getTensor();
  int64_t dims[] = {4, 4};
  larger.dims = dims;
  foreign.device = "cpu:0";
  EXPECT_THAT([&] { download(larger); },
              failsWith(DISC_INVALID_ARGUMENT, "64 bytes, but only 48"));
  EXPECT_THAT([&] { call(*createOffsetContext(), {foreign, foreign}); },
              failsWith(DISC_INVALID_ARGUMENT, "did not put on cpu:0"));
  EXPECT_THAT([&] { download(x.getTensor()); },
              failsWith(DISC_INVALID_ARGUMENT, "already in host memory"));
  EXPECT_THAT([&] { upload(onDevice); },
              failsWith(DISC_INVALID_ARGUMENT, "must be downloaded first"));
  EXPECT_THAT([&] { upload(x.getTensor(), "cpu:1"); },
              failsWith(DISC_UNAVAILABLE, "no device cpu:1"));
}

TEST(DeviceTensors, FollowNoStreamOnTheCpu) {
  Floats x = makeRows(3);
  disc_tensor inputs[] = {x.getTensor(), x.getTensor()}, outputs[2];
  void *stream = nullptr;
  disc_call_options options{0, /*stream_count=*/1, &stream};
  EXPECT_EQ(disc_context_call_with(createOffsetContext().get(), &options,
                                   inputs, 2, outputs, 2),
            DISC_INVALID_ARGUMENT);
  EXPECT_STREQ(disc_last_error(),
               "cpu:0 cannot follow a stream of the caller's");
}
