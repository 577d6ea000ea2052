#include "drivers/cpu/Cores.h"

#include <algorithm>
#include <array>
#include <climits>
#include <fstream>
#include <sched.h>
#include <string>

namespace fs = std::filesystem;

namespace disc::cpu {

/// Reads one group's quota. Version 2 writes "max" for none, and version 1, -1.
static int readGroupQuota(const fs::path &group) {
  int64_t quota = 0, period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0)
    return INT_MAX;
  return static_cast<int>(std::clamp<int64_t>(quota / period, 1, INT_MAX));
}

/// A group is also bound by those above it.
static int readLowestQuota(fs::path mount, const fs::path &group) {
  int cores = readGroupQuota(mount);
  for (const fs::path &part : group.relative_path())
    cores = std::min(cores, readGroupQuota(mount /= part));
  return cores;
}

int readCoreQuota(const fs::path &root) {
  fs::path mount = root / "sys/fs/cgroup";
  std::ifstream groups(root / "proc/self/cgroup");
  int cores = INT_MAX;
  std::string id, controllers, group;
  while (std::getline(groups, id, ':') &&
         std::getline(groups, controllers, ':') &&
         std::getline(groups, group)) {
    if (controllers.empty())
      cores = std::min(cores, readLowestQuota(mount, group));
    else if (("," + controllers + ",").find(",cpu,") != std::string::npos)
      cores = std::min(cores, readLowestQuota(mount / "cpu", group));
  }
  return cores;
}

int countUsableCores() {
  // One set holds 1,024 CPUs, and Linux allows eight times that.
  std::array<cpu_set_t, 8> allowed{};
  sched_getaffinity(0, sizeof allowed, allowed.data());
  return std::clamp(CPU_COUNT_S(sizeof allowed, allowed.data()), 1,
                    readCoreQuota("/"));
}

} // namespace disc::cpu
