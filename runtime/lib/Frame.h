// RAL: what host code calls while it runs.

#ifndef DISC_LIB_FRAME_H
#define DISC_LIB_FRAME_H

#include "disc/runtime.h"
#include "lib/Device.h"
#include "lib/LibraryCall.h"
#include "lib/Pool.h"
#include "lib/Recorder.h"

#include <exception>
#include <span>

namespace disc {

/// What all runs of a model share. Only the counter changes during a run.
struct Resources {
  const Device *device = nullptr;
  const Kernels *kernels = nullptr;
  /// Handles to device memory.
  std::vector<void *> constants, weights;
  std::vector<LibraryCall> calls;
  mutable uint64_t rngCounter = 0;
};

/// The state of one run of host code. Subclasses say where outputs go.
///
/// A frame pools its own temporaries. That takes no lock, and a block that is
/// freed while queued work still uses it is only reused on the same stream.
class Frame : private disc_ral_context {
public:
  explicit Frame(const Resources &resources);
  virtual ~Frame() = default;

protected:
  /// Runs `entry` to its end, and throws the first error that it met. Its work
  /// is timed if there is a `timer`.
  void run(disc_ral_entry entry, std::span<const disc_tensor> arguments,
           Recorder *timer = nullptr);

  /// Gives device memory for the copy of an input that kernels cannot read.
  virtual void *allocateInput(int64_t bytes);

  /// Gives device memory that output `index` can take over, or null if it must
  /// be copied from a temporary.
  virtual void *allocateOutput(int64_t index, int64_t bytes) = 0;

  /// Is told that host code has finished with memory from `allocateOutput`.
  virtual void deallocateOutput(void *handle) {}

  virtual void sendOutput(int64_t index, const Place &from, int64_t bytes,
                          const int64_t *dims) = 0;

  const Resources &resources;
  Stream stream;

private:
  struct Temporary {
    Block block;
    Pool *pool;
  };

  /// An input that was copied to the device.
  struct Upload {
    void *handle;
    void *original;
  };

  /// Is the C function that calls `method` unless the run has failed.
  template <auto method, typename Result, typename... Arguments>
  static Result callFromHost(disc_ral_context *context, Arguments... arguments);

  void *recvInput(int64_t index, int64_t *dims);
  void *recvWeight(int64_t index);
  void *recvConstant(int64_t index);
  void send(int64_t index, void *handle, int64_t offset, int64_t bytes,
            const int64_t *dims);
  void *alloc(int64_t bytes, int64_t memory, int64_t output);
  void dealloc(void *handle);
  void copy(const disc_ral_buffer *to, int64_t toMemory,
            const disc_ral_buffer *from, int64_t fromMemory, int64_t bytes);
  void copyPlaces(const Place &target, const Place &source, int64_t bytes);
  void launch(const disc_ral_launch *description);
  void fail(const char *message, int64_t valueCount, const int64_t *values);
  void callLibrary(int64_t index, const disc_ral_buffer *buffers,
                   const int64_t *dims);

  std::span<const disc_tensor> inputs;
  Recorder *recorder = nullptr;
  Pool devicePool, hostPool;
  std::vector<Temporary> temporaries;
  std::vector<Upload> uploads;
  std::vector<disc_tensor> libraryTensors;
  std::exception_ptr error;
};

/// Throws unless `index`, which came from host code, is below `count`.
void checkIndex(int64_t index, size_t count, const char *noun);

} // namespace disc

#endif // DISC_LIB_FRAME_H
