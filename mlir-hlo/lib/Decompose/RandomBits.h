// Counter-based generators, from "Parallel Random Numbers: As Easy as 1, 2, 3"
// by Salmon, Moraes, Dror and Shaw. Which bits go to which element is as in
// XLA.

#ifndef MLIR_HLO_LIB_DECOMPOSE_RANDOMBITS_H
#define MLIR_HLO_LIB_DECOMPOSE_RANDOMBITS_H

#include "Tensor.h"

namespace mlir::hlo {

/// The halves of an integer.
struct Words {
  Tensor low, high;
};

/// Threefry-2x32 with 20 rounds, on tensors of ui32. A key may have rank 0.
Words threefry(Words key, Words counter);

/// Each of the three is a scalar of ui64. Threefry counts in the low word only.
struct RandomState {
  Tensor key;
  Words counter;
};

/// Gives unsigned integers of `width` bits, and advances `state` past them.
Tensor generateBits(mhlo::RngAlgorithm algorithm, RandomState &state,
                    const Extents &extents, unsigned width);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_DECOMPOSE_RANDOMBITS_H
