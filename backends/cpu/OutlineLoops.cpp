#include "Passes.h"
#include "disc-ral/Dialect/RalOps.h"
#include "disc-ral/Dialect/Sites.h"
#include "disc/Kernels/KernelBuilder.h"
#include "mlir-hlo/Emitter/Arithmetic.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

#include <variant>

namespace mlir::disc::cpu {

#define GEN_PASS_DEF_OUTLINELOOPSPASS
#include "Passes.h.inc"

/// These bound a kernel's stack and its code.
constexpr int64_t kMaxElements = 256, kMaxLaunches = 64;

static bool isSmall(Value buffer) {
  auto type = dyn_cast<MemRefType>(buffer.getType());
  return type && type.hasStaticShape() && type.getNumElements() <= kMaxElements;
}

static std::optional<int64_t> getConstant(Value index) {
  auto extent = index.getDefiningOp<mhlo::ExtentOp>();
  return extent ? extent.getValue().getConstant() : std::nullopt;
}

namespace {
/// Writes a loop of host code again, as one kernel. That fails on any op that
/// needs the runtime, or threads.
class Outliner {
public:
  Outliner(LoopLikeOpInterface loop, SymbolTable &kernels)
      : loop(loop), kernels(kernels), builder(loop.getLoc(), loop.getContext()),
        scratch(entry->addArgument(getFlatBufferType(builder.getI8Type()),
                                   loop.getLoc())) {
    builder.setInsertionPointToStart(entry.get());
  }

  LogicalResult run();

private:
  Value get(Value host);
  Values get(ValueRange host) {
    return llvm::map_to_vector(host, [&](Value each) { return get(each); });
  }
  Value getSymbol(unsigned symbol);
  Value allocate(Value like);
  LogicalResult copy(ValueRange from, ValueRange to, ValueRange like);

  LogicalResult write(Block &block);
  LogicalResult write(Operation *op);
  LogicalResult writeExtent(mhlo::ExtentOp op);
  LogicalResult writeLoad(memref::LoadOp op);
  LogicalResult writeLaunch(disc_ral::LaunchOp op);
  LogicalResult writeIteration(Block &body, ValueRange inits);
  LogicalResult writeFor(scf::ForOp op);
  LogicalResult writeWhile(scf::WhileOp op);
  LogicalResult writeIf(scf::IfOp op);
  void replaceByLaunch();

