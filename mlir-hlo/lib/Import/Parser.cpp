#include "mlir-hlo/Import/Parser.h"

#include "mlir-hlo/Dialect/stablehlo/Spellings.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"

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

std::string adaptText(StringRef source) {
  std::string text = source.str();
  constexpr StringLiteral byteOrderMark = "\xEF\xBB\xBF";
  if (StringRef(text).starts_with(byteOrderMark))
    std::fill_n(text.begin(), byteOrderMark.size(), ' ');
  packBooleans(text);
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
