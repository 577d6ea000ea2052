#ifndef DISC_DRIVERS_CPU_CORES_H
#define DISC_DRIVERS_CPU_CORES_H

#include <filesystem>

namespace disc::cpu {

/// Gives the whole cores, at least 1, that the control groups of this process
/// let it keep busy, or INT_MAX. `root` holds `proc` and `sys`.
int readCoreQuota(const std::filesystem::path &root);

/// Counts the cores that both affinity and quota allow.
int countUsableCores();

} // namespace disc::cpu

#endif // DISC_DRIVERS_CPU_CORES_H
