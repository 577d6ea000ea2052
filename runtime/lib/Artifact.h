#ifndef DISC_LIB_ARTIFACT_H
#define DISC_LIB_ARTIFACT_H

#include "disc/abi/linked.h"
#include "disc/runtime.h"
#include "lib/LibraryCall.h"
#include "support/File.h"

#include <deque>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <vector>

namespace disc {

/// What a target needs and holds, beyond its public description.
struct TargetCode {
  std::string machine;
  std::vector<std::string> features;
  std::string_view host;
  std::string_view kernels;
  std::vector<CallSite> calls;
  /// What `readSites` takes.
  std::string_view sites;
  /// Null unless the code is linked into the program.
  const disc_linked_target *linked = nullptr;
};

/// A checked `.disc` file or linked model, laid out as `disc/abi/artifact.h`
/// says.
class Artifact {
public:
  /// `name` is for messages.
  Artifact(const File &source, const std::string &name);
  explicit Artifact(const disc_linked_model &model);

  const disc_artifact_info &getInfo() const { return info; }
  const TargetCode &getCode(size_t target) const { return code[target]; }
  std::span<const std::string_view> getConstants() const { return constants; }
  void releasePages() const;

private:
  void readImage(const std::string &name);
  void readManifest(const nlohmann::json &manifest);
  std::vector<disc_parameter> readParameters(const nlohmann::json &list);
  CallSite readCall(const nlohmann::json &call);
  void readTarget(const nlohmann::json &target);
  std::string_view readBlob(const nlohmann::json &blob) const;
  const char *readString(const nlohmann::json &text);

  std::optional<MappedFile> file;
  std::string_view image;
  disc_artifact_info info{};
  std::vector<TargetCode> code;
  std::vector<std::string_view> constants;

  // What `info` points to.
  std::vector<disc_parameter> inputs, weights, outputs;
  std::vector<disc_target> targets;
  std::deque<std::string> strings;
  std::deque<std::vector<int64_t>> shapes;
  std::deque<std::vector<const char *>> kernelNames;
};

} // namespace disc

#endif // DISC_LIB_ARTIFACT_H
