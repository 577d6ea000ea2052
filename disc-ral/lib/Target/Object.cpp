// An object is made in four steps, of which only the last copies the constants:
//
//   1. The symbols of each target's code get a prefix, so that none clash.
//   2. A table is compiled that points to them, and to a placeholder image.
//   3. These are linked into one relocatable object.
//   4. The image replaces its placeholder, and all but the table becomes local.

#include "disc-ral/Target/Object.h"

#include "Header.h"
#include "Linker.h"
#include "ObjectTable.h"
#include "disc-ral/Target/Files.h"
#include "disc/abi/linked.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ObjCopy/ConfigManager.h"
#include "llvm/ObjCopy/ObjCopy.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

namespace mlir::disc_ral {

namespace objcopy = llvm::objcopy;
using llvm::object::ObjectFile;
using llvm::object::SymbolRef;

static bool isIdentifierCharacter(char c) {
  return llvm::isAlnum(c) || c == '_';
}

static llvm::Error checkModelName(StringRef name) {
  auto refuse = [&](const Twine &why) {
    return llvm::createStringError("the model cannot be named '" + name +
                                   "': " + why + "; choose a name with --name");
  };
  if (name.empty() || !llvm::isAlpha(name.front()) ||
      !llvm::all_of(name, isIdentifierCharacter))
    return refuse("a name is an ASCII letter, followed by letters, digits and "
                  "underscores");
  if (name.split('_').first == "disc")
    return refuse("the runtime's own names start with 'disc_'");
  return llvm::Error::success();
}

static bool isSamePath(StringRef left, StringRef right) {
  auto resolve = [](StringRef path) {
    SmallString<128> resolved = path;
    std::ignore = llvm::sys::fs::make_absolute(resolved);
    llvm::sys::path::remove_dots(resolved, /*remove_dot_dot=*/true);
    return resolved;
  };
  return resolve(left) == resolve(right);
}

llvm::Expected<ObjectNames>
ObjectNames::get(StringRef objectPath, StringRef headerPath, StringRef model) {
  if (objectPath == "-" && (headerPath.empty() || model.empty()))
    return llvm::createStringError(
        "an object on standard output needs --name and --header");
  ObjectNames names{objectPath.str(), headerPath.str(), model.str()};
  if (headerPath.empty()) {
    SmallString<128> path = objectPath;
    llvm::sys::path::replace_extension(path, "h");
    names.headerPath = path.str();
  }
  if (model.empty())
    for (char c : llvm::sys::path::stem(objectPath))
      names.model += isIdentifierCharacter(c) ? c : '_';
  if (isSamePath(names.objectPath, names.headerPath))
    return llvm::createStringError("the object and its header would both be '" +
                                   objectPath + "'");
  if (llvm::Error error = checkModelName(names.model))
    return error;
  return names;
}

static llvm::Error checkOneMachine(ArrayRef<CompiledTarget> targets) {
  auto getMachine = [](const CompiledTarget &target) {
    return llvm::Triple::getArchTypeName(
        llvm::Triple(target.hostMachine.triple).getArch());
  };
  const CompiledTarget &first = targets.front();
  for (const CompiledTarget &target : targets)
    if (getMachine(target) != getMachine(first))
      return llvm::createStringError(llvm::formatv(
          "an object file is for one machine, but {0}:{1} has code for {2}, "
          "and {3}:{4} for {5}",
          first.device, first.architecture, getMachine(first), target.device,
          target.architecture, getMachine(target)));
  return llvm::Error::success();
}

static llvm::Expected<std::string> edit(StringRef bytes,
                                        const objcopy::ConfigManager &config) {
  auto object = ObjectFile::createObjectFile({bytes, "code"});
  if (!object)
    return object.takeError();
  std::string edited;
  llvm::raw_string_ostream stream(edited);
  if (llvm::Error error =
          objcopy::executeObjcopyOnBinary(config, **object, stream))
    return error;
  return edited;
}

namespace {

/// Gathers the parts of one object file.
class ObjectBuilder {
public:
  explicit ObjectBuilder(StringRef model) : model(model) {}

