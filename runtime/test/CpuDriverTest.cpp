// How the CPU driver divides a launch among threads.

#include "TestModel.h"
#include "drivers/cpu/Cores.h"
#include "lib/Device.h"

#include <barrier>
#include <cfenv>
#include <map>
#include <mutex>
#include <set>
#include <sys/wait.h>
#include <thread>

using namespace disc;
using namespace disc::test;
using testing::ElementsAre;

namespace {
using Body = std::function<void(int64_t begin, int64_t end, void *scratch)>;

/// Runs a function of the test as a kernel.
class Launcher {
public:
  explicit Launcher(int threads) : device(getDriver("cpu"), {"cpu"}, threads) {}

  void launch(int64_t items, int64_t grain, const Body &body,
              int64_t scratchBytes = 0) {
    Callback callback{
        [](Callback *self, auto... arguments) { self->body(arguments...); },
        body};
    disc_ral_buffer buffer{&callback, 0};
    stream.launch(kernels, {.grid = {items, 1, 1},
                            .block = {grain, 1, 1},
                            .scratch_bytes = scratchBytes,
                            .buffer_count = 1,
                            .buffers = &buffer});
  }

  /// Runs item T on thread T, by holding each until all have arrived.
  void launchOnEveryThread(const Body &body, int64_t scratchBytes = 0) {
    std::barrier all(device.getThreads());
    auto meet = [&](auto... arguments) {
      body(arguments...);
      all.arrive_and_wait();
    };
    launch(device.getThreads(), 1, meet, scratchBytes);
  }

private:
  /// As in Inputs/Callback.c.
  struct Callback {
    void (*function)(Callback *, int64_t, int64_t, void *);
    const Body &body;
  };

  static constexpr const char *kName = "callback";
  std::string image = readInput("Callback");
  Device device;
  Kernels kernels{device, {"", image.data(), std::ssize(image), 1, &kName}};
  Stream stream{device};
};

/// The ranges of one launch, and the threads that ran them.
struct Trace {
  Trace(Launcher &launcher, int64_t items, int64_t grain) {
    std::mutex mutex;
    launcher.launch(items, grain, [&](int64_t begin, int64_t end, void *) {
      std::scoped_lock lock(mutex);
      ranges.emplace(begin, end);
      threads.insert(std::this_thread::get_id());
    });
  }

  std::multimap<int64_t, int64_t> ranges;
  std::set<std::thread::id> threads;
};
} // namespace

TEST(CpuDriver, RunsSmallWorkInOnePieceOnTheCaller) {
  Launcher launcher(4);
  Trace trace(launcher, 100, 100);
  EXPECT_THAT(trace.ranges, ElementsAre(std::pair(0, 100)));
  EXPECT_THAT(trace.threads, ElementsAre(std::this_thread::get_id()));
  EXPECT_TRUE(Trace(launcher, 0, 1).ranges.empty());
}

TEST(CpuDriver, RunsEachItemOnce) {
  for (int threads : {1, 2, 7}) {
    Launcher launcher(threads);
    for (int64_t items : {1L, 2L, 13L, 1000L, 1L << 40}) {
      for (int64_t grain : {1, 3, 400}) {
        Trace trace(launcher, items, grain);
        int64_t members =
            std::min<int64_t>(threads, (items + grain - 1) / grain);
        int64_t next = 0;
        for (auto [begin, end] : trace.ranges) {
          ASSERT_EQ(begin, std::exchange(next, end));
          EXPECT_GE(end - begin, std::min(grain, items / members));
        }
        EXPECT_EQ(next, items);
        EXPECT_LE(std::ssize(trace.threads), members);
      }
    }
  }
}

TEST(CpuDriver, GivesAThreadTheSameShareAndScratchEachTime) {
  using Seat = std::pair<std::thread::id, void *>;
  Launcher launcher(3);
  std::array<Seat, 3> first, second;
  for (auto *seats : {&first, &second}) {
    launcher.launchOnEveryThread(
        [&](int64_t item, int64_t, void *scratch) {
          (*seats)[item] = {std::this_thread::get_id(), scratch};
          EXPECT_EQ(reinterpret_cast<uintptr_t>(scratch) % 64, 0U);
          std::memset(scratch, 1, 5000);
        },
        5000);
    // The second launch must wake the workers.
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  EXPECT_EQ(first, second);
  EXPECT_EQ(first[0].first, std::this_thread::get_id());
}

TEST(CpuDriver, TakesOverTheShareOfAStalledThread) {
  std::atomic<int64_t> left = 64;
  Launcher(2).launch(64, 1, [&](int64_t begin, int64_t end, void *) {
    left -= end - begin;
    while (begin == 0 && left != 0)
      std::this_thread::yield();
  });
  EXPECT_EQ(left, 0);
}

TEST(CpuDriver, SetsAndRestoresTheFloatMode) {
  volatile float tiny = 1e-38F, one = 1;
  std::fesetround(FE_UPWARD);
  Launcher(5).launchOnEveryThread([&](int64_t, int64_t, void *) {
    EXPECT_EQ(std::bit_cast<uint32_t>(tiny / 4), 0U);
    EXPECT_EQ(one + 1e-20F, 1);
  });
  EXPECT_GT(tiny / 4, 0);
  EXPECT_GT(one + 1e-20F, 1);
  std::fesetround(FE_TONEAREST);
}

TEST(CpuDriver, HasWorkersAgainAfterAFork) {
  Launcher launcher(3);
  std::atomic<int> count = 0;
  Body body = [&](int64_t, int64_t, void *) { ++count; };
  launcher.launchOnEveryThread(body);
  pid_t child = fork();
  launcher.launchOnEveryThread(body);
  if (child == 0)
    _exit(count == 6 ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(Cores, FollowAffinity) {
  std::jthread([] {
    cpu_set_t only{};
    CPU_SET(sched_getcpu(), &only);
    ASSERT_EQ(sched_setaffinity(0, sizeof only, &only), 0);
    EXPECT_EQ(Device(getDriver("cpu"), {"cpu"}, 0).getThreads(), 1);
  }).join();
}

TEST(Cores, FollowTheLowestQuotaOfVersion2) {
  TemporaryFolder root;
  root.write("proc/self/cgroup", "0::/pod/box\n");
  root.write("sys/fs/cgroup/pod/box/cpu.max", "max 100000\n");
  EXPECT_EQ(cpu::readCoreQuota(root.path), INT_MAX);
  root.write("sys/fs/cgroup/pod/cpu.max", "350000 100000\n");
  EXPECT_EQ(cpu::readCoreQuota(root.path), 3);
  root.write("sys/fs/cgroup/cpu.max", "50000 100000\n");
  EXPECT_EQ(cpu::readCoreQuota(root.path), 1);
}

TEST(Cores, FollowTheQuotaOfVersion1) {
  TemporaryFolder root;
  root.write("proc/self/cgroup", "3:cpuset:/\n2:cpu,cpuacct:/box\n");
  root.write("sys/fs/cgroup/cpu/box/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu/box/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cpu::readCoreQuota(root.path), INT_MAX);
  root.write("sys/fs/cgroup/cpu/box/cpu.cfs_quota_us", "400000\n");
  EXPECT_EQ(cpu::readCoreQuota(root.path), 4);
}
