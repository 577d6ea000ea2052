// Ownership and exceptions for C++ code that uses the C API.

#ifndef DISC_SUPPORT_HANDLES_H
#define DISC_SUPPORT_HANDLES_H

#include "disc/runtime.h"
#include "support/Error.h"

#include <memory>

namespace disc {

struct Releaser {
  void operator()(disc_artifact *handle) const {
    disc_artifact_release(handle);
  }
  void operator()(disc_context *handle) const { disc_context_release(handle); }
  void operator()(disc_device_list *handle) const {
    disc_device_list_release(handle);
  }
  void operator()(disc_output *handle) const { disc_output_release(handle); }
  void operator()(disc_profile *handle) const { disc_profile_release(handle); }
};

template <typename Object>
using Handle = std::unique_ptr<Object, Releaser>;

inline void throwIfFailed(disc_status status) {
  if (status != DISC_OK)
    throw Error(status, disc_last_error());
}

inline Handle<disc_device_list> listDevices() {
  disc_device_list *list = nullptr;
  throwIfFailed(disc_device_list_create(&list));
  return Handle<disc_device_list>(list);
}

inline Handle<disc_artifact> loadArtifact(const std::string &path) {
  disc_artifact *artifact = nullptr;
  throwIfFailed(disc_artifact_load_file(path.c_str(), &artifact));
  return Handle<disc_artifact>(artifact);
}

inline Handle<disc_context> createContext(const disc_artifact &artifact,
                                          const disc_context_options &options) {
  disc_context *context = nullptr;
  throwIfFailed(disc_context_create(&artifact, &options, &context));
  return Handle<disc_context>(context);
}

inline Handle<disc_profile> startProfile() {
  disc_profile *profile = nullptr;
  throwIfFailed(disc_profile_start(&profile));
  return Handle<disc_profile>(profile);
}

inline const disc_profile_report &stopProfile(disc_profile &profile) {
  const disc_profile_report *report = nullptr;
  throwIfFailed(disc_profile_stop(&profile, &report));
  return *report;
}

inline const char *getTrace(disc_profile &profile) {
  const char *trace = nullptr;
  throwIfFailed(disc_profile_get_trace(&profile, &trace));
  return trace;
}

} // namespace disc

#endif // DISC_SUPPORT_HANDLES_H