  /// Takes the code that the host runs out of `target`.
  llvm::Error takeCode(CompiledTarget &target);
  llvm::Expected<std::string> finish(StringRef image, const Machine &machine);

private:
  /// Puts `prefix` before each symbol that `bytes` exports.
  llvm::Error addPart(StringRef bytes, StringRef prefix);

  StringRef model;
  std::vector<std::string> parts;
  /// The names that `parts` export.
  llvm::StringSet<> exports;
  std::vector<TargetSymbols> targets;
};

} // namespace

llvm::Error ObjectBuilder::addPart(StringRef bytes, StringRef prefix) {
  auto object = ObjectFile::createObjectFile({bytes, "code"});
  if (!object)
    return object.takeError();
  objcopy::ConfigManager config;
  for (const SymbolRef &symbol : (*object)->symbols()) {
    uint32_t flags = 0;
    StringRef name;
    if (llvm::Error error = llvm::joinErrors(symbol.getFlags().moveInto(flags),
                                             symbol.getName().moveInto(name)))
      return error;
    if ((flags & SymbolRef::SF_Global) && !(flags & SymbolRef::SF_Undefined))
      config.Common.SymbolsToRename[name] =
          exports.insert((prefix + name).str()).first->getKey();
  }
  return edit(bytes, config).moveInto(parts.emplace_back());
}

llvm::Error ObjectBuilder::takeCode(CompiledTarget &target) {
  std::string prefix = llvm::formatv("{0}.{1}.", model, targets.size());
  TargetSymbols &symbols = targets.emplace_back();
  if (llvm::Error error = addPart(std::exchange(target.hostCode, {}), prefix))
    return error;
  symbols.entry = prefix + DISC_RAL_MAIN_SYMBOL;
  if (exports.contains(prefix + DISC_RAL_INIT_SYMBOL))
    symbols.initializer = prefix + DISC_RAL_INIT_SYMBOL;
  if (!target.hasHostKernels())
    return llvm::Error::success();
  for (const std::string &name : target.kernelNames)
    symbols.kernels.push_back(prefix + name);
  return addPart(std::exchange(target.kernelBinary, {}), prefix);
}

llvm::Expected<std::string> ObjectBuilder::finish(StringRef image,
                                                  const Machine &machine) {
  if (llvm::Error error = compileTable(model, image.size(), targets, machine)
                              .moveInto(parts.emplace_back()))
    return error;
  llvm::Expected<std::string> linked = linkRelocatable(parts);
  if (!linked)
    return linked.takeError();

  objcopy::ConfigManager config;
  config.Common.UpdateSection.emplace_back(
      kImageSection, llvm::MemoryBuffer::getMemBuffer(image));
  for (StringRef name : exports.keys())
    if (llvm::Error error = config.Common.SymbolsToLocalize.addMatcher(
            objcopy::NameOrPattern::create(name, objcopy::MatchStyle::Literal,
                                           /*ErrorCallback=*/{})))
      return error;
  return edit(*linked, config);
}

llvm::Error writeObject(Artifact artifact, const ObjectNames &names) {
  if (llvm::Error error = checkOneMachine(artifact.targets))
    return error;
  ObjectBuilder builder(names.model);
  for (CompiledTarget &target : artifact.targets)
    if (llvm::Error error = builder.takeCode(target))
      return error;
  llvm::Expected<std::string> image = buildImage(artifact);
  if (!image)
    return image.takeError();
  llvm::Expected<std::string> object =
      builder.finish(*image, artifact.targets.front().hostMachine);
  if (!object)
    return object.takeError();
  return writeFiles(
      {{names.objectPath, [&](raw_ostream &os) { os << *object; }},
       {names.headerPath,
        [&](raw_ostream &os) { printHeader(os, artifact, names.model); }}});
}

} // namespace mlir::disc_ral
