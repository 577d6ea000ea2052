// Fourier transforms over the last `dimensions` dimensions, by DUCC.

#include "libraries/fft/Threads.h"
#include "libraries/support/Gate.h"

#include <ducc0/fft/fft.h>
#include <numeric>
#include <utility>

using namespace disc::library;

using Sizes = ducc0::fmav_info::shape_t;

namespace {
/// A batch of signals and their spectra.
class Signals {
public:
  /// `signal` is the call's real tensor, if it has one.
  Signals(const Call &call, const disc_tensor &signal);

  /// Calls `transform`, which is one of DUCC's, unless the tensors are empty.
  template <typename From, typename To, typename Transform>
  void apply(bool isForward, Transform transform) const;

private:
  /// The extents of one item, given the elements on the other side of the
  /// transform. Half of the spectrum of real numbers is redundant.
  template <typename Other>
  std::vector<int64_t> getExtents() const;
  Sizes getSizes(Dims extents) const;

  const Call &call;
  Dims batch, lengths;
};
} // namespace

Signals::Signals(const Call &call, const disc_tensor &signal) : call(call) {
  call.checkCounts(1, 1);
  int64_t count = call.getOption("dimensions");
  if (count < 1 || std::cmp_greater(count, signal.rank))
    refuse("it cannot transform ", count, " of ", signal.rank, " dimensions");
  batch = getDims(signal).first(signal.rank - count);
  lengths = getDims(signal).last(count);
}

template <typename Other>
std::vector<int64_t> Signals::getExtents() const {
  std::vector<int64_t> extents(lengths.begin(), lengths.end());
  if (std::is_floating_point_v<Other> && extents.back() != 0)
    extents.back() = extents.back() / 2 + 1;
  return extents;
}

/// DUCC has a faster way for one long signal, if it sees no batch dimension.
Sizes Signals::getSizes(Dims extents) const {
  Sizes sizes(extents.begin(), extents.end());
  if (int64_t count = countElements(batch); count != 1)
    sizes.insert(sizes.begin(), count);
  return sizes;
}

template <typename From, typename To, typename Transform>
void Signals::apply(bool isForward, Transform transform) const {
  std::vector<int64_t> from = getExtents<To>();
  std::vector<int64_t> to = getExtents<From>();
  const From *input = call.read<From>(0, batch, from);
  To *output = call.write<To>(0, batch, to);
  if (countElements(getDims(call.getOutput(0))) == 0)
    return;

  ducc0::cfmav<From> source(input, getSizes(from));
  ducc0::vfmav<To> target(output, getSizes(to));
  Sizes axes(lengths.size());
  std::iota(axes.begin(), axes.end(), source.ndim() - axes.size());
  auto points = static_cast<double>(countElements(lengths));
  auto scale =
      static_cast<decltype(std::real(To()))>(isForward ? 1 : 1 / points);
  auto admission = enterTogether();
  Threads threads(call);
  transform(source, target, axes, isForward, scale, call.getThreads());
}

/// Calls `body` with a real number of the precision of input 0.
template <typename Body>
static void withPrecision(const Call &call, Body body) {
  disc_type type = call.getInput(0).type;
  type == DISC_F64 || type == DISC_COMPLEX_F64 ? body(0.0) : body(0.0F);
}

static void c2c(const Call &call) {
  withPrecision(call, [&]<typename Real>(Real) {
    Signals(call, call.getInput(0))
        .apply<std::complex<Real>, std::complex<Real>>(
            call.getOption("inverse") == 0,
            [](const auto &...arguments) { ducc0::c2c(arguments...); });
  });
}

static void r2c(const Call &call) {
  withPrecision(call, [&]<typename Real>(Real) {
    Signals(call, call.getInput(0))
        .apply<Real, std::complex<Real>>(
            /*isForward=*/true,
            [](const auto &...arguments) { ducc0::r2c(arguments...); });
  });
}

static void c2r(const Call &call) {
  withPrecision(call, [&]<typename Real>(Real) {
    Signals(call, call.getOutput(0))
        .apply<std::complex<Real>, Real>(
            /*isForward=*/false,
            [](const auto &...arguments) { ducc0::c2r(arguments...); });
  });
}

const disc_library *disc_get_library() {
  static constexpr disc_library_function kFunctions[] = {
      {"c2c", run<c2c>}, {"c2r", run<c2r>}, {"r2c", run<r2c>}};
  static constexpr disc_library kLibrary = makeLibrary(kFunctions);
  return &kLibrary;
}
