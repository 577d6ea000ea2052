#include "Context.h"
#include "Overflow.h"
#include "disc-ral/Transforms/Passes.h"
#include "mlir-hlo/Emitter/ExtentLowering.h"
#include "mlir-hlo/Symbolic/ExprEmitter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::disc_ral {

#define GEN_PASS_DEF_LOWEREXTENTSPASS
#include "disc-ral/Transforms/Passes.h.inc"

using hlo::Expr;

namespace {

/// Emits i64 arithmetic that notes an overflow at any step. Saturating each
/// step would not do: a later subtraction or division would hide it.
class CheckedEmitter : public hlo::ExprEmitter {
public:
  CheckedEmitter(ImplicitLocOpBuilder &builder, const hlo::Facts &facts,
                 const DenseMap<unsigned, Value> &symbols)
      : ExprEmitter(builder, builder.getI64Type(), facts), symbols(symbols) {}

  CheckedValue emitChecked(const Expr &expr) {
    Value value = emit(expr);
    return {value, std::exchange(overflowed, Value())};
  }

  Value emitIndex(const Expr &expr) {
    return arith::IndexCastOp::create(builder, builder.getIndexType(),
                                      emitChecked(expr).saturate(builder));
  }

private:
  Value emitSymbol(unsigned symbol) override { return symbols.at(symbol); }
  Value emitAdd(Value lhs, Value rhs) override {
    return record<LLVM::SAddWithOverflowOp>(lhs, rhs);
  }
  Value emitMul(Value lhs, Value rhs) override {
    return record<LLVM::SMulWithOverflowOp>(lhs, rhs);
  }

  template <typename Op>
  Value record(Value lhs, Value rhs) {
    auto [value, flag] = CheckedValue::compute<Op>(builder, lhs, rhs);
    overflowed =
        overflowed ? arith::OrIOp::create(builder, overflowed, flag) : flag;
    return value;
  }

  const DenseMap<unsigned, Value> &symbols;
  Value overflowed;
};

class CheckedExtents : public hlo::ExtentLowering {
public:
  using ExtentLowering::ExtentLowering;

private:
  Value convertSymbol(Value index) override {
    return arith::IndexCastOp::create(builder, builder.getI64Type(), index);
  }
  Value emitIndex(const Expr &expr) override {
    return CheckedEmitter(builder, facts, symbols).emitIndex(expr);
  }
  LogicalResult emitRequirement(mhlo::RequireOp op) override;
};

struct LowerExtentsPass : impl::LowerExtentsPassBase<LowerExtentsPass> {
  void runOnOperation() override {
    if (failed(CheckedExtents(getOperation()).run()))
      signalPassFailure();
  }
};

} // namespace

LogicalResult CheckedExtents::emitRequirement(mhlo::RequireOp op) {
  Value context = getExecutionContextOrError(op);
  if (!context)
    return failure();
  auto [value, overflowed] =
      CheckedEmitter(builder, facts, symbols).emitChecked(op.getCondition());
  Value holds = emitIsMet(op, value);
  if (overflowed)
    holds = arith::SelectOp::create(builder, overflowed,
                                    arith::ConstantIntOp::create(builder, 0, 1),
                                    holds);
  SmallVector<Value> values;
  for (const Expr &expr : op.getValues())
    values.push_back(emitIndex(expr));
  CheckOp::create(builder, context, holds, op.getMessageAttr(), values);
  return success();
}

} // namespace mlir::disc_ral
