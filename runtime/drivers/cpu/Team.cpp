#include "drivers/cpu/Team.h"

#include "drivers/cpu/Processor.h"
#include "drivers/cpu/Scratch.h"
#include "support/Error.h"

#include <algorithm>
#include <chrono>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

namespace disc::cpu {

/// Long enough to bridge the launches of a call, and one call to the next.
static constexpr Clock::duration kSpinTime = 200us;

/// Spins until `isDone`, or gives false after `patience`. It yields now and
/// then, in case the thread that it waits for needs this core.
template <typename Condition>
static bool spinUntil(Condition isDone, Clock::duration patience) {
  constexpr int kSpinsBetweenYields = 512;
  for (Clock::time_point start;; std::this_thread::yield()) {
    for (int spin = 0; spin < kSpinsBetweenYields; ++spin) {
      if (isDone())
        return true;
      pauseInSpinLoop();
    }
    // A short wait never reads the clock.
    Clock::time_point now = Clock::now();
    if (start == Clock::time_point())
      start = now;
    if (now - start >= patience)
      return false;
  }
}

/// All that a worker needs is on one cache line, so that an offer reaches it in
/// one transfer.
struct alignas(128) Team::Member {
  enum class State : int32_t { Idle, Offered, Working };

  /// Of a worker that accepts and a caller that withdraws, only one wins.
  bool settleOffer(State outcome) {
    State expected = State::Offered;
    return state.compare_exchange_strong(expected, outcome);
  }

  // The caller writes `state` and then reads `isAsleep`, and the worker does
  // the reverse, so one of them always sees the other.
  void awaitOffer() {
    auto isOffered = [&] { return state.load() == State::Offered; };
    while (!spinUntil(isOffered, kSpinTime)) {
      isAsleep.store(1);
      if (!isOffered())
        syscall(SYS_futex, &isAsleep, FUTEX_WAIT_PRIVATE, 1, nullptr);
      isAsleep.store(0);
    }
  }

  void wake() {
    if (isAsleep.load() != 0 && isAsleep.exchange(0) != 0)
      syscall(SYS_futex, &isAsleep, FUTEX_WAKE_PRIVATE, 1);
  }

  std::atomic<State> state = State::Idle;
  int32_t memberCount = 0;
  Job job{};
  /// What is left of this member's share.
  std::atomic<int64_t> begin = 0;
  int64_t end = 0;

  alignas(64) std::atomic<uint32_t> isAsleep = 0;
};

/// A list that only grows, so that it needs no lock for a fork to inherit.
static std::atomic<Team *> allTeams = nullptr;

Team::Team(int size) : size(size), members(new Member[size]) {
  [[maybe_unused]] static const int registered =
      pthread_atfork(nullptr, nullptr, forgetWorkersAfterFork);
}

void Team::forgetWorkersAfterFork() {
  for (Team *team = allTeams; team; team = team->next) {
    for (int index = 0; index < team->size; ++index)
      std::construct_at(&team->members[index]);
    team->startedCount = 1;
    team->isClaimed = false;
  }
}

bool Team::tryClaim() {
  return !isClaimed.load(std::memory_order_relaxed) &&
         !isClaimed.exchange(true, std::memory_order_acquire);
}

Team *Team::claim(int size, int cores, Team *preferred) {
  if (preferred && preferred->tryClaim())
    return preferred;
  Team *first = allTeams;
  int busyThreads = 0;
  for (Team *team = first; team; team = team->next) {
    if (team->size != size)
      continue;
    if (team->tryClaim())
      return team;
    busyThreads += size;
  }
  if (busyThreads != 0 && busyThreads + size > cores)
    return nullptr;
  std::unique_ptr<Team> team(new Team(size));
  team->next = first;
  return allTeams.compare_exchange_strong(first, team.get()) ? team.release()
                                                             : nullptr;
}

void Team::runAndRelease(const Job &job, int64_t begin, int64_t end,
                         void *scratch) noexcept {
  int64_t grains = (end - begin - 1) / job.grain + 1;
  int memberCount = static_cast<int>(std::min<int64_t>(size, grains));
  if (startedCount < memberCount)
    startWorkers(memberCount);
  offer(job, begin, end, memberCount);
  work(0, job, memberCount, scratch);
  join(memberCount);
  isClaimed.store(false, std::memory_order_release);
}

void Team::startWorkers(int memberCount) noexcept {
  // The share of a worker that cannot start is taken by the others.
  guard([&] {
    for (; startedCount < memberCount; ++startedCount)
      std::thread(&Team::serve, this, startedCount).detach();
  });
}

void Team::offer(const Job &job, int64_t begin, int64_t end, int memberCount) {
  int64_t share = (end - begin) / memberCount;
  int64_t remainder = (end - begin) % memberCount;
  for (int index = 0; index < memberCount; ++index) {
    Member &member = members[index];
    member.job = job;
    member.memberCount = memberCount;
    member.begin.store(begin, std::memory_order_relaxed);
    begin += share + (index < remainder ? 1 : 0);
    member.end = begin;
  }
  // Plain stores and one fence let the cache misses overlap.
  for (int index = 1; index < memberCount; ++index)
    members[index].state.store(Member::State::Offered,
                               std::memory_order_release);
  std::atomic_thread_fence(std::memory_order_seq_cst);
  for (int index = 1; index < memberCount; ++index)
    members[index].wake();
}

void Team::work(int self, const Job &job, int memberCount, void *scratch) {
  for (int step = 0, index = self; step < memberCount; ++step) {
    Member &owner = members[index];
    int64_t begin = owner.begin.load(std::memory_order_relaxed);
    while (begin < owner.end) {
      int64_t half = (owner.end - begin) / 2;
      int64_t end = half < job.grain ? owner.end : begin + half;
      if (owner.begin.compare_exchange_weak(begin, end,
                                            std::memory_order_relaxed)) {
        job.run(begin, end, scratch);
        begin = owner.begin.load(std::memory_order_relaxed);
      }
    }
    index = index + 1 == memberCount ? 0 : index + 1;
  }
}

void Team::join(int memberCount) {
  for (int index = 1; index < memberCount; ++index) {
    Member &member = members[index];
    auto hasLeft = [&] {
      Member::State state = member.state.load(std::memory_order_acquire);
      return state == Member::State::Idle ||
             (state == Member::State::Offered &&
              member.settleOffer(Member::State::Idle));
    };
    spinUntil(hasLeft, Clock::duration::max());
  }
}

void Team::serve(int self) {
  pthread_setname_np(pthread_self(), "disc-worker");
  KernelFloatMode mode;
  Scratch scratch;
  Member &member = members[self];
  for (;;) {
    member.awaitOffer();
    if (!member.settleOffer(Member::State::Working))
      continue;
    // A worker that cannot get its scratch leaves its share to the others.
    guard([&] {
      Job job = member.job;
      work(self, job, member.memberCount, scratch.reserve(job.scratchBytes));
    });
    member.state.store(Member::State::Idle, std::memory_order_release);
  }
}

} // namespace disc::cpu
