#ifndef DISC_RAL_LIB_TRANSFORMS_OVERFLOW_H
#define DISC_RAL_LIB_TRANSFORMS_OVERFLOW_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::disc_ral {

/// An i64, and an i1 that says whether it has wrapped. A null flag is false.
struct CheckedValue {
  Value value;
  Value overflowed;

  /// Applies `Op`, one of LLVM's `with.overflow` intrinsics.
  template <typename Op>
  static CheckedValue compute(ImplicitLocOpBuilder &builder, Value lhs,
                              Value rhs) {
    Type type = LLVM::LLVMStructType::getLiteral(
        builder.getContext(), {lhs.getType(), builder.getI1Type()});
    Value pair = Op::create(builder, type, lhs, rhs);
    return {LLVM::ExtractValueOp::create(builder, pair, 0),
            LLVM::ExtractValueOp::create(builder, pair, 1)};
  }

  /// The value, or INT64_MAX if it has wrapped.
  Value saturate(ImplicitLocOpBuilder &builder) const {
    if (!overflowed)
      return value;
    Value largest =
        LLVM::ConstantOp::create(builder, builder.getI64IntegerAttr(INT64_MAX));
    return LLVM::SelectOp::create(builder, overflowed, largest, value);
  }
};

} // namespace mlir::disc_ral

#endif // DISC_RAL_LIB_TRANSFORMS_OVERFLOW_H
