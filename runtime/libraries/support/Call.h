// The arguments of a library's function, checked and typed.

#ifndef DISC_LIBRARIES_SUPPORT_CALL_H
#define DISC_LIBRARIES_SUPPORT_CALL_H

#include "disc/abi/library.h"
#include "support/Error.h"

#include <complex>
#include <functional>
#include <span>

namespace disc::library {

using Dims = std::span<const int64_t>;

template <typename Element>
constexpr disc_type kTypeOf = DISC_TYPE_COUNT;
template <>
inline constexpr disc_type kTypeOf<int32_t> = DISC_I32;
template <>
inline constexpr disc_type kTypeOf<float> = DISC_F32;
template <>
inline constexpr disc_type kTypeOf<double> = DISC_F64;
template <>
inline constexpr disc_type kTypeOf<std::complex<float>> = DISC_COMPLEX_F32;
template <>
inline constexpr disc_type kTypeOf<std::complex<double>> = DISC_COMPLEX_F64;

template <typename... Parts>
[[noreturn]] void refuse(const Parts &...message) {
  throw Error(DISC_INVALID_ARGUMENT, message...);
}

inline Dims getDims(const disc_tensor &tensor) {
  return {tensor.dims, tensor.rank};
}

int64_t countElements(Dims dims);

/// Each method throws if the call is not as the function needs it.
class Call {
public:
  explicit Call(const disc_library_call &call) : call(call) {}

  void checkCounts(size_t inputs, size_t outputs) const;
  const disc_tensor &getInput(size_t index) const;
  const disc_tensor &getOutput(size_t index) const;

  /// Gives the elements of a tensor whose shape is `outer`, then `inner`.
  template <typename Element>
  const Element *read(size_t input, Dims outer, Dims inner) const {
    check(getInput(input), "input", input, kTypeOf<Element>, outer, inner);
    return static_cast<const Element *>(call.inputs[input].data);
  }
  template <typename Element>
  Element *write(size_t output, Dims outer, Dims inner) const {
    check(getOutput(output), "output", output, kTypeOf<Element>, outer, inner);
    return static_cast<Element *>(call.outputs[output].data);
  }

  int64_t getOption(std::string_view name) const;
  /// Gives an option that is the code of one of `letters`.
  char getLetter(std::string_view name, std::string_view letters) const;

  int64_t getThreads() const { return call.threads; }
  /// Runs `body` on each item, and throws an error that it has thrown.
  void runInParallel(int64_t items, int64_t grain,
                     const std::function<void(int64_t)> &body) const;

private:
  static void check(const disc_tensor &tensor, const char *role, size_t index,
                    disc_type type, Dims outer, Dims inner);

  const disc_library_call &call;
};

/// Is `function` as a `disc_library_function` holds it.
template <void (&function)(const Call &)>
disc_status run(const disc_library_call *call) {
  return guard([&] { function(Call(*call)); });
}

constexpr disc_library
makeLibrary(std::span<const disc_library_function> functions) {
  return {.version = DISC_LIBRARY_VERSION,
          .size = sizeof(disc_library),
          .last_error = getLastError,
          .function_count = functions.size(),
          .functions = functions.data()};
}

} // namespace disc::library

#endif // DISC_LIBRARIES_SUPPORT_CALL_H
