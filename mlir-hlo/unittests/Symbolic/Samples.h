// Random expressions, with their values at one point computed without `Expr`.

#ifndef MLIR_HLO_UNITTESTS_SYMBOLIC_SAMPLES_H
#define MLIR_HLO_UNITTESTS_SYMBOLIC_SAMPLES_H

#include "mlir-hlo/Symbolic/Expr.h"
#include "llvm/Support/MathExtras.h"

#include <array>
#include <random>

namespace mlir::hlo {

struct Sample {
  Expr expr;
  int64_t value;
};

class Sampler {
public:
  explicit Sampler(unsigned seed) : engine(seed) {}

  int64_t pick(int64_t least, int64_t greatest) {
    return least + static_cast<int64_t>(engine() % (greatest - least + 1));
  }

  int64_t evaluate(const Expr &expr) const {
    auto valueOf = [&](unsigned id) { return Expr(point.at(id)); };
    return expr.substitute(valueOf).getConstant().value();
  }

  Sample make(int depth) {
    if (depth == 0)
      return makeLeaf();
    auto [a, x] = make(depth - 1);
    auto [b, y] = make(static_cast<int>(pick(0, depth - 1)));
    switch (pick(0, y > 0 ? 7 : 4)) {
    case 0:
      return {a + b, x + y};
    case 1:
      return {a - b, x - y};
    case 2:
      return {a * b, x * y};
    case 3:
      return {min(a, b), std::min(x, y)};
    case 4:
      return {max(a, b), std::max(x, y)};
    case 5:
      return {floorDiv(a, b), llvm::divideFloorSigned(x, y)};
    case 6:
      return {ceilDiv(a, b), llvm::divideCeilSigned(x, y)};
    default:
      return {mod(a, b), llvm::mod(x, y)};
    }
  }

  /// The value of each symbol.
  std::array<int64_t, 4> point = {};

private:
  Sample makeLeaf() {
    if (pick(0, 2) == 0) {
      int64_t constant = pick(-2, 8);
      return {constant, constant};
    }
    auto id = static_cast<unsigned>(pick(0, std::ssize(point) - 1));
    return {Expr::symbol(id), point[id]};
  }

  std::mt19937 engine;
};

} // namespace mlir::hlo

#endif // MLIR_HLO_UNITTESTS_SYMBOLIC_SAMPLES_H
