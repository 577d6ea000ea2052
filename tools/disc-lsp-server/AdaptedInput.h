#ifndef DISC_TOOLS_DISC_LSP_SERVER_ADAPTEDINPUT_H
#define DISC_TOOLS_DISC_LSP_SERVER_ADAPTEDINPUT_H

#include "llvm/Support/Error.h"

namespace mlir::disc {

/// From now on, each document in the messages on standard input arrives as
/// `hlo::adaptText` leaves it. Upstream's server has no hook ahead of parsing,
/// and would mark as errors some things that the other tools read.
llvm::Error adaptStandardInput();

} // namespace mlir::disc

#endif // DISC_TOOLS_DISC_LSP_SERVER_ADAPTEDINPUT_H
