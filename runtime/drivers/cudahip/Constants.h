// The values in which CUDA's driver API and HIP agree.

#ifndef DISC_DRIVERS_CUDAHIP_CONSTANTS_H
#define DISC_DRIVERS_CUDAHIP_CONSTANTS_H

#include <cstddef>
#include <cstdint>

namespace disc::cudahip {

using Result = int;
constexpr Result kSuccess = 0;
constexpr Result kOutOfMemory = 2;
constexpr Result kNoBinaryForGpu = 209;
constexpr Result kNotFound = 500;

/// Only CUDA has these: its compiler for PTX is absent, too old, or turned off.
constexpr Result kNoPtxCompiler = 221;
constexpr Result kPtxTooNew = 222;
constexpr Result kPtxCompilerDisabled = 223;

/// A flag for a stream that does not take turns with the default stream.
constexpr unsigned kNonBlockingStream = 1;

/// A flag for an event that only orders work, which is the cheapest kind.
constexpr unsigned kUntimedEvent = 2;

/// Keys in a launch's list of options.
constexpr uintptr_t kArgumentsKey = 1;
constexpr uintptr_t kArgumentBytesKey = 2;

/// What makes a device the current one of a thread: a `CUcontext`, or HIP's
/// number for the device.
using Context = intptr_t;

} // namespace disc::cudahip

#endif // DISC_DRIVERS_CUDAHIP_CONSTANTS_H
