// What a schedule is given, what it gives back, and how that replaces a fusion.

#ifndef DISC_KERNELS_SCHEDULEDFUSION_H
#define DISC_KERNELS_SCHEDULEDFUSION_H

#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"
#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Symbolic/Indexing.h"

namespace mlir::disc {

using hlo::Expr;
using hlo::Index;
using hlo::Shape;

/// The operands of a `disc_ral.launch`, in terms of the fusion's symbols.
struct Launch {
  StringAttr kernel;
  Expr grid, block, scratchBytes;
  SmallVector<Expr> scalars;
  /// If set, the host repeats the launch this often, and passes the number of
  /// the round as one more scalar.
  std::optional<Expr> rounds;
};

/// The launches that compute one fusion, and all that are equal to it.
struct ScheduledFusion {
  lmhlo::FusionOp fusion;
  /// Where the kernels go.
  Block *kernels;
  std::string name;
  /// Buffers that the launches share. They are listed before any kernel is
  /// built.
  SmallVector<RankedTensorType> temporaries;
  SmallVector<Launch> launches;

  Block &getBody() { return fusion.getBody().front(); }
  ValueRange getResults() { return getBody().getTerminator()->getOperands(); }
  template <typename Op>
  Op getHero() {
    return *getBody().getOps<Op>().begin();
  }
  SmallVector<Expr> getSymbols();
  /// The buffers of each launch: the inputs, the outputs and the temporaries.
  SmallVector<Type> getBufferTypes();
};

MemRefType getFlatBufferType(Type tensor);

/// A tensor type that holds elements of `element` without rounding them.
RankedTensorType getExactType(ArrayRef<Expr> shape, Type element);

/// Replaces each fusion in `module` by the launches that `schedule` adds to it.
/// `kernels` is the body of the symbol table `@kernels`.
LogicalResult
replaceFusions(ModuleOp module, Block &kernels,
               function_ref<ScheduledFusion(ScheduledFusion)> schedule);

} // namespace mlir::disc

#endif // DISC_KERNELS_SCHEDULEDFUSION_H
