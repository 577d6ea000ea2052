#ifndef DISC_LIB_CALLFRAME_H
#define DISC_LIB_CALLFRAME_H

#include "lib/Frame.h"
#include "lib/SharedDevice.h"
#include "lib/Unranked.h"

namespace disc {

/// A frame whose outputs go to the caller. It serves one call after another.
class CallFrame final : public Frame {
public:
  CallFrame(const Resources &resources, SharedDevice &device,
            const disc_artifact_info &model);

  void call(disc_ral_entry entry, const disc_call_options &options,
            std::span<const disc_tensor> inputs, std::span<disc_tensor> outputs,
            Recorder *timer);

private:
  /// Memory that was allocated to become output `index`.
  struct Candidate {
    disc_output *output;
    int64_t index;
    bool isSent;
  };

  void *allocateOutput(int64_t index, int64_t bytes) override;
  void deallocateOutput(void *handle) override;
  void sendOutput(int64_t index, const Place &from, int64_t bytes,
                  const int64_t *dims) override;

  Candidate &addCandidate(int64_t index, int64_t bytes);
  std::vector<Candidate>::iterator findCandidate(void *handle);
  void checkAllSent() const;
  void reset() noexcept;

  SharedDevice &device;
  RankedArguments arguments;
  std::span<const disc_parameter> signature;
  std::vector<Candidate> candidates;
  std::vector<bool> isSent;
  int64_t outputWeight = 0;
  bool areOutputsOnDevice = false;
};

} // namespace disc

#endif // DISC_LIB_CALLFRAME_H
