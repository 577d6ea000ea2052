#include "disc-ral/Target/Artifact.h"

#include "Linker.h"
#include "disc-ral/Dialect/RalOps.h"
#include "disc-ral/Target/Files.h"
#include "disc/abi/artifact.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/xxhash.h"
#include "llvm/TargetParser/Triple.h"

#include <bit>

namespace mlir::disc_ral {

namespace json = llvm::json;

static_assert(std::endian::native == std::endian::little,
              "the header and the constants are copied as they lie in memory");

namespace {

/// The bytes of a file, as it grows.
class Image {
public:
  /// Gives the blob's `[offset, size]`.
  json::Array addBlob(StringRef blob);
  /// Appends the manifest, fills in the header, and gives the whole file.
  std::string finish(const json::Value &manifest) &&;

private:
  std::string bytes = std::string(sizeof(disc_artifact_header), '\0');
  /// From the hash of a blob to its offset.
  std::map<uint64_t, size_t> offsets;
};

} // namespace

json::Array Image::addBlob(StringRef blob) {
  auto [known, isNew] = offsets.try_emplace(llvm::xxh3_64bits(blob));
  size_t &offset = known->second;
  if (isNew || !StringRef(bytes).substr(offset).starts_with(blob)) {
    offset = llvm::alignTo(bytes.size(), DISC_ARTIFACT_ALIGNMENT);
    bytes.resize(offset);
    bytes.append(blob);
  }
  return json::Array{offset, blob.size()};
}

std::string Image::finish(const json::Value &manifest) && {
  disc_artifact_header header{};
  std::memcpy(header.magic, DISC_ARTIFACT_MAGIC, sizeof(header.magic));
  header.version = DISC_ARTIFACT_VERSION;
  header.manifest_offset = bytes.size();
  llvm::raw_string_ostream(bytes) << manifest;
  header.file_size = bytes.size();
  header.manifest_size = header.file_size - header.manifest_offset;
  std::memcpy(bytes.data(), &header, sizeof(header));

  header.checksum = llvm::xxh3_64bits(
      StringRef(bytes).drop_front(offsetof(disc_artifact_header, version)));
  std::memcpy(bytes.data(), &header, sizeof(header));
  return std::move(bytes);
}

/// Gives the elements as a buffer holds them, in `storage` if need be.
static llvm::Expected<StringRef> getBytes(ElementsAttr value,
                                          std::string &storage) {
  Type element = value.getElementType();
  size_t size = value.getNumElements() * getElementBytes(element);
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value)) {
    if (resource.getData().size() != size)
      return llvm::createStringError(
          "the resource '" + resource.getRawHandle().getKey() + "' has " +
          Twine(resource.getData().size()) + " bytes, but its type needs " +
          Twine(size));
    return llvm::toStringRef(resource.getData());
  }
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value);
  if (!dense)
    return llvm::createStringError("only dense constants are supported");
  if (element.isInteger(1)) {
    llvm::append_range(storage, dense.getValues<bool>());
    return storage;
  }
  StringRef raw = llvm::toStringRef(dense.getRawData());
  if (!dense.isSplat())
    return raw;
  while (storage.size() < size)
    storage.append(raw);
  return storage;
}

/// JSON holds only UTF-8.
static std::string makeText(StringRef bytes) {
  return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes);
}

static json::Value describeShape(TensorType type) {
  if (!type.hasRank())
    return nullptr;
  json::Array shape;
  for (int64_t extent : type.getShape())
    shape.push_back(ShapedType::isDynamic(extent) ? -1 : extent);
  return shape;
}

static json::Array describe(ArrayRef<Signature::Tensor> tensors) {
  json::Array list;
  for (const auto &[name, type] : tensors) {
    list.push_back(
        json::Object{{"name", makeText(name)},
                     {"type", llvm::formatv("{0}", type.getElementType())},
                     {"shape", describeShape(type)}});
  }
  return list;
}

