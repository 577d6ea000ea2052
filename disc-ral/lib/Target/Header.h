#ifndef DISC_RAL_LIB_TARGET_HEADER_H
#define DISC_RAL_LIB_TARGET_HEADER_H

#include "disc-ral/Target/Artifact.h"

namespace mlir::disc_ral {

/// Prints the C header of an object file, whose names start with `model`.
void printHeader(raw_ostream &os, const Artifact &artifact, StringRef model);

} // namespace mlir::disc_ral

#endif // DISC_RAL_LIB_TARGET_HEADER_H
