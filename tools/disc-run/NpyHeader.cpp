#include "NpyHeader.h"

#include "support/Error.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <set>

namespace disc {

static constexpr std::string_view kMagic = "\x93NUMPY";

namespace {
/// Parses the few Python literals that a header holds.
class DictionaryParser {
public:
  explicit DictionaryParser(std::string_view text) : text(text) {}

  NpyHeader parse() {
    NpyHeader header;
    std::set<std::string> keys;
    parseList("{", "}", [&] {
      const std::string &key = *keys.insert(parseString()).first;
      require(consume(":"));
      parseValue(key, header);
    });
    require(keys.size() == 3);
    return header;
  }

private:
  void parseValue(const std::string &key, NpyHeader &header) {
    if (key == "descr") {
      if (consume("["))
        throw Error(DISC_BAD_FORMAT, "it holds records, not numbers");
      header.descr = parseString();
    } else if (key == "fortran_order") {
      header.isFortranOrder = consume("True");
      require(header.isFortranOrder || consume("False"));
    } else {
      require(key == "shape");
      parseList("(", ")", [&] { header.shape.push_back(parseExtent()); });
    }
  }

  template <typename ParseItem>
  void parseList(std::string_view open, std::string_view close,
                 ParseItem parseItem) {
    require(consume(open));
    while (!consume(close)) {
      parseItem();
      if (!consume(","))
        return require(consume(close));
    }
  }

  std::string parseString() {
    std::string_view quote = consume("'") ? "'" : "\"";
    require(quote == "'" || consume(quote));
    size_t length = text.find(quote);
    require(length != std::string_view::npos);
    std::string value(text.substr(0, length));
    text.remove_prefix(length + 1);
    return value;
  }

  int64_t parseExtent() {
    skipSpace();
    int64_t extent = 0;
    auto [end, problem] =
        std::from_chars(text.data(), text.data() + text.size(), extent);
    require(problem == std::errc() && extent >= 0);
    text.remove_prefix(end - text.data());
    // Python 2 wrote long integers so.
    consume("L");
    return extent;
  }

  bool consume(std::string_view token) {
    skipSpace();
    if (!text.starts_with(token))
      return false;
    text.remove_prefix(token.size());
    return true;
  }

  void skipSpace() {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\n"), text.size()));
  }

  static void require(bool condition) {
    if (!condition)
      throw Error(DISC_BAD_FORMAT, "its header is malformed");
  }

  std::string_view text;
};
} // namespace

static std::string_view takeFront(std::string_view &file, size_t count) {
  if (file.size() < count)
    throw Error(DISC_BAD_FORMAT, "it is truncated: its header is incomplete");
  std::string_view front = file.substr(0, count);
  file.remove_prefix(count);
  return front;
}

NpyHeader NpyHeader::consume(std::string_view &file) {
  if (file.starts_with("PK"))
    throw Error(DISC_BAD_FORMAT, "it is an archive such as .npz; save each "
                                 "array with numpy.save");
  if (!file.starts_with(kMagic))
    throw Error(DISC_BAD_FORMAT, "it is not a .npy file");
  file.remove_prefix(kMagic.size());
  int version = static_cast<unsigned char>(takeFront(file, 2).front());
  if (version < 1 || version > 3)
    throw Error(DISC_BAD_FORMAT, "it has the unknown .npy version ", version);
  std::string_view lengthField = takeFront(file, version == 1 ? 2 : 4);
  uint32_t length = 0;
  std::memcpy(&length, lengthField.data(), lengthField.size());
  return DictionaryParser(takeFront(file, length)).parse();
}

std::string NpyHeader::serialize() const {
  std::string text = concat("{'descr': '", descr, "', 'fortran_order': ",
                            isFortranOrder ? "True" : "False", ", 'shape': (");
  for (int64_t extent : shape)
    text += concat(extent, ", ");
  text += "), }";
  // The format pads the header so that the elements are aligned.
  constexpr size_t kPrefixBytes = kMagic.size() + 4, kDataAlignment = 64;
  text.append(-(kPrefixBytes + text.size() + 1) % kDataAlignment, ' ');
  text += '\n';
  if (text.size() > UINT16_MAX)
    throw Error(DISC_INVALID_ARGUMENT, "NumPy has no rank ", shape.size());
  return concat(kMagic, '\1', '\0', static_cast<char>(text.size()),
                static_cast<char>(text.size() >> 8), text);
}

} // namespace disc
