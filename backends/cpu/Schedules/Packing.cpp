#include "Schedules/Packing.h"

#include "Schedules/Shuffles.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Emitter/Arithmetic.h"

namespace mlir::disc::cpu {

Value emitFactor(Kernel &kernel, mhlo::DotGeneralOp dot, Value operand,
                 ArrayRef<Expr> index) {
  return hlo::emitConvert(kernel.builder, kernel.elements.emit(operand, index),
                          getElementTypeOrSelf(operand),
                          hlo::getAccumulatorType(dot));
}

bool hasContiguousColumns(Kernel &kernel, mhlo::DotGeneralOp dot) {
  auto gathersAlong = [&](size_t dim) {
    auto read = [&](const Expr &position) {
      Index index(3, kernel.indices.bindNonNegative(kernel.indices.emit(0)));
      index[dim] = position;
      kernel.elements.emit(dot.getRhs(), index);
    };
    return kernel.probe(kernel.code.getLanes(), read).gathers > 0;
  };
  return gathersAlong(2) && !gathersAlong(1);
}

void emitPacking(Kernel &kernel, mhlo::DotGeneralOp dot,
                 const PanelSlice &slice, Array target, const Expr &firstRow) {
  Expr columns = hlo::getShape(dot.getRhs())[2];
  auto read = [&](const Expr &k, const Expr &column) {
    return emitFactor(kernel, dot, dot.getRhs(), {slice.batch, k, column});
  };
  if (hasContiguousColumns(kernel, dot))
    return copyTransposing(kernel,
                           {slice.begin, slice.end, slice.panel * slice.width,
                            slice.width, columns},
                           read, target, firstRow);
  kernel.forPanel(slice.panel, slice.width, columns, [&](const Expr &column) {
    kernel.forEach(slice.begin, slice.end, [&](const Expr &k) {
      kernel.storeScratch(
          read(k, column), target,
          {firstRow + k - slice.begin, kernel.indices.getLane()});
    });
  });
}

} // namespace mlir::disc::cpu
