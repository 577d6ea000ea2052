// A profile as a table, and as a trace for Perfetto.

#ifndef DISC_LIB_PROFILETEXT_H
#define DISC_LIB_PROFILETEXT_H

#include "lib/Profile.h"

namespace disc {

std::string formatTable(const disc_profile_report &report, bool showsModels);

/// Gives JSON in Chrome's trace event format.
std::string formatTrace(std::span<const Profile::Slice> slices,
                        size_t droppedCount);

} // namespace disc

#endif // DISC_LIB_PROFILETEXT_H
