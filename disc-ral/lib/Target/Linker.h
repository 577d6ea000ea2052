#ifndef DISC_RAL_LIB_TARGET_LINKER_H
#define DISC_RAL_LIB_TARGET_LINKER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace mlir::disc_ral {

/// Links the bytes of one ELF object file into those of a shared object.
llvm::Expected<std::string> linkSharedObject(llvm::StringRef object);

/// Links several ELF object files into one.
llvm::Expected<std::string>
linkRelocatable(llvm::ArrayRef<std::string> objects);

} // namespace mlir::disc_ral

#endif // DISC_RAL_LIB_TARGET_LINKER_H
