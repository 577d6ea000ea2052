#ifndef DISC_RAL_LIB_TRANSFORMS_HOSTPATTERNS_H
#define DISC_RAL_LIB_TRANSFORMS_HOSTPATTERNS_H

#include "HostBuilder.h"
#include "mlir/Transforms/DialectConversion.h"

namespace mlir::disc_ral {

/// Adds the patterns that lower `disc_ral` and `memref` ops. `converter` must
/// flatten each buffer as `Buffer` does.
void populateHostPatterns(const TypeConverter &converter,
                          HostModuleState &state, RewritePatternSet &patterns);

} // namespace mlir::disc_ral

#endif // DISC_RAL_LIB_TRANSFORMS_HOSTPATTERNS_H
