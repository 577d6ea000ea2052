#include "Context.h"
#include "Overflow.h"
#include "disc-ral/Transforms/Passes.h"
#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Symbolic/ExprEmitter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/TypeSwitch.h"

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

/// Lowers the ops of one function, which it is given in order.
class ExtentLowering {
public:
  explicit ExtentLowering(Operation *function)
      : builder(function->getLoc(), function->getContext()) {}

  LogicalResult lower(Operation *op);

private:
  LogicalResult lower(mhlo::SymbolOp op);
  LogicalResult lower(mhlo::ExtentOp op);
  LogicalResult lower(mhlo::RequireOp op);
  LogicalResult verifyDefined(ArrayRef<Expr> exprs);

  ImplicitLocOpBuilder builder;
  DenseMap<unsigned, Value> symbols;
  hlo::Facts facts;
  /// The block that `facts` hold in, or null once they are out of date.
  Block *factsBlock = nullptr;
};

struct LowerExtentsPass : impl::LowerExtentsPassBase<LowerExtentsPass> {
  void runOnOperation() override;
};

} // namespace

LogicalResult ExtentLowering::verifyDefined(ArrayRef<Expr> exprs) {
  std::optional<unsigned> missing;
  for (const Expr &expr : exprs)
    expr.walkSymbols([&](unsigned symbol) {
      if (!symbols.contains(symbol))
        missing = symbol;
    });
  if (missing)
    return builder.emitError() << "no mhlo.symbol defines s" << *missing;
  return success();
}

LogicalResult ExtentLowering::lower(mhlo::SymbolOp op) {
  symbols[op.getId()] =
      arith::IndexCastOp::create(builder, builder.getI64Type(), op.getValue());
  return success();
}

LogicalResult ExtentLowering::lower(mhlo::ExtentOp op) {
  if (failed(verifyDefined(op.getValue())))
    return failure();
  CheckedEmitter emitter(builder, facts, symbols);
  op.replaceAllUsesWith(emitter.emitIndex(op.getValue()));
  return success();
}

LogicalResult ExtentLowering::lower(mhlo::RequireOp op) {
  Value context = getExecutionContextOrError(op);
  if (!context || failed(verifyDefined(op.getCondition())) ||
      failed(verifyDefined(op.getValues())))
    return failure();

  CheckedEmitter emitter(builder, facts, symbols);
  auto [value, overflowed] = emitter.emitChecked(op.getCondition());
  Value holds = arith::CmpIOp::create(
      builder,
      op.getIsEquality() ? arith::CmpIPredicate::eq : arith::CmpIPredicate::sge,
      value, emitter.emit(0));
  if (overflowed)
    holds = arith::SelectOp::create(builder, overflowed,
                                    arith::ConstantIntOp::create(builder, 0, 1),
                                    holds);
  SmallVector<Value> values;
  for (const Expr &expr : op.getValues())
    values.push_back(emitter.emitIndex(expr));
  CheckOp::create(builder, context, holds, op.getMessageAttr(), values);
  return success();
}

LogicalResult ExtentLowering::lower(Operation *op) {
  builder.setLoc(op->getLoc());
  builder.setInsertionPoint(op);
  if (!isa<mhlo::SymbolOp>(op) && factsBlock != op->getBlock())
    facts = hlo::getFacts(op);
  factsBlock = isa<mhlo::ExtentOp>(op) ? op->getBlock() : nullptr;
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<mhlo::SymbolOp, mhlo::ExtentOp, mhlo::RequireOp>(
          [&](auto typed) { return lower(typed); });
}

void LowerExtentsPass::runOnOperation() {
  SmallVector<Operation *> ops;
  getOperation().walk([&](Operation *op) {
    if (isa<mhlo::SymbolOp, mhlo::ExtentOp, mhlo::RequireOp>(op))
      ops.push_back(op);
  });
  // The facts are read from these ops, so they stay until all are lowered.
  ExtentLowering lowering(getOperation());
  for (Operation *op : ops)
    if (failed(lowering.lower(op)))
      return signalPassFailure();
  for (Operation *op : ops)
    op->erase();
}

} // namespace mlir::disc_ral
