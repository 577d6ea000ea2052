#ifndef DISC_DRIVERS_CPU_SCRATCH_H
#define DISC_DRIVERS_CPU_SCRATCH_H

#include "support/HostMemory.h"

namespace disc::cpu {

/// One thread's private memory, which is kept from launch to launch.
class Scratch {
public:
  Scratch() = default;
  Scratch(const Scratch &) = delete;
  ~Scratch() { freeHostMemory(memory, capacity); }

  void *reserve(int64_t bytes) {
    if (bytes <= capacity)
      return memory;
    checkAllocationSize(bytes);
    // The extra spares a slowly growing shape an allocation at each step.
    int64_t grown = bytes + bytes / 4;
    void *larger = allocateHostMemory(grown);
    freeHostMemory(memory, capacity);
    memory = larger;
    capacity = grown;
    return memory;
  }

private:
  void *memory = nullptr;
  int64_t capacity = 0;
};

} // namespace disc::cpu

#endif // DISC_DRIVERS_CPU_SCRATCH_H
