#include "lib/Weights.h"

#include "lib/Arguments.h"
#include "support/Error.h"
#include "support/File.h"
#include "support/Types.h"

#include <cstring>
#include <deque>
#include <nlohmann/json.hpp>
#include <unordered_map>

using nlohmann::json;

namespace disc {

/// The format is a 64-bit length, a JSON header of that length, and the data.
/// The header maps each name to a type, a shape and a range of the data.
class Weights::Safetensors {
public:
  explicit Safetensors(const std::string &path)
      : path(path), file(File::openForReading(path), path) {
    std::string_view bytes = file.getBytes();
    uint64_t length = 0;
    if (bytes.size() <= sizeof length || bytes[sizeof length] != '{')
      throw badFormat("it is not a safetensors file");
    std::memcpy(&length, bytes.data(), sizeof length);
    bytes.remove_prefix(sizeof length);
    if (length > bytes.size())
      throw badFormat("it is truncated: its header is incomplete");
    header = json::parse(bytes.substr(0, length), nullptr,
                         /*allow_exceptions=*/false);
    if (!header.is_object())
      throw badFormat("its header is not valid JSON");
    data = bytes.substr(length);
  }

  disc_tensor get(const char *name) {
    if (!header.contains(name))
      throw Error(DISC_INVALID_ARGUMENT, "weight '", name,
                  "' is missing from '", path, "'");
    try {
      return readTensor(name, header.at(name));
    } catch (const json::exception &error) {
      throw badFormat("the entry of '", name, "' is invalid: ", error.what());
    }
  }

private:
  template <typename... Parts>
  Error badFormat(const Parts &...problem) const {
    return Error(DISC_BAD_FORMAT, "cannot load '", path, "': ", problem...);
  }

  disc_tensor readTensor(const char *name, const json &entry) {
    auto typeName = entry.at("dtype").get<std::string>();
    auto type = findType(&TypeInfo::safetensorsName, typeName);
    if (!type)
      throw badFormat("'", name, "' has the unsupported type ", typeName);
    const std::vector<int64_t> &shape =
        shapes.emplace_back(entry.at("shape").get<std::vector<int64_t>>());
    auto [begin, end] =
        entry.at("data_offsets").get<std::pair<uint64_t, uint64_t>>();
    if (end > data.size())
      throw badFormat("it is truncated: '", name, "' lies past its end");
    if (begin > end ||
        getByteSize(*type, shape) != static_cast<int64_t>(end - begin))
      throw badFormat("the size of '", name, "' does not match its shape");
    return {*type,        shape.size(),
            shape.data(), const_cast<char *>(data.data() + begin),
            nullptr,      nullptr};
  }

  std::string path;
  MappedFile file;
  json header;
  std::string_view data;
  std::deque<std::vector<int64_t>> shapes;
};

static auto indexByName(const disc_context_options &options) {
  std::unordered_map<std::string_view, disc_tensor> arrays;
  for (size_t i = 0; i < options.weight_count; ++i) {
    if (!options.weights || !options.weights[i].name)
      throw Error(DISC_INVALID_ARGUMENT, "given weight ", i, " has no name");
    const auto &[name, value] = options.weights[i];
    if (!arrays.emplace(name, value).second)
      throw Error(DISC_INVALID_ARGUMENT, "weight '", name, "' is given twice");
  }
  return arrays;
}

Weights::Weights(std::span<const disc_parameter> parameters,
                 const disc_context_options &options, const Device &device) {
  auto arrays = indexByName(options);
  if (options.weights_path)
    file = std::make_unique<Safetensors>(options.weights_path);
  for (const disc_parameter &parameter : parameters) {
    auto array = arrays.find(parameter.name);
    if (array == arrays.end() && !file)
      throw Error(DISC_INVALID_ARGUMENT, "weight '", parameter.name,
                  "' is missing; the model takes ",
                  pluralize(parameters.size(), "weight"), " at load");
    disc_tensor value =
        array != arrays.end() ? array->second : file->get(parameter.name);
    checkArgument(value, parameter, device, "weight", values.size());
    values.push_back(value);
  }
}

Weights::~Weights() = default;

} // namespace disc
