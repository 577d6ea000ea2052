#ifndef DISC_LIB_MACHINE_H
#define DISC_LIB_MACHINE_H

#include <span>
#include <string>

namespace disc {

/// Throws unless this process can run code for `machine` (as `uname -m` spells
/// it) that uses `features` (as LLVM spells them).
void checkMachine(const std::string &machine,
                  std::span<const std::string> features);

} // namespace disc

#endif // DISC_LIB_MACHINE_H
