// The `scf` dialect, and `cf.assert`. The shape analysis does not follow an
// integer through a branch or a loop, so those that only compute shapes are
// flattened.

#include "Branches.h"
#include "Lists.h"
#include "Translator.h"
#include "mlir-hlo/Analysis/JoinTypes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::hlo {

using namespace mhlo;

using Values = Translator::Values;
/// Emits the ops of a region, given its arguments, and gives what it returns.
using Filler = function_ref<FailureOr<Values>(ValueRange)>;

static LogicalResult fill(ImplicitLocOpBuilder &builder, Region &region,
                          TypeRange arguments, Filler filler) {
  OpBuilder::InsertionGuard guard(builder);
  Block *block = builder.createBlock(
      &region, {}, arguments, SmallVector(arguments.size(), builder.getLoc()));
  FailureOr<Values> results = filler(block->getArguments());
  if (succeeded(results))
    ReturnOp::create(builder, *results);
  return results;
}

static LogicalResult finish(Translator &translator, Operation *op,
                            const FailureOr<Values> &results) {
  return failed(results) ? failure() : translator.replace(op, *results);
}

//===----------------------------------------------------------------------===//
// Branches
//===----------------------------------------------------------------------===//

/// Gives each result what the types from all branches have in common.
static void joinResults(ImplicitLocOpBuilder &builder, Operation *branches) {
  OpBuilder::InsertionGuard guard(builder);
  for (OpResult result : branches->getResults()) {
    auto returned =
        llvm::map_to_vector(branches->getRegions(), [&](Region &branch) {
          return &branch.front().back().getOpOperand(result.getResultNumber());
        });
    Type type = joinTypes(llvm::map_to_vector(
        returned, [](OpOperand *each) { return each->get().getType(); }));
    result.setType(type);
    for (OpOperand *each : returned) {
      builder.setInsertionPoint(each->getOwner());
      each->set(Tensor(builder, each->get()).withType(type));
    }
  }
}

Tensor chooseTensor(Tensor condition, Tensor onTrue, Tensor onFalse) {
  if (onTrue.getType() == onFalse.getType() &&
      onTrue.getType().hasStaticShape())
    return select(condition, onTrue, onFalse);
  ImplicitLocOpBuilder &builder = condition.getBuilder();
  auto choice = IfOp::create(builder, TypeRange(onTrue.getType()), condition);
  (void)fill(builder, choice.getTrueBranch(), {},
             [&](ValueRange) { return Values{onTrue}; });
  (void)fill(builder, choice.getFalseBranch(), {},
             [&](ValueRange) { return Values{onFalse}; });
  joinResults(builder, choice);
  return {builder, choice.getResult(0)};
}

static bool onlyComputesShapes(Operation *branches) {
  auto isHarmless = [](Operation &op) {
    auto isSmall = [](Type type) {
      return isList(type) || cast<ShapedType>(type).getRank() == 0;
    };
    return isa<ReturnOp>(op) ? llvm::all_of(op.getOperandTypes(), isSmall)
                             : isShapeArithmetic(&op);
  };
  return llvm::all_of(branches->getRegions(), [&](Region &branch) {
    return llvm::all_of(branch.front(), isHarmless);
  });
}

static FailureOr<Values> inlineBranch(Translator &translator, Region &branch) {
  if (branch.empty())
    return Values();
  if (!branch.hasOneBlock())
    return branch.getParentOp()->emitOpError("needs a region of one block");
  return translator.inlineBlock(branch.front());
}

static LogicalResult fillBranches(Translator &translator, Operation *old,
                                  ArrayRef<Region *> sources, Operation *op) {
  for (auto [source, branch] : llvm::zip_equal(sources, op->getRegions()))
    if (failed(fill(translator.builder, branch, {}, [&](ValueRange) {
          return inlineBranch(translator, *source);
        })))
      return failure();
  joinResults(translator.builder, op);
  if (!onlyComputesShapes(op))
    return translator.replace(old, op->getResults());
  Values results = selectBranch(translator.builder, op);
  op->erase();
  return translator.replace(old, results);
}

static SmallVector<Type> translateTypes(TypeRange types) {
  return llvm::map_to_vector(types, translateType);
}

