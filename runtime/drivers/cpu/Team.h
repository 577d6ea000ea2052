#ifndef DISC_DRIVERS_CPU_TEAM_H
#define DISC_DRIVERS_CPU_TEAM_H

#include "disc/abi/ral.h"

#include <atomic>
#include <memory>

namespace disc::cpu {

/// A kernel with its arguments.
struct Job {
  void run(int64_t begin, int64_t end, void *scratch) const {
    kernel(buffers, scalars, begin, end, scratch);
  }

  disc_cpu_kernel kernel;
  void *const *buffers;
  const int64_t *scalars;
  /// The fewest items that are worth handing to a thread.
  int64_t grain;
  int64_t scratchBytes;
};

/// Threads that run one job at a time together with a caller.
///
/// Each member starts on its own contiguous share of the items, so that from
/// launch to launch it meets the data that it wrote. It takes half of what is
/// left at a time, and then helps with the other shares. The caller is member
/// 0. It only offers the job to the workers, and withdraws the offer if the
/// work runs out first, so a sleeping or descheduled worker delays nobody.
///
/// Teams belong to the process and are never destroyed. Models that take turns
/// share one, so its spinning workers never compete with another's.
class Team {
public:
  /// Claims an idle team of `size` members, trying `preferred` first. Forms one
  /// if there is none of that size, or if `cores` can carry one more. Otherwise
  /// gives null.
  static Team *claim(int size, int cores, Team *preferred);

  /// Runs the items from `begin` up to `end`, and gives up the claim.
  void runAndRelease(const Job &job, int64_t begin, int64_t end,
                     void *scratch) noexcept;

private:
  struct Member;

  explicit Team(int size);

  bool tryClaim();
  void startWorkers(int memberCount) noexcept;
  void offer(const Job &job, int64_t begin, int64_t end, int memberCount);
  void join(int memberCount);
  void work(int self, const Job &job, int memberCount, void *scratch);
  [[noreturn]] void serve(int self);
  static void forgetWorkersAfterFork();

  const int size;
  const std::unique_ptr<Member[]> members;
  Team *next = nullptr;

  // Only callers touch these, so they stay off the line that workers read.
  alignas(128) std::atomic<bool> isClaimed = true;
  int startedCount = 1;
};

} // namespace disc::cpu

#endif // DISC_DRIVERS_CPU_TEAM_H