static json::Array describe(TypeRange tensors) {
  return describe(llvm::map_to_vector(tensors, [](Type type) {
    return Signature::Tensor{"", cast<RankedTensorType>(type)};
  }));
}

static json::Object describeCall(ArrayAttr call) {
  auto callee = cast<mhlo::CalleeAttr>(call[0]);
  auto type = cast<FunctionType>(cast<TypeAttr>(call[1]).getValue());
  json::Object options;
  for (NamedAttribute option : callee.getOptions())
    options[option.getName().getValue()] =
        cast<IntegerAttr>(option.getValue()).getInt();
  return json::Object{{"library", callee.getLibrary()},
                      {"function", callee.getFunction()},
                      {"options", std::move(options)},
                      {"inputs", describe(type.getInputs())},
                      {"outputs", describe(type.getResults())}};
}

static std::string describeSites(ArrayAttr sites) {
  json::Array list;
  for (auto site : sites.getAsRange<DictionaryAttr>()) {
    json::Object fields;
    for (NamedAttribute field : site) {
      auto text = dyn_cast<StringAttr>(field.getValue());
      fields[makeText(field.getName())] =
          text ? json::Value(makeText(text)) : true;
    }
    list.push_back(std::move(fields));
  }
  return llvm::formatv("{0}", json::Value(std::move(list)));
}

static json::Object addTarget(Image &image, const CompiledTarget &target) {
  llvm::Triple triple(target.hostMachine.triple);
  json::Array calls;
  if (target.calls)
    for (auto call : target.calls.getAsRange<ArrayAttr>())
      calls.push_back(describeCall(call));
  json::Object description{
      {"calls", std::move(calls)},
      {"device", target.device},
      {"architecture", target.architecture},
      {"host", json::Object{{"machine",
                             llvm::Triple::getArchTypeName(triple.getArch())},
                            {"features", target.requiredCpuFeatures},
                            {"code", image.addBlob(target.hostCode)}}},
      {"kernels",
       json::Object{{"names", target.kernelNames},
                    {"binary", image.addBlob(target.kernelBinary)}}}};
  if (target.sites)
    description["sites"] = image.addBlob(describeSites(target.sites));
  return description;
}

llvm::Expected<std::string> buildImage(const Artifact &artifact) {
  Image image;
  json::Array constants;
  for (ElementsAttr value : artifact.constants) {
    std::string storage;
    llvm::Expected<StringRef> bytes = getBytes(value, storage);
    if (!bytes)
      return bytes.takeError();
    constants.push_back(image.addBlob(*bytes));
  }
  json::Array targets;
  for (const CompiledTarget &target : artifact.targets)
    targets.push_back(addTarget(image, target));

  return std::move(image).finish(
      json::Object{{"inputs", describe(artifact.signature.inputs)},
                   {"weights", describe(artifact.signature.weights)},
                   {"outputs", describe(artifact.signature.outputs)},
                   {"constants", std::move(constants)},
                   {"targets", std::move(targets)}});
}

bool CompiledTarget::hasHostKernels() const {
  auto object = llvm::expectedToOptional(
      llvm::object::ObjectFile::createObjectFile({kernelBinary, "kernels"}));
  return object && (*object)->isRelocatableObject() &&
         (*object)->getArch() == llvm::Triple(hostMachine.triple).getArch();
}

static llvm::Error linkCode(CompiledTarget &target) {
  if (target.hasHostKernels())
    if (llvm::Error error =
            linkSharedObject(target.kernelBinary).moveInto(target.kernelBinary))
      return error;
  return linkSharedObject(target.hostCode).moveInto(target.hostCode);
}

llvm::Error writeArtifact(Artifact artifact, StringRef path) {
  for (CompiledTarget &target : artifact.targets)
    if (llvm::Error error = linkCode(target))
      return error;
  llvm::Expected<std::string> image = buildImage(artifact);
  if (!image)
    return image.takeError();
  return writeFile(path, [&](raw_ostream &os) { os << *image; });
}

} // namespace mlir::disc_ral
