// A site is a place where host code starts work that a profile shows.
//
// It is described by a dictionary with the keys that `disc/abi/artifact.h`
// lists. Each value is a string or a unit.

#ifndef DISC_RAL_DIALECT_SITES_H
#define DISC_RAL_DIALECT_SITES_H

#include "mlir-hlo/Symbolic/Expr.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Location.h"

namespace mlir::disc_ral {

/// On a `disc_ral.launch`: its site.
constexpr StringLiteral kSiteAttrName = "disc_ral.site";
/// On the lowered module: the sites, in the order of their indices.
constexpr StringLiteral kSitesAttrName = "disc_ral.sites";

struct Site {
  DictionaryAttr getAttribute() const;

  Location source;
  /// Symbol `i` is scalar `i` of the launch.
  hlo::Expr flops = 0, bytes = 0;
  /// Whether the launch goes on with the fusion of the one before it.
  bool continues = false;
  /// Whether it is made in rounds, which its last scalar counts.
  bool repeats = false;
};

} // namespace mlir::disc_ral

#endif // DISC_RAL_DIALECT_SITES_H