static LogicalResult translate(Translator &translator, scf::IfOp op) {
  Tensor condition = translator.get(op.getCondition());
  if (std::optional<int64_t> number = getNumber(condition))
    return finish(translator, op,
                  inlineBranch(translator, op.getRegion(*number == 0 ? 1 : 0)));
  return fillBranches(
      translator, op, {&op.getThenRegion(), &op.getElseRegion()},
      IfOp::create(translator.builder, translateTypes(op.getResultTypes()),
                   condition));
}

static LogicalResult translate(Translator &translator, scf::IndexSwitchOp op) {
  ImplicitLocOpBuilder &builder = translator.builder;
  SmallVector<Region *> sources(llvm::make_pointer_range(op.getCaseRegions()));
  sources.push_back(&op.getDefaultRegion());
  Tensor key = translator.get(op.getArg());
  if (std::optional<int64_t> number = getNumber(key)) {
    ptrdiff_t taken =
        llvm::find(op.getCases(), *number) - op.getCases().begin();
    return finish(translator, op, inlineBranch(translator, *sources[taken]));
  }
  Tensor index(builder, Extent(std::ssize(op.getCases())));
  for (auto [position, label] : llvm::enumerate(op.getCases()))
    index = select(key == Tensor(builder, Extent(label)),
                   static_cast<double>(position), index);
  index = index.convert(builder.getI32Type());
  return fillBranches(translator, op, sources,
                      CaseOp::create(builder,
                                     translateTypes(op.getResultTypes()), index,
                                     sources.size()));
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

/// The state has `types`, whatever more is known of its initial values.
static FailureOr<Values> emitLoop(ImplicitLocOpBuilder &builder,
                                  ArrayRef<Type> types, Values inits,
                                  Filler test, Filler step) {
  auto conform = [&](FailureOr<Values> state) {
    if (succeeded(state))
      for (auto [value, type] : llvm::zip_equal(*state, types))
        value = Tensor(builder, value).withType(type);
    return state;
  };
  inits = *conform(inits);
  auto loop = WhileOp::create(builder, types, inits);
  if (failed(fill(builder, loop.getCond(), types, test)) ||
      failed(fill(builder, loop.getBody(), types,
                  [&](ValueRange state) { return conform(step(state)); })))
    return failure();
  return Values(loop.getResults());
}

/// The first region gives a condition, and the values that the second takes.
static LogicalResult translate(Translator &translator, scf::WhileOp op) {
  auto before = [&](ValueRange state) {
    return translator.inlineBlock(*op.getBeforeBody(), state);
  };
  auto after = [&](ValueRange state) {
    return translator.inlineBlock(*op.getAfterBody(), state);
  };
  Values inits = translator.get(op.getInits());
  if (llvm::equal(op.getConditionOp().getArgs(), op.getBeforeArguments())) {
    auto test = [&](ValueRange state) {
      FailureOr<Values> given = before(state);
      if (succeeded(given))
        given->truncate(1);
      return given;
    };
    return finish(translator, op,
                  emitLoop(translator.builder,
                           translateTypes(op.getResultTypes()), inits, test,
                           after));
  }
  // The loop is rotated: its state is all that the first region gives.
  FailureOr<Values> state = before(inits);
  if (succeeded(state))
    state = emitLoop(
        translator.builder,
        translateTypes(op.getConditionOp()->getOperandTypes()), *state,
        [](ValueRange given) { return Values{given.front()}; },
        [&](ValueRange given) {
          FailureOr<Values> next = after(given.drop_front());
          return failed(next) ? next : before(*next);
        });
  return failed(state) ? failure()
                       : translator.replace(op, ArrayRef(*state).drop_front());
}

static bool isWorthUnrolling(scf::ForOp op, std::optional<int64_t> count) {
  auto isForShapes = [](Type type) {
    return type.isInteger() || getElementTypeOrSelf(type).isIndex() ||
           type.getDialect().getNamespace() == "shape" || isList(type);
  };
  WalkResult walk = op.getBody()->walk([&](Operation *inner) {
    return isa<LoopLikeOpInterface, WhileOp>(inner) ||
                   !llvm::all_of(inner->getResultTypes(), isForShapes)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  });
  return count && *count <= maxListLength && !walk.wasInterrupted();
}

namespace {
/// The bounds of an `scf.for`, in i64.
struct Range {
  Tensor first, limit, step;

  std::optional<int64_t> getConstantCount() const {
    std::optional begin = getNumber(first), end = getNumber(limit);
    std::optional stride = getNumber(step);
    int64_t span = 0;
    if (!begin || !end || !stride || *stride <= 0 ||
        llvm::SubOverflow(*end, *begin, span) != 0)
      return std::nullopt;
    return llvm::divideCeilSigned(std::max<int64_t>(span, 0), *stride);
  }
};
} // namespace

static Range getRange(Translator &translator, scf::ForOp op) {
  auto widen = [&](Value old) {
    Tensor bound = translator.get(old);
    if (op.getUnsignedCmp() && bound.getElementType().isInteger(64))
      assertShape(bound > -1, "scf.for supports only bounds below 2^63", {});
    else if (op.getUnsignedCmp())
      bound = asUnsigned(translator, bound);
    return Tensor(translator.builder, toExtent(bound));
  };
  return {widen(op.getLowerBound()), widen(op.getUpperBound()),
          widen(op.getStep())};
}

static LogicalResult unroll(Translator &translator, scf::ForOp op,
                            const Range &range, int64_t count) {
  auto type = cast<ShapedType>(translateType(op.getInductionVar().getType()));
  FailureOr<Values> state = translator.get(op.getInitArgs());
  for (int64_t i = 0; i < count && succeeded(state); ++i) {
    APInt index(64, getNumber(range.first).value_or(0) +
                        i * getNumber(range.step).value_or(1));
    state->insert(
        state->begin(),
        Tensor(translator.builder,
               DenseElementsAttr::get(
                   type, index.trunc(type.getElementTypeBitWidth()))));
    state = translator.inlineBlock(*op.getBody(), *state);
  }
  return finish(translator, op, state);
}

/// The span between bounds that are data may fit only an unsigned number.
static Tensor countSteps(Translator &translator, const Range &range,
                         Operation *op) {
  Tensor span = range.limit - range.first;
  if (translator.followsFromShapes(Value(span)))
    return divideUp(translator, span, range.step, op);
  Tensor later =
      asUnsigned(translator, span - 1) / asUnsigned(translator, range.step);
  return select(range.first < range.limit,
                later.convert(span.getElementType()) + 1,
                Tensor(translator.builder, Extent(0)));
}

/// The counter goes up by 1, whatever the step, so the loop is a counted one.
static LogicalResult translate(Translator &translator, scf::ForOp op) {
  ImplicitLocOpBuilder &builder = translator.builder;
  Type index = translateType(op.getInductionVar().getType());
  if (getElementTypeOrSelf(index).isInteger(1))
    return op.emitOpError("is not supported on booleans");
  Range range = getRange(translator, op);
  std::optional<int64_t> count = range.getConstantCount();
  if (isWorthUnrolling(op, count))
    return unroll(translator, op, range, count.value_or(0));

  Tensor first = range.first, limit = range.limit;
  bool isDense = getNumber(range.step) == 1;
  if (!isDense) {
    assertShape(range.step > 0, "scf.for needs a positive step, but got {0}",
                Value(range.step));
    limit = countSteps(translator, range, op);
    first = Tensor(builder, Extent(0));
  }
  Values inits = {first};
  inits.append(translator.get(op.getInitArgs()));
  SmallVector<Type> types = {first.getType()};
  types.append(translateTypes(op.getResultTypes()));
  auto test = [&](ValueRange state) {
    return Values{Tensor(builder, state.front()) < limit};
  };
  auto step = [&](Values state) {
    Tensor counter(builder, state.front());
    state.front() = (isDense ? counter : range.first + counter * range.step)
                        .withType(index);
    FailureOr<Values> next = translator.inlineBlock(*op.getBody(), state);
    if (succeeded(next))
      next->insert(next->begin(), counter + 1);
    return next;
  };
  FailureOr<Values> state = emitLoop(builder, types, inits, test, step);
  return failed(state) ? failure()
                       : translator.replace(op, ArrayRef(*state).drop_front());
}

LogicalResult translateScf(Translator &translator, Operation *op) {
  if (!llvm::all_of(translateTypes(op->getResultTypes()), isSupportedTensor))
    return op->emitOpError("needs results that are ranked");
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<scf::ForOp, scf::IfOp, scf::IndexSwitchOp, scf::WhileOp>(
          [&](auto known) { return translate(translator, known); })
      .Case([&](scf::ExecuteRegionOp) {
        return finish(translator, op,
                      inlineBranch(translator, op->getRegion(0)));
      })
      .Case([&](cf::AssertOp assertion) {
        assertStated(translator.get(assertion.getArg()), assertion.getMsg());
        return success();
      })
      .Default(refuse);
}

} // namespace mlir::hlo
