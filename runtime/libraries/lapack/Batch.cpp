// The items of a batch go to the context's threads, with OpenBLAS on one thread
// each. Those threads cannot serve OpenBLAS itself, whose tasks wait for each
// other. So a few large matrices go to as many of OpenBLAS's own threads.

#include "libraries/lapack/Batch.h"

#include "libraries/lapack/Routines.h"
#include "libraries/support/Gate.h"

namespace disc::library {

constexpr int64_t kLargestInteger = std::numeric_limits<lapack_int>::max();

static int32_t narrow(int64_t extent) {
  if (extent > kLargestInteger)
    refuse("an extent of ", extent, " is too large for LAPACK's integers");
  return static_cast<int32_t>(extent);
}

Batch::Batch(const Call &call, size_t inputs, size_t outputs, size_t leader)
    : call(call) {
  call.checkCounts(inputs, outputs);
  Dims all = getDims(call.getInput(leader));
  if (all.size() < 2)
    refuse("input ", leader, " must have a rank of 2 or more");
  dims = all.first(all.size() - 2);
  columns = narrow(all[dims.size()]);
  rows = narrow(all.back());
  stride = std::max(rows, 1);
  for (size_t output = 0; output < outputs; ++output)
    if (countElements(getDims(call.getOutput(output))) != 0)
      count = countElements(dims);
}

void Batch::checkWorkspace(double more) const {
  constexpr double kWidestBlock = 64;
  if (kWidestBlock * (1.0 * rows + columns) + more > kLargestInteger)
    refuse("the workspace for a matrix of ", rows, " x ", columns,
           " is too large for LAPACK's integers");
}

namespace {
/// OpenBLAS has one number of threads for the whole process.
class OwnThreads {
public:
  explicit OwnThreads(int64_t count) {
    scipy_openblas_set_num_threads(static_cast<int>(count));
  }
  OwnThreads(const OwnThreads &) = delete;
  ~OwnThreads() { scipy_openblas_set_num_threads(1); }

private:
  std::unique_lock<std::shared_mutex> admission = enterAlone();
};
} // namespace

[[maybe_unused]] static const bool configured = [] {
  scipy_openblas_set_num_threads(1);
  // A NaN is an input like any other, and no reason to refuse a matrix.
  scipy_LAPACKE_set_nancheck(0);
  return true;
}();

void Batch::forEach(double passes,
                    const std::function<void(int64_t)> &body) const {
  // These count operations.
  constexpr double kTinyMatrix = 2e3, kWorthAThread = 4e4, kLargeMatrix = 3e7;
  double cost = passes * rows * columns;
  if (cost >= kLargeMatrix && 2 * count <= call.getThreads()) {
    OwnThreads threads(call.getThreads());
    for (int64_t item = 0; item < count; ++item)
      body(item);
    return;
  }
  auto admission = enterTogether();
  // With tiny matrices, threads would only fight over OpenBLAS's one lock.
  int64_t grain =
      cost < kTinyMatrix ? count : static_cast<int64_t>(kWorthAThread / cost);
  call.runInParallel(count, grain, body);
}

} // namespace disc::library