  LoopLikeOpInterface loop;
  SymbolTable &kernels;
  std::unique_ptr<Block> entry = std::make_unique<Block>();
  ImplicitLocOpBuilder builder;
  BlockArgument scratch;
  int64_t scratchBytes = 0, launches = 0;
  /// From the host's values and symbols to the kernel's. Its buffers are flat.
  IRMapping values;
  DenseMap<unsigned, Value> symbols;
  /// What the kernel takes from before the loop.
  Values buffers;
  SmallVector<std::variant<Value, unsigned>> scalars;
};
} // namespace

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

Value Outliner::get(Value host) {
  Operation *op = host.getDefiningOp();
  if (isa_and_present<memref::CastOp, memref::MemorySpaceCastOp>(op))
    return get(op->getOperand(0));
  if (Value known = values.lookupOrNull(host))
    return known;

  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(entry.get());
  Value own;
  if (isa<MemRefType>(host.getType())) {
    own = entry->insertArgument(
        buffers.size(), getFlatBufferType(host.getType()), host.getLoc());
    buffers.push_back(host);
  } else if (matchPattern(host, m_Constant())) {
    own = builder.clone(*op)->getResult(0);
  } else {
    own = entry->addArgument(builder.getIndexType(), host.getLoc());
    if (!host.getType().isIndex())
      own = arith::IndexCastOp::create(builder, host.getType(), own);
    scalars.emplace_back(host);
  }
  values.map(host, own);
  return own;
}

Value Outliner::getSymbol(unsigned symbol) {
  Value &own = symbols[symbol];
  if (!own) {
    own = entry->addArgument(builder.getIndexType(), loop.getLoc());
    scalars.emplace_back(symbol);
  }
  return own;
}

/// All iterations share it, since only a copy passes from one to the next.
Value Outliner::allocate(Value like) {
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(entry.get());
  int64_t count = cast<MemRefType>(like.getType()).getNumElements();
  return memref::AllocaOp::create(
      builder, getFlatBufferType(like.getType()),
      ValueRange{arith::ConstantIndexOp::create(builder, count)});
}

/// `like` has the buffers' types. All are read first, since they may swap.
LogicalResult Outliner::copy(ValueRange from, ValueRange to, ValueRange like) {
  Value zero = arith::ConstantIndexOp::create(builder, 0);
  SmallVector<std::pair<Value, Value>> stores;
  for (auto [source, target, host] : llvm::zip_equal(from, to, like)) {
    if (source == target)
      continue;
    if (!isSmall(host))
      return failure();
    if (int64_t count = cast<MemRefType>(host.getType()).getNumElements())
      stores.emplace_back(
          vector::LoadOp::create(
              builder, VectorType::get(count, getElementTypeOrSelf(source)),
              source, zero),
          target);
  }
  for (auto [elements, target] : stores)
    vector::StoreOp::create(builder, elements, target, zero);
  return success();
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

LogicalResult Outliner::write(Block &block) {
  return success(llvm::all_of(block.without_terminator(), [&](Operation &op) {
    return succeeded(write(&op));
  }));
}

LogicalResult Outliner::write(Operation *op) {
  auto isInteger = [](Type type) { return type.isSignlessIntOrIndex(); };
  if (isa<arith::ArithDialect>(op->getDialect()) &&
      llvm::all_of(op->getOperandTypes(), isInteger)) {
    get(op->getOperands());
    builder.clone(*op, values);
    return success();
  }
  if (op->getNumRegions() > 0 &&
      !llvm::all_of(op->getResultTypes(), llvm::IsaPred<MemRefType>))
    return failure();
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<memref::CastOp, memref::DeallocOp, memref::MemorySpaceCastOp>(
          [](auto) { return success(); })
      .Case([&](memref::AllocOp alloc) {
        if (isSmall(alloc))
          values.map(alloc.getResult(), allocate(alloc));
        return success(isSmall(alloc));
      })
      .Case([&](disc_ral::CopyOp whole) {
        Value source = get(whole.getSource());
        return copy(source, get(whole.getTarget()), whole.getTarget());
      })
      .Case([&](mhlo::SymbolOp symbol) {
        symbols[symbol.getId()] = get(symbol.getValue());
        return success();
      })
      .Case([&](mhlo::ExtentOp extent) { return writeExtent(extent); })
      .Case([&](memref::LoadOp load) { return writeLoad(load); })
      .Case([&](disc_ral::LaunchOp launch) { return writeLaunch(launch); })
      .Case([&](scf::ForOp inner) { return writeFor(inner); })
      .Case([&](scf::WhileOp inner) { return writeWhile(inner); })
      .Case([&](scf::IfOp branches) { return writeIf(branches); })
      .Default([](Operation *) { return failure(); });
}

/// Arithmetic on extents stays with the host, which guards it against overflow.
LogicalResult Outliner::writeExtent(mhlo::ExtentOp op) {
  Value own;
  if (std::optional<int64_t> constant = op.getValue().getConstant())
    own = arith::ConstantIndexOp::create(builder, *constant);
  else if (std::optional<unsigned> symbol = op.getValue().getSymbol())
    own = getSymbol(*symbol);
  values.map(op.getResult(), own);
  return success(own != nullptr);
}

LogicalResult Outliner::writeLoad(memref::LoadOp op) {
  if (!op.getIndices().empty() || !op.getType().isSignlessInteger())
    return failure();
  Value zero = arith::ConstantIndexOp::create(builder, 0);
  Value stored = memref::LoadOp::create(builder, get(op.getMemRef()), zero);
  Value element = hlo::emitFromStorage(builder, stored, op.getType());
  values.map(op.getResult(), element);
  return success(element.getType() == op.getType());
}

LogicalResult Outliner::writeLaunch(disc_ral::LaunchOp op) {
  std::optional<int64_t> items = getConstant(op.getGrid()[0]);
  std::optional<int64_t> grain = getConstant(op.getBlock()[0]);
  std::optional<int64_t> bytes = getConstant(op.getScratchBytes());
  if (!items || !grain || !bytes || *items > *grain ||
      ++launches > kMaxLaunches)
    return failure();
  scratchBytes = std::max(scratchBytes, *bytes);

  Values arguments = get(op.getBuffers());
  arguments.push_back(scratch);
  arguments.append(get(op.getScalars()));
  for (int64_t bound : {int64_t{0}, *items})
    arguments.push_back(arith::ConstantIndexOp::create(builder, bound));
  Block &kernel =
      kernels.lookup<func::FuncOp>(op.getKernel().getLeafReference()).front();
  IRMapping inlined;
  inlined.map(kernel.getArguments(), arguments);
  for (Operation &each : kernel.without_terminator())
    builder.clone(each, inlined);
  return success();
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

/// A loop owns its first state, so all later state can stay in those buffers.
LogicalResult Outliner::writeIteration(Block &body, ValueRange inits) {
  Values state = get(inits);
  values.map(body.getArguments().take_back(state.size()), state);
  values.map(body.getParentOp()->getResults(), state);
  if (failed(write(body)))
    return failure();
  return copy(get(body.getTerminator()->getOperands()), state, inits);
}

LogicalResult Outliner::writeFor(scf::ForOp op) {
  Values bounds = get(op->getOperands().take_front(3));
  auto own = scf::ForOp::create(builder, bounds[0], bounds[1], bounds[2]);
  values.map(op.getInductionVar(), own.getInductionVar());
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(own.getBody());
  return writeIteration(*op.getBody(), op.getInits());
}

LogicalResult Outliner::writeWhile(scf::WhileOp op) {
  scf::ConditionOp condition = op.getConditionOp();
  if (op.getResultTypes() != op.getOperandTypes())
    return failure();
  auto own = scf::WhileOp::create(builder, TypeRange(), ValueRange());
  OpBuilder::InsertionGuard guard(builder);
  builder.createBlock(&own.getBefore());
  Values state = get(op.getInits());
  values.map(op.getBeforeArguments(), state);
  if (failed(write(*op.getBeforeBody())) || get(condition.getArgs()) != state)
    return failure();
  scf::ConditionOp::create(builder, get(condition.getCondition()),
                           ValueRange());
  builder.createBlock(&own.getAfter());
  builder.setInsertionPoint(scf::YieldOp::create(builder));
  return writeIteration(*op.getAfterBody(), op.getInits());
}

LogicalResult Outliner::writeIf(scf::IfOp op) {
  auto own = scf::IfOp::create(builder, get(op.getCondition()),
                               /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(builder);
  std::array<Values, 2> given;
  for (unsigned side : llvm::seq(op.elseBlock() ? 2 : 1)) {
    Block &branch = op->getRegion(side).front();
    builder.setInsertionPointToStart(&own->getRegion(side).front());
    if (failed(write(branch)))
      return failure();
    given[side] = get(branch.getTerminator()->getOperands());
  }

  Values results;
  for (auto [result, first, second] :
       llvm::zip_equal(op.getResults(), given[0], given[1])) {
    if (first != second && !isSmall(result))
      return failure();
    results.push_back(first == second ? first : allocate(result));
  }
  values.map(op.getResults(), results);
  return success(llvm::all_of(llvm::seq(2U), [&](unsigned side) {
    builder.setInsertionPoint(own->getRegion(side).front().getTerminator());
    return succeeded(copy(given[side], results, op.getResults()));
  }));
}

//===----------------------------------------------------------------------===//
// The pass
//===----------------------------------------------------------------------===//

void Outliner::replaceByLaunch() {
  Type index = builder.getIndexType();
  entry->addArguments({index, index}, {loop.getLoc(), loop.getLoc()});
  func::ReturnOp::create(builder);
  auto kernel = func::FuncOp::create(
      loop.getLoc(), "sequence",
      builder.getFunctionType(entry->getArgumentTypes(), {}));
  kernel.getBody().push_back(entry.release());
  auto name =
      SymbolRefAttr::get(builder.getStringAttr(disc_ral::kKernelModuleName),
                         FlatSymbolRefAttr::get(kernels.insert(kernel)));

  builder.setInsertionPoint(loop);
  Values operands;
  for (const auto &scalar : scalars) {
    if (const auto *symbol = std::get_if<unsigned>(&scalar))
      operands.push_back(
          mhlo::ExtentOp::create(builder, Expr::symbol(*symbol)));
    else if (Value value = std::get<Value>(scalar); value.getType() == index)
      operands.push_back(value);
    else
      operands.push_back(arith::IndexCastOp::create(builder, index, value));
  }
  Value one = mhlo::ExtentOp::create(builder, Expr(1));
  Value bytes = mhlo::ExtentOp::create(builder, Expr(scratchBytes));
  disc_ral::LaunchOp::create(builder, disc_ral::getExecutionContext(loop), name,
                             one, one, bytes, buffers, operands, nullptr)
      ->setAttr(disc_ral::kSiteAttrName,
                disc_ral::Site{loop.getLoc()}.getAttribute());
  IRRewriter(builder).replaceOp(loop, loop.getInits());
}

LogicalResult Outliner::run() {
  if (failed(write(loop)))
    return failure();
  replaceByLaunch();
  return success();
}

namespace {
struct OutlineLoopsPass : impl::OutlineLoopsPassBase<OutlineLoopsPass> {
  void runOnOperation() override {
    auto module =
        getOperation().lookupSymbol<ModuleOp>(disc_ral::kKernelModuleName);
    if (!module)
      return;
    SymbolTable kernels(module);
    DenseSet<StringAttr> launched;
    for (auto host : getOperation().getOps<func::FuncOp>()) {
      host.walk<WalkOrder::PreOrder>([&](LoopLikeOpInterface loop) {
        return succeeded(Outliner(loop, kernels).run()) ? WalkResult::skip()
                                                        : WalkResult::advance();
      });
      host.walk([&](disc_ral::LaunchOp launch) {
        launched.insert(launch.getKernel().getLeafReference());
      });
    }
    for (auto kernel :
         llvm::make_early_inc_range(module.getOps<func::FuncOp>()))
      if (!launched.contains(kernel.getNameAttr()))
        kernel.erase();
  }
};
} // namespace

} // namespace mlir::disc::cpu
