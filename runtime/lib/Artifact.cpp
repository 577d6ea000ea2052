#include "lib/Artifact.h"

#include "disc/abi/artifact.h"
#include "support/Error.h"
#include "support/Types.h"

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

using nlohmann::json;

namespace disc {

static_assert(std::endian::native == std::endian::little);

template <typename... Parts>
static Error badFormat(const Parts &...message) {
  return Error(DISC_BAD_FORMAT, message...);
}

static std::string_view slice(std::string_view file, uint64_t offset,
                              uint64_t size) {
  if (offset > file.size() || size > file.size() - offset)
    throw badFormat("it is corrupt: a part lies outside the file");
  return file.substr(offset, size);
}

/// Checks the file as a whole, and gives its manifest.
static std::string_view findManifest(std::string_view file, bool checksSum) {
  disc_artifact_header header{};
  if (!file.starts_with(DISC_ARTIFACT_MAGIC))
    throw badFormat("it is not a DISC artifact; disc-compile makes those");
  if (file.size() < sizeof header)
    throw badFormat("it is truncated: its header is incomplete");
  std::memcpy(&header, file.data(), sizeof header);
  if (header.version != DISC_ARTIFACT_VERSION)
    throw badFormat("it has format version ", header.version,
                    ", but this runtime reads version ", DISC_ARTIFACT_VERSION);
  if (file.size() != header.file_size)
    throw badFormat(
        "it is ", file.size() < header.file_size ? "truncated" : "corrupt",
        ": it has ", file.size(), " bytes, but should have ", header.file_size);
  std::string_view summed =
      file.substr(offsetof(disc_artifact_header, version));
  if (checksSum && XXH3_64bits(summed.data(), summed.size()) != header.checksum)
    throw badFormat("it is corrupt: its checksum does not match");
  return slice(file, header.manifest_offset, header.manifest_size);
}

Artifact::Artifact(const File &source, const std::string &name)
    : file(std::in_place, source, name), image(file->getBytes()) {
  readImage(name);
  info.size = image.size();
  info.data = image.data();
  // The checksum brought in every page.
  releasePages();
}

Artifact::Artifact(const disc_linked_model &model) {
  if (model.version != DISC_LINKED_VERSION)
    throw badFormat("the linked model has interface version ", model.version,
                    ", but this runtime needs version ", DISC_LINKED_VERSION);
  if (model.size < sizeof model)
    throw badFormat("the linked model is corrupt: it is too small");
  image = {static_cast<const char *>(model.image), model.image_size};
  readImage(model.name);
  if (model.target_count != code.size())
    throw badFormat("cannot load '", model.name, "': it has code for ",
                    pluralize(model.target_count, "target"),
                    ", but its manifest has ", code.size());
  for (size_t index = 0; index < code.size(); ++index)
    code[index].linked = model.targets[index];
}

void Artifact::releasePages() const {
  // The pages of a linked model belong to the program.
  if (file)
    file->releasePages();
}

void Artifact::readImage(const std::string &name) {
  try {
    // A linked model is as safe from damage as the program around it, and to
    // sum it would read constants that may never be used.
    readManifest(
        json::parse(findManifest(image, /*checksSum=*/file.has_value())));
  } catch (const Error &error) {
    throw badFormat("cannot load '", name, "': ", error.what());
  } catch (const json::exception &error) {
    throw badFormat("cannot load '", name,
                    "': its manifest is invalid: ", error.what());
  }
}

void Artifact::readManifest(const json &manifest) {
  inputs = readParameters(manifest.at("inputs"));
  weights = readParameters(manifest.at("weights"));
  outputs = readParameters(manifest.at("outputs"));
  for (const json &blob : manifest.at("constants"))
    constants.push_back(readBlob(blob));
  for (const json &target : manifest.at("targets"))
    readTarget(target);
  info = {.input_count = inputs.size(),
          .inputs = inputs.data(),
          .weight_count = weights.size(),
          .weights = weights.data(),
          .output_count = outputs.size(),
          .outputs = outputs.data(),
          .target_count = targets.size(),
          .targets = targets.data(),
          .size = 0,
          .data = nullptr};
}

std::vector<disc_parameter> Artifact::readParameters(const json &list) {
  std::vector<disc_parameter> parameters;
  for (const json &parameter : list) {
    auto typeName = parameter.at("type").get<std::string>();
    std::optional<disc_type> type = findType(&TypeInfo::name, typeName);
    if (!type)
      throw badFormat("this runtime has no type '", typeName, "'");
    const char *name = readString(parameter.at("name"));
    if (parameter.at("shape").is_null()) {
      parameters.push_back({name, *type, DISC_ANY_RANK, nullptr});
      continue;
    }
    const std::vector<int64_t> &shape =
        shapes.emplace_back(parameter.at("shape").get<std::vector<int64_t>>());
    parameters.push_back({name, *type, shape.size(), shape.data()});
  }
  return parameters;
}

CallSite Artifact::readCall(const json &call) {
  CallSite site;
  site.library = call.at("library").get<std::string>();
  site.function = call.at("function").get<std::string>();
  for (const auto &[name, value] : call.at("options").items())
    site.options.push_back({readString(name), value.get<int64_t>()});
  site.tensors = readParameters(call.at("inputs"));
  site.inputCount = site.tensors.size();
  std::ranges::copy(readParameters(call.at("outputs")),
                    std::back_inserter(site.tensors));
  return site;
}

void Artifact::readTarget(const json &target) {
  const json &host = target.at("host");
  const json &kernels = target.at("kernels");
  std::vector<const char *> &names = kernelNames.emplace_back();
  for (const json &name : kernels.at("names"))
    names.push_back(readString(name));
  targets.push_back({readString(target.at("device")),
                     readString(target.at("architecture")), names.size(),
                     names.data()});
  std::vector<CallSite> calls;
  for (const json &call : target.value("calls", json::array()))
    calls.push_back(readCall(call));
  code.push_back(
      {host.at("machine").get<std::string>(),
       host.at("features").get<std::vector<std::string>>(),
       readBlob(host.at("code")), readBlob(kernels.at("binary")),
       std::move(calls),
       target.contains("sites") ? readBlob(target.at("sites")) : ""});
}

std::string_view Artifact::readBlob(const json &blob) const {
  auto [offset, size] = blob.get<std::pair<uint64_t, uint64_t>>();
  if (offset % DISC_ARTIFACT_ALIGNMENT != 0)
    throw badFormat("it is corrupt: a part is not aligned");
  return slice(image, offset, size);
}

const char *Artifact::readString(const json &text) {
  return strings.emplace_back(text.get<std::string>()).c_str();
}

} // namespace disc
