// Tells whose bytecode a file is. MLIR's reader does not say which dialects a
// file has until it has decoded their ops, so this reads the list itself, as
// its bytecode format lays it out.

#include "mlir-hlo/Import/Parser.h"

#include "mlir/Bytecode/Encoding.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"

#include <bit>

namespace mlir::hlo {

constexpr StringLiteral kMagic = "ML\xEFR";

namespace {

/// Past the end it reads zeros. It is for MLIR's reader to report the damage.
struct Cursor {
  StringRef take(uint64_t size) {
    StringRef taken = rest.take_front(size);
    rest = rest.substr(size);
    return taken;
  }

  uint8_t takeByte() { return rest.empty() ? 0 : take(1).front(); }

  /// The trailing zeros of the first byte count the bytes that follow.
  uint64_t takeNumber() {
    uint8_t first = takeByte();
    int count = std::countr_zero(first);
    uint64_t high = 0;
    for (int index = 0; index < count; ++index)
      high |= uint64_t{takeByte()} << (8 * index);
    return first == 0 ? high : (high << (7 - count)) | (first >> (count + 1));
  }

  /// Gives the kind of the section, and its contents.
  std::pair<uint8_t, StringRef> takeSection() {
    constexpr uint8_t isAligned = 0x80;
    uint8_t kind = takeByte();
    uint64_t size = takeNumber();
    if ((kind & isAligned) != 0) {
      takeNumber();
      rest = rest.ltrim(static_cast<char>(bytecode::kAlignmentByte));
    }
    return {kind & ~isAligned, take(size)};
  }

  StringRef rest;
};

struct Origin {
  StringRef producer;
  SmallVector<StringRef> dialects;
};

} // namespace

/// The sizes come first, from the last string's to the first's.
static SmallVector<StringRef> readStrings(Cursor section) {
  SmallVector<uint64_t> sizes;
  for (uint64_t left = section.takeNumber(); left > 0 && !section.rest.empty();
       --left)
    sizes.push_back(section.takeNumber());
  SmallVector<StringRef> strings;
  for (uint64_t size : llvm::reverse(sizes))
    strings.push_back(section.take(size).rtrim('\0'));
  return strings;
}

static Origin readOrigin(Cursor file) {
  Origin origin;
  file.take(kMagic.size());
  bool hasVersions = file.takeNumber() >= bytecode::kDialectVersioning;
  std::tie(origin.producer, file.rest) = file.rest.split('\0');
  std::map<uint8_t, StringRef> sections;
  while (!file.rest.empty())
    sections.insert(file.takeSection());

  SmallVector<StringRef> strings =
      readStrings({sections[bytecode::Section::kString]});
  Cursor list{sections[bytecode::Section::kDialect]};
  for (uint64_t left = list.takeNumber(); left > 0 && !list.rest.empty();
       --left) {
    uint64_t entry = list.takeNumber();
    if (hasVersions && entry % 2 != 0)
      list.takeSection();
    if (uint64_t name = hasVersions ? entry / 2 : entry; name < strings.size())
      origin.dialects.push_back(strings[name]);
  }
  return origin;
}

static llvm::Error refuse(const Twine &what, StringRef remedy) {
  return llvm::createStringError("this is " + what +
                                 ", which cannot be read; get its text with " +
                                 remedy);
}

llvm::Error refuseForeignBytecode(StringRef file) {
  // The magic is not UTF-8, so no text has it.
  size_t start = file.find(kMagic);
  if (start == StringRef::npos)
    return llvm::Error::success();
  Origin origin = readOrigin({file.substr(start)});
  auto has = [&](StringRef name) {
    return llvm::is_contained(origin.dialects, name);
  };
  if (start > 0 && has("vhlo"))
    return refuse("a serialized jax.export",
                  "`jax.export.deserialize(data).mlir_module()`");
  if (start > 0)
    return llvm::Error::success();
  if (has("vhlo"))
    return refuse("a portable StableHLO artifact (VHLO bytecode)",
                  "`stablehlo-translate --deserialize FILE`, or with "
                  "`mlir_module()` of the JAX export that it came from");
  if (has("stablehlo"))
    return refuse("StableHLO bytecode",
                  "`stablehlo-opt FILE`, or with `as_text()` of the JAX "
                  "lowering that it came from");
  std::string ours =
      llvm::formatv("MLIR{0}.{1}.", LLVM_VERSION_MAJOR, LLVM_VERSION_MINOR);
  if ((has("mhlo") || has("chlo") || has("lmhlo")) &&
      !origin.producer.starts_with(ours))
    return refuse("HLO bytecode from '" + origin.producer + "'",
                  "the `opt` tool of the project that wrote it");
  return llvm::Error::success();
}

} // namespace mlir::hlo
