// What the compiler says of each place where host code starts some work.
// `disc/abi/artifact.h` has the format.

#ifndef DISC_LIB_SITES_H
#define DISC_LIB_SITES_H

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace disc {

/// An amount that depends on the scalars of a launch.
class Formula {
public:
  Formula() = default;
  explicit Formula(const std::string &postfix);

  /// An empty formula gives 0.
  double evaluate(std::span<const int64_t> scalars) const;

private:
  struct Step {
    /// An operator, or 's' for a scalar, or 'n' for a number.
    char kind;
    int64_t value;
  };

  std::vector<Step> steps;
};

struct Site {
  std::string source;
  Formula flops, bytes;
  /// Whether the launch goes on with the fusion of the one before it.
  bool continues = false;
  /// Whether it is made in rounds, which its last scalar counts.
  bool repeats = false;
};

std::vector<Site> readSites(std::string_view text);

} // namespace disc

#endif // DISC_LIB_SITES_H
