#include "TestModel.h"

#include "disc/abi/artifact.h"
#include "support/HostMemory.h"

#include <dlfcn.h>
#include <fstream>
#include <numeric>
#include <sys/utsname.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

using nlohmann::json;

namespace disc::test {

std::string readInput(const std::string &name) {
  std::ifstream file(concat(DISC_TEST_INPUTS "/", name, ".so"));
  return concat(file.rdbuf());
}

const disc_driver &getDriver(const std::string &name) {
  std::string path = concat(DISC_TEST_DRIVERS "/", name, ".so");
  void *library = dlopen(path.c_str(), RTLD_NOW);
  if (!library)
    throw std::runtime_error(dlerror());
  void *symbol = dlsym(library, DISC_DRIVER_SYMBOL);
  return *reinterpret_cast<decltype(&disc_get_driver)>(symbol)();
}

static json appendBlob(std::string &file, std::string_view blob) {
  file.resize(alignUp(std::ssize(file), DISC_ARTIFACT_ALIGNMENT));
  json place = {file.size(), blob.size()};
  file += blob;
  return place;
}

static TestModel makeModel(const char *hostCode, const char *signature) {
  TestModel model{json::parse(signature),
                  std::string(sizeof(disc_artifact_header), '\0')};
  utsname system{};
  uname(&system);
  json &target = model.manifest["targets"][0];
  target["device"] = "cpu";
  target["architecture"] = "generic";
  target["host"] = {{"machine", system.machine},
                    {"features", json::array()},
                    {"code", appendBlob(model.blobs, readInput(hostCode))}};
  target["kernels"] = {
      {"names", json::array({"add", "iota"})},
      {"binary", appendBlob(model.blobs, readInput("Kernels"))}};
  return model;
}

TestModel TestModel::offset() {
  TestModel model = makeModel("Offset", R"({
    "inputs": [{"name": "x", "type": "f32", "shape": [-1, 4]},
               {"name": "", "type": "f32", "shape": [-1, 4]}],
    "weights": [{"name": "w", "type": "f32", "shape": [4]}],
    "outputs": [{"name": "", "type": "f32", "shape": [-1, 4]},
                {"name": "", "type": "f32", "shape": [-1, 4]}]})");
  const float constant[] = {10, 20, 30, 40};
  model.manifest["constants"][0] = appendBlob(
      model.blobs, {reinterpret_cast<const char *>(constant), sizeof constant});
  return model;
}

TestModel TestModel::count() {
  return makeModel("Count", R"({
    "inputs": [{"name": "n", "type": "i64", "shape": []}],
    "weights": [],
    "constants": [],
    "outputs": [{"name": "", "type": "ui8", "shape": [-1]},
                {"name": "", "type": "ui8", "shape": [-1]}]})");
}

std::string TestModel::pack() const {
  std::string file = blobs;
  json place = appendBlob(file, manifest.dump());
  disc_artifact_header header{{},          0,        DISC_ARTIFACT_VERSION,
                              file.size(), place[0], place[1]};
  std::memcpy(header.magic, DISC_ARTIFACT_MAGIC, sizeof header.magic);
  std::memcpy(file.data(), &header, sizeof header);
  size_t start = offsetof(disc_artifact_header, version);
  header.checksum = XXH3_64bits(file.data() + start, file.size() - start);
  std::memcpy(file.data(), &header, sizeof header);
  return file;
}

Handle<disc_artifact> TestModel::load() const { return loadFromMemory(pack()); }

Handle<disc_artifact> loadFromMemory(std::string_view bytes) {
  disc_artifact *artifact = nullptr;
  throwIfFailed(
      disc_artifact_load_memory(bytes.data(), bytes.size(), &artifact));
  return Handle<disc_artifact>(artifact);
}

Floats makeRows(int64_t rows) {
  Floats array{{rows, 4}, std::vector<float>(rows * 4)};
  std::iota(array.values.begin(), array.values.end(), 0.0F);
  return array;
}

disc_weight getOffsetWeight() {
  static Floats weight{{4}, {1, 2, 3, 4}};
  return {"w", weight.getTensor()};
}

std::vector<float> expectOffset(const Floats &rows) {
  std::vector<float> expected = rows.values;
  for (size_t i = 0; i < expected.size(); ++i)
    expected[i] = 2 * expected[i] + static_cast<float>(12 * (i % 4 + 1));
  return expected;
}

Handle<disc_context> createOffsetContext(int threads) {
  disc_weight weight = getOffsetWeight();
  return createContext(
      *TestModel::offset().load(),
      {.threads = threads, .weight_count = 1, .weights = &weight});
}

std::pair<Output, Output> call(disc_context &context,
                               const std::vector<disc_tensor> &inputs) {
  disc_tensor outputs[2];
  throwIfFailed(
      disc_context_call(&context, inputs.data(), inputs.size(), outputs, 2));
  return {Output(outputs[0]), Output(outputs[1])};
}

std::pair<Output, Output> callCount(disc_context &context, int64_t count) {
  return call(context, {{.type = DISC_I64, .data = &count}});
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = testing::TempDir() + "disc-XXXXXX";
  if (!mkdtemp(pattern.data()))
    throw std::runtime_error("cannot create " + pattern);
  path = pattern;
}

std::string TemporaryFolder::write(const std::string &name,
                                   std::string_view contents) const {
  std::filesystem::path file = path / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file) << contents;
  return file;
}

} // namespace disc::test
