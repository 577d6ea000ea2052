#include "Npy.h"

#include "NpyHeader.h"
#include "support/Error.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <span>
#include <utility>

namespace disc {

/// NumPy's code for each `disc_type`, in order. `V` is a raw item.
static constexpr std::string_view kCodes[] = {
    "b1", "V1", "i1", "i2", "i4", "i8", "V1", "u1", "u2", "u4",
    "u8", "V1", "V1", "V2", "f2", "f4", "f8", "c8", "c16"};
static_assert(std::size(kCodes) == DISC_TYPE_COUNT);

static disc_type findType(std::string_view descr, disc_type expected) {
  std::string_view code = descr;
  if (code.find_first_of("<>|=") == 0)
    code.remove_prefix(1);
  if (kCodes[expected] == code)
    return expected;
  // NumPy saves this one type of ml_dtypes as a float.
  if (code == "f1")
    return DISC_F8E5M2;
  const auto *found = std::ranges::find(kCodes, code);
  if (found != std::end(kCodes) && !code.starts_with('V'))
    return static_cast<disc_type>(found - kCodes);
  throw Error(DISC_INVALID_ARGUMENT, "it has items of type '", descr,
              "', but the model takes ", disc_type_name(expected));
}

static size_t getByteSize(disc_type type, std::span<const int64_t> shape) {
  if (std::ranges::count(shape, 0) != 0)
    return 0;
  size_t bytes = disc_type_size(type);
  for (int64_t extent : shape)
    if (__builtin_mul_overflow(bytes, extent, &bytes))
      throw Error(DISC_BAD_FORMAT, "its size overflows");
  return bytes;
}

static void swapByteOrder(Array &array) {
  bool isComplex = kCodes[array.type].starts_with('c');
  size_t word = disc_type_size(array.type) / (isComplex ? 2 : 1);
  for (size_t start = 0; start < array.bytes.size(); start += word)
    std::ranges::reverse(std::span(array.bytes).subspan(start, word));
}

/// Visits the elements as the file has them, with the first index fastest, and
/// keeps track of where each belongs.
static void convertFromFortranOrder(Array &array) {
  size_t item = disc_type_size(array.type), rank = array.shape.size();
  std::vector<size_t> strides(rank, item);
  for (size_t dim = rank; dim > 1; --dim)
    strides[dim - 2] = strides[dim - 1] * array.shape[dim - 1];
  std::vector<char> rowMajor(array.bytes.size());
  std::vector<int64_t> index(rank);
  for (size_t from = 0, to = 0; from < rowMajor.size(); from += item) {
    std::memcpy(&rowMajor[to], &array.bytes[from], item);
    for (size_t dim = 0; dim < rank; ++dim) {
      to += strides[dim];
      if (++index[dim] < array.shape[dim])
        break;
      to -= strides[dim] * std::exchange(index[dim], 0);
    }
  }
  array.bytes = std::move(rowMajor);
}

static Array parseNpy(std::string_view file, disc_type expected) {
  NpyHeader header = NpyHeader::consume(file);
  disc_type type = findType(header.descr, expected);
  size_t bytes = getByteSize(type, header.shape);
  if (file.size() != bytes)
    throw Error(DISC_BAD_FORMAT, "it has ", file.size(),
                " bytes of data, but its shape needs ", bytes);
  Array array{type, header.shape, {file.begin(), file.end()}};
  if (header.descr.starts_with('>'))
    swapByteOrder(array);
  if (header.isFortranOrder)
    convertFromFortranOrder(array);
  return array;
}

Array readNpy(const std::string &path, disc_type expected) {
  std::ifstream file(path, std::ios::binary);
  std::ostringstream contents;
  if (!file || (file.peek() != EOF && !(contents << file.rdbuf())) ||
      file.bad())
    throw Error(DISC_IO_ERROR, "cannot read '", path,
                "': ", std::strerror(errno));
  try {
    return parseNpy(contents.view(), expected);
  } catch (const Error &error) {
    throw Error(error.getStatus(), "cannot load '", path, "': ", error.what());
  }
}

void writeNpy(std::ostream &stream, const disc_tensor &tensor) {
  std::string_view code = kCodes[tensor.type];
  bool hasByteOrder = disc_type_size(tensor.type) > 1 && !code.starts_with('V');
  NpyHeader header{.descr = concat(hasByteOrder ? '<' : '|', code),
                   .shape = {tensor.dims, tensor.dims + tensor.rank}};
  stream << header.serialize()
         << std::string_view(static_cast<const char *>(tensor.data),
                             getByteSize(tensor.type, header.shape));
}

} // namespace disc
