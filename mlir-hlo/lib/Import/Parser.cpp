#include "mlir-hlo/Import/Parser.h"

#include "mlir-hlo/Dialect/stablehlo/Spellings.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace mlir::hlo {

/// The number of elements, if `text` starts with `> : tensor<...xi1>`.
static std::optional<uint64_t> countBooleans(StringRef text) {
  for (StringRef token : {">", ":", "tensor<"}) {
    text = text.ltrim();
    if (!text.consume_front(token))
      return std::nullopt;
  }
  uint64_t count = 1;
  for (uint64_t extent = 0;
       !text.consumeInteger(10, extent) && text.consume_front("x");)
    count *= extent;
  return text.starts_with("i1>") ? std::optional(count) : std::nullopt;
}

/// Later versions of MLIR print a boolean as a byte, and this one reads a bit.
/// Spaces fill the room that packing frees, so that all locations stay right.
static void packBooleans(std::string &text) {
  constexpr StringLiteral opening = "dense<\"0x";
  for (size_t start = text.find(opening); start != std::string::npos;
       start = text.find(opening, start)) {
    start += opening.size();
    auto [digits, rest] = StringRef(text).substr(start).split('"');
    std::string bytes;
    if (countBooleans(rest) != digits.size() / 2 ||
        !llvm::tryGetFromHex(digits, bytes))
      continue;
    SmallVector<uint8_t> bits(llvm::divideCeil(bytes.size(), 8));
    for (auto [position, byte] : llvm::enumerate(bytes))
      bits[position / 8] |= (byte != 0 ? 1 : 0) << (position % 8);
    std::string packed = llvm::toHex(bits) + '"';
    packed.resize(digits.size() + 1, ' ');
    text.replace(start, packed.size(), packed);
  }
}

/// Whether `text` ends in `NAME = `, for an attribute that is a list.
static bool endsInListName(StringRef text) {
  static constexpr std::array<StringLiteral, 21> names = {
      "base_dilations",
      "broadcast_dimensions",
      "broadcast_sizes",
      "dimensions",
      "edge_padding_high",
      "edge_padding_low",
      "fft_length",
      "interior_padding",
      "known_expanding_dimensions",
      "known_nonexpanding_dimensions",
      "lhs_dilation",
      "limit_indices",
      "permutation",
      "rhs_dilation",
      "slice_sizes",
      "start_indices",
      "strides",
      "window_dilations",
      "window_dimensions",
      "window_reversal",
      "window_strides"};
  text = text.rtrim();
  if (!text.consume_back("="))
    return false;
  text = text.rtrim();
  return llvm::is_contained(names,
                            text.substr(text.find_last_of(" \t\n,{") + 1));
}

/// MHLO, like early StableHLO, writes a list as `dense<[1, 0]> :
/// tensor<2xi64>`, which becomes `array<i64: 1, 0>`. MLIR checks the kind of an
/// attribute before a dialect can see it.
static void convertLists(std::string &text) {
  static const llvm::Regex list(
      "^dense<\\[?([-0-9a-z, ]*)]?> *: *tensor<([0-9]{1,2})x(i64|i1)>");
  constexpr size_t maxLength = 256;
  for (size_t start = text.find("dense<"); start != std::string::npos;
       start = text.find("dense<", start + 1)) {
    SmallVector<StringRef> parts;
    size_t count = 0;
    if (!endsInListName(StringRef(text).take_front(start)) ||
        !list.match(StringRef(text).substr(start, maxLength), &parts) ||
        parts[2].getAsInteger(10, count))
      continue;
    // One element stands for all.
    SmallVector<StringRef> elements(parts[1].contains(',') ? 1 : count,
                                    parts[1]);
    std::string array = ("array<" + parts[3] + (count > 0 ? ":" : "") +
                         llvm::join(elements, ",") + ">")
                            .str();
    array.resize(std::max(array.size(), parts[0].size()), ' ');
    text.replace(start, parts[0].size(), array);
  }
}

/// StableHLO lets a comma follow the last of its dimension numbers.
static void dropTrailingCommas(std::string &text) {
  for (size_t comma = text.find(',', 1); comma != std::string::npos;
       comma = text.find(',', comma + 1)) {
    StringRef after = StringRef(text).substr(comma + 1).ltrim();
    if (after.starts_with(">") && !after.starts_with(">=") &&
        (llvm::isDigit(text[comma - 1]) || text[comma - 1] == ']'))
      text[comma] = ' ';
  }
}

std::string adaptText(StringRef source) {
  std::string text = source.str();
  constexpr StringLiteral byteOrderMark = "\xEF\xBB\xBF";
  if (StringRef(text).starts_with(byteOrderMark))
    std::fill_n(text.begin(), byteOrderMark.size(), ' ');
  packBooleans(text);
  convertLists(text);
  dropTrailingCommas(text);
  return text;
}

OwningOpRef<ModuleOp> parseProgram(const llvm::SourceMgr &sourceMgr,
                                   MLIRContext *context) {
  const llvm::MemoryBuffer *buffer =
      sourceMgr.getMemoryBuffer(sourceMgr.getMainFileID());
  OwningOpRef<ModuleOp> module = parseSourceString<ModuleOp>(
      adaptText(buffer->getBuffer()),
      ParserConfig(context, /*verifyAfterParse=*/false),
      buffer->getBufferIdentifier());
  if (!module || failed(stablehlo::convertSpellings(*module)) ||
      failed(verify(*module)))
    return nullptr;
  return module;
}

} // namespace mlir::hlo
