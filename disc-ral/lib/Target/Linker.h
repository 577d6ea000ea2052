#ifndef DISC_RAL_LIB_TARGET_LINKER_H
#define DISC_RAL_LIB_TARGET_LINKER_H

#include "llvm/Support/Error.h"

#include <string>

namespace mlir::disc_ral {

/// Links the bytes of one ELF object file into those of a shared object.
llvm::Expected<std::string> linkSharedObject(llvm::StringRef object);

} // namespace mlir::disc_ral

#endif // DISC_RAL_LIB_TARGET_LINKER_H
