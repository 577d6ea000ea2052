// Rewrites the text that frameworks print into text that this MLIR reads.

#include "mlir-hlo/Import/Parser.h"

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
static void packBooleans(std::string &text, size_t start) {
  constexpr StringLiteral opening = "dense<\"0x";
  if (!StringRef(text).substr(start).starts_with(opening))
    return;
  start += opening.size();
  auto [digits, rest] = StringRef(text).substr(start).split('"');
  std::string bytes;
  if (countBooleans(rest) != digits.size() / 2 ||
      !llvm::tryGetFromHex(digits, bytes))
    return;
  SmallVector<uint8_t> bits(llvm::divideCeil(bytes.size(), 8));
  for (auto [position, byte] : llvm::enumerate(bytes))
    bits[position / 8] |= (byte != 0 ? 1 : 0) << (position % 8);
  std::string packed = llvm::toHex(bits) + '"';
  packed.resize(digits.size() + 1, ' ');
  text.replace(start, packed.size(), packed);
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
static void convertList(std::string &text, size_t start) {
  static const llvm::Regex list(
      "^dense<\\[?([-0-9a-z, ]*)]?> *: *tensor<([0-9]{1,2})x(i64|i1)>");
  constexpr size_t maxLength = 256;
  SmallVector<StringRef> parts;
  size_t count = 0;
  if (!endsInListName(StringRef(text).take_front(start)) ||
      !list.match(StringRef(text).substr(start, maxLength), &parts) ||
      parts[2].getAsInteger(10, count))
    return;
  // One element stands for all.
  SmallVector<StringRef> elements(parts[1].contains(',') ? 1 : count, parts[1]);
  std::string array = ("array<" + parts[3] + (count > 0 ? ":" : "") +
                       llvm::join(elements, ",") + ">")
                          .str();
  array.resize(std::max(array.size(), parts[0].size()), ' ');
  text.replace(start, parts[0].size(), array);
}

/// StableHLO lets a comma follow the last of its dimension numbers.
static void dropIfTrailing(std::string &text, size_t comma) {
  StringRef after = StringRef(text).substr(comma + 1).ltrim();
  if (comma > 0 && after.starts_with(">") && !after.starts_with(">=") &&
      (llvm::isDigit(text[comma - 1]) || text[comma - 1] == ']'))
    text[comma] = ' ';
}

static bool isInWord(char c) {
  return llvm::isAlnum(c) || StringRef("_.$#!@%^").contains(c);
}

/// The string, comment, word or other character that `text` starts with.
static StringRef takeToken(StringRef text) {
  if (text.starts_with("//"))
    return text.take_front(text.find('\n'));
  if (isInWord(text.front()))
    return text.take_while(isInWord);
  if (text.front() != '"')
    return text.take_front();
  size_t end = 1;
  while (end < text.size() && text[end] != '"' && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  return text.take_front(end + 1);
}

/// The dialect, if `token` is the name of an op and `rest` comes after it.
static std::optional<StringRef> getDialectOfOp(StringRef token,
                                               StringRef rest) {
  bool isQuoted = token.consume_front("\"");
  if (token.empty() || !llvm::isAlpha(token.front()) || !token.contains('.'))
    return std::nullopt;
  // The name of an attribute may have a dialect too.
  char next = rest.ltrim().empty() ? ' ' : rest.ltrim().front();
  if (isQuoted ? next != '(' : StringRef("=,}").contains(next))
    return std::nullopt;
  return token.split('.').first;
}

std::string adaptText(StringRef source) {
  std::string text = source.str();
  constexpr StringLiteral byteOrderMark = "\xEF\xBB\xBF";
  if (StringRef(text).starts_with(byteOrderMark))
    std::fill_n(text.begin(), byteOrderMark.size(), ' ');

  // For each open brace, whether the op that is being written is one of HLO's.
  // Upstream's ops have attributes of the same names, which are tensors.
  SmallVector<bool> isInHlo = {true};
  for (size_t start = 0; start < text.size();) {
    StringRef token = takeToken(StringRef(text).substr(start));
    size_t end = start + token.size();
    if (token == "{") {
      isInHlo.push_back(isInHlo.back());
    } else if (token == "}" && isInHlo.size() > 1) {
      isInHlo.pop_back();
    } else if (token == ",") {
      dropIfTrailing(text, start);
    } else if (token == "dense") {
      packBooleans(text, start);
      if (isInHlo.back())
        convertList(text, start);
    } else if (auto dialect =
                   getDialectOfOp(token, StringRef(text).substr(end))) {
      isInHlo.back() = dialect->ends_with("hlo");
    }
    start = end;
  }
  return text;
}

} // namespace mlir::hlo
