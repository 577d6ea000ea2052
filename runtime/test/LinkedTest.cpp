#include "disc/abi/linked.h"
#include "TestModel.h"
#include "disc/abi/artifact.h"
#include "support/SharedObject.h"

#include <cstring>

using namespace disc;
using namespace disc::test;
using testing::ElementsAre;

namespace {

/// The count model, as an object file would hold it.
class Linked : public testing::Test {
protected:
  Linked() {
    nlohmann::json &described = source.manifest["targets"][0];
    described["host"]["code"] = described["kernels"]["binary"] = {0, 0};
    source.blobs.resize(sizeof(disc_artifact_header));
  }

  Handle<disc_artifact> load() {
    std::string bytes = source.pack();
    std::memcpy(image, bytes.data(), bytes.size());
    model.image_size = bytes.size();
    disc_artifact *artifact = nullptr;
    throwIfFailed(disc_artifact_load_linked(&model, &artifact));
    return Handle<disc_artifact>(artifact);
  }

  std::vector<uint8_t> countToThree() {
    return callCount(*createContext(*load(), {}), 3).first.getValues<uint8_t>();
  }

  TestModel source = TestModel::count();
  SharedObject host{"host", readInput("Count")};
  SharedObject code{"kernels", readInput("Kernels")};
  disc_cpu_kernel kernels[2] = {code.find<disc_cpu_kernel>("add"),
                                code.find<disc_cpu_kernel>("iota")};
  disc_linked_target target = {sizeof target,
                               host.find<disc_ral_entry>(DISC_RAL_MAIN_SYMBOL),
                               nullptr, kernels};
  const disc_linked_target *targets[1] = {&target};
  alignas(DISC_ARTIFACT_ALIGNMENT) char image[4096] = {};
  disc_linked_model model = {
      DISC_LINKED_VERSION, sizeof model, "count", image, 0, 1, targets};
};

} // namespace

TEST_F(Linked, RunsItsOwnCode) {
  EXPECT_THAT(countToThree(), ElementsAre(0, 1, 2));
}

TEST_F(Linked, HasASignatureButNoFile) {
  Handle<disc_artifact> artifact = load();
  const disc_artifact_info &info = *disc_artifact_get_info(artifact.get());
  EXPECT_STREQ(info.inputs[0].name, "n");
  EXPECT_EQ(info.size, 0U);
  EXPECT_EQ(info.data, nullptr);
}

TEST_F(Linked, MayHaveNewerFields) {
  model.size += 8;
  target.size += 8;
  EXPECT_THAT(countToThree(), ElementsAre(0, 1, 2));
}

TEST_F(Linked, RefusesAnotherVersion) {
  model.version = 9;
  EXPECT_THAT([&] { load(); },
              failsWith(DISC_BAD_FORMAT, "interface version 9"));
}

TEST_F(Linked, RefusesAnInconsistentTable) {
  model.target_count = 0;
  EXPECT_THAT([&] { load(); },
              failsWith(DISC_BAD_FORMAT, "'count': it has code for 0 targets"));
  model.size -= 8;
  EXPECT_THAT([&] { load(); }, failsWith(DISC_BAD_FORMAT, "too small"));
}

TEST_F(Linked, MustSuitTheMachineBeforeItRuns) {
  target.initializer = [](disc_ral_context *) { ADD_FAILURE(); };
  nlohmann::json &needs = source.manifest["targets"][0]["host"];
  needs["features"][0] = "amx-future";
  EXPECT_THAT([&] { countToThree(); },
              failsWith(DISC_UNAVAILABLE, "'amx-future'"));
  needs["machine"] = "riscv64";
  EXPECT_THAT([&] { countToThree(); },
              failsWith(DISC_UNAVAILABLE, "for riscv64"));
}

TEST_F(Linked, RefusesNull) {
  disc_artifact *artifact = nullptr;
  EXPECT_EQ(disc_artifact_load_linked(nullptr, &artifact),
            DISC_INVALID_ARGUMENT);
  EXPECT_EQ(disc_artifact_load_linked(&model, nullptr), DISC_INVALID_ARGUMENT);
}
