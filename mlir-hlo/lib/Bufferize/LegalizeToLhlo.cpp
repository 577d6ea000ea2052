// First each result gets a buffer, while shape rules can still see tensors.
// Then ops and types are converted. A view, or a buffer that is read as a
// tensor, is always copied at first. Last, those copies go where that is safe.

#include "Bridges.h"
#include "Copies.h"
#include "Results.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Bufferize/Passes.h"
#include "mlir-hlo/Dialect/lmhlo/BufferBodies.h"
#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Transforms/SinkConstants.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/ControlFlow/Transforms/StructuralTypeConversions.h"
#include "mlir/Dialect/Func/Transforms/FuncConversions.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Patterns.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_LEGALIZETOLHLOPASS
#include "mlir-hlo/Bufferize/Passes.h.inc"

using bufferization::MaterializeInDestinationOp;
using bufferization::ToTensorOp;

//===----------------------------------------------------------------------===//
// What is converted
//===----------------------------------------------------------------------===//

static bool isMhlo(Operation *op) {
  return isa_and_present<mhlo::MhloDialect>(op->getDialect());
}

/// Whether the regions of `op` describe a kernel, and so stay on tensors.
static bool keepsTensors(Operation *op) {
  if (auto fusion = dyn_cast<lmhlo::FusionOp>(op))
    return !fusion.isOpen();
  return isMhlo(op) || isa<lmhlo::TwinOpInterface>(op);
}

static bool isInKernel(Operation *op) {
  while ((op = op->getParentOp()))
    if (keepsTensors(op))
      return true;
  return false;
}

static bool passesValues(Operation *op) {
  if (isa<scf::YieldOp>(op))
    return passesValues(op->getParentOp());
  return isa<cf::BranchOp, cf::CondBranchOp, cf::SwitchOp, func::CallOp,
             func::ReturnOp, scf::ConditionOp, scf::ExecuteRegionOp, scf::ForOp,
             scf::IfOp, scf::IndexSwitchOp, scf::WhileOp, shape::AssumingOp,
             shape::AssumingYieldOp>(op);
}

/// Whether `op` leaves tensors, if it has any. Shapes are better left as such.
static bool isConverted(Operation *op) {
  if (isa<arith::ConstantOp, tensor::CastOp>(op))
    return isa<TensorType>(op->getResultTypes().front()) &&
           !getElementTypeOrSelf(op->getResult(0)).isIndex();
  if (auto load = dyn_cast<ToTensorOp>(op))
    return isa<MemRefType>(load.getBuffer().getType()) &&
           isRowMajor(load.getType());
  if (isa<MaterializeInDestinationOp>(op))
    return op->getNumResults() == 0;
  return isMhlo(op) || passesValues(op);
}

template <typename Kind>
static bool hasType(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), llvm::IsaPred<Kind>) ||
         llvm::any_of(op->getResultTypes(), llvm::IsaPred<Kind>);
}

static LogicalResult checkIsReady(Operation *op) {
  if (hasType<TupleType>(op))
    return op->emitOpError("needs --mhlo-flatten-tuples first");
  if (isa<mhlo::CaseOp, mhlo::IfOp, mhlo::WhileOp>(op))
    return op->emitOpError("needs --mhlo-control-flow-to-scf first");
  if (hasType<UnrankedTensorType>(op) &&
      !isa<mhlo::CompositeOp, mhlo::DynamicReshapeOp>(op))
    return op->emitOpError("needs ranked tensors, as "
                           "--mhlo-rank-specialization-to-scf makes them");
  return success();
}

static LogicalResult checkKeepsItsType(Operation *op,
                                       const TypeConverter &converter) {
  auto address = dyn_cast<func::ConstantOp>(op);
  if (!address ||
      converter.isSignatureLegal(cast<FunctionType>(address.getType())))
    return success();
  return op->emitOpError("is not supported for a function on tensors; "
                         "call it directly");
}

/// Whether `op` is in a loop, and would only copy a large buffer to give it
/// other extents.
static bool onlyReshapes(mhlo::FusionOp op) {
  constexpr int64_t kCheapToCopy = 256;
  if (op.getNumResults() != 1 || op.getInputs().size() != 1 ||
      !op->getParentOfType<LoopLikeOpInterface>())
    return false;
  Block &body = op.getBody().front();
  Value result = op.getResult(0);
  return hasShape(result.getType()) &&
         skipReshapes(body.back().getOperand(0)) == body.getArgument(0) &&
         isRowMajor(op.getInputs()[0].getType()) &&
         isRowMajor(result.getType()) &&
         getElementCount(result).getConstant().value_or(INT64_MAX) >
             kCheapToCopy;
}

/// Leaves the bodies of `op` on tensors, and with constants of their own.
static WalkResult prepareBodies(Operation *op) {
  if (op->getNumRegions() == 0 || !keepsTensors(op))
    return WalkResult::advance();
  if (isa<lmhlo::TwinOpInterface>(op))
    lmhlo::moveAllBodiesToTensors(op);
  else if (lmhlo::hasTwin(op))
    llvm::for_each(op->getRegions(), sinkConstants);
  return WalkResult::skip();
}

static bool needsNewBuffers(Operation *op) {
  if (auto fusion = dyn_cast<mhlo::FusionOp>(op))
    return !onlyReshapes(fusion);
  return isa<mhlo::AfterAllOp, mhlo::CreateTokenOp, mhlo::LibraryCallOp>(op) ||
         (lmhlo::hasTwin(op) && !hasType<UnrankedTensorType>(op));
}

//===----------------------------------------------------------------------===//
// The conversion
//===----------------------------------------------------------------------===//

namespace {
class Bufferizer {
public:
  explicit Bufferizer(ModuleOp module) : module(module) {}
  LogicalResult run();
  LogicalResult convert(Operation *op, ValueRange operands,
                        ConversionPatternRewriter &rewriter);

private:
  LogicalResult createBuffers(Operation *op);
  Value emitGlobal(Operation *constant, ElementsAttr value);
  void writeResults(Operation *op, ValueRange inputs, ValueRange outputs,
                    RewriterBase &rewriter);
  FailureOr<SmallVector<Value>> passOn(Operation *op, ValueRange operands,
                                       RewriterBase &rewriter);
  LogicalResult convertAll();

  ModuleOp module;
  BufferTypeConverter converter;
  SymbolTableCollection symbols;
  DenseMap<std::pair<Operation *, Attribute>, memref::GlobalOp> globals;
  DenseMap<Operation *, SmallVector<Value>> resultBuffers;
  /// Those whose targets only stand in for their sources.
  SmallVector<Operation *> copies;
};

struct BufferizePattern : ConversionPattern {
  BufferizePattern(const TypeConverter &converter, MLIRContext *context,
                   Bufferizer &bufferizer)
      : ConversionPattern(converter, MatchAnyOpTypeTag(), 0, context),
        bufferizer(bufferizer) {}

  LogicalResult
  matchAndRewrite(Operation *op, ArrayRef<Value> operands,
                  ConversionPatternRewriter &rewriter) const override {
    return bufferizer.convert(op, operands, rewriter);
  }

  Bufferizer &bufferizer;
};
} // namespace

/// Equal constants share a global.
Value Bufferizer::emitGlobal(Operation *constant, ElementsAttr value) {
  OpBuilder builder(constant->getContext());
  Operation *table = SymbolTable::getNearestSymbolTable(constant);
  memref::GlobalOp &global = globals[{table, value}];
  if (!global) {
    global = memref::GlobalOp::create(
        builder, constant->getLoc(),
        "constant_" + std::to_string(globals.size() - 1),
        builder.getStringAttr("private"),
        lmhlo::getBufferType(cast<RankedTensorType>(value.getType())), value,
        /*constant=*/true, /*alignment=*/nullptr);
    Block &body = table->getRegion(0).front();
    symbols.getSymbolTable(table).insert(
        global, body.findAncestorOpInBlock(*constant)->getIterator());
  }
  builder.setInsertionPoint(constant);
  return memref::GetGlobalOp::create(builder, constant->getLoc(),
                                     global.getType(), global.getName());
}

LogicalResult Bufferizer::createBuffers(Operation *op) {
  if (isMhlo(op) && failed(checkIsReady(op)))
    return failure();
  if (ElementsAttr value; matchPattern(op, m_Constant(&value))) {
    resultBuffers[op] = {emitGlobal(op, value)};
  } else if (needsNewBuffers(op)) {
    OpBuilder builder(op);
    Operation *start = op->getPrevNode();
    FailureOr<SmallVector<Value>> buffers = allocateResults(builder, op);
    if (failed(buffers))
      return failure();
    resultBuffers[op] = *buffers;
    // To read an unsigned extent takes a conversion, which the walk has missed.
    for (Operation *added = op->getPrevNode(); added != start;
         added = added->getPrevNode())
      if (isa<mhlo::ConvertOp>(added) && failed(createBuffers(added)))
        return failure();
  }
  return success();
}

void Bufferizer::writeResults(Operation *op, ValueRange inputs,
                              ValueRange outputs, RewriterBase &rewriter) {
  Location loc = op->getLoc();
  if (auto fusion = dyn_cast<mhlo::FusionOp>(op)) {
    auto result = lmhlo::FusionOp::create(
        rewriter, loc, inputs.take_front(fusion.getInputs().size()), outputs,
        fusion.getSymbols(), fusion.getKind());
    result->setDiscardableAttrs(op->getDiscardableAttrDictionary());
    rewriter.inlineRegionBefore(fusion.getBody(), result.getBody(),
                                result.getBody().end());
  } else if (auto call = dyn_cast<mhlo::LibraryCallOp>(op)) {
    lmhlo::LibraryCallOp::create(
        rewriter, loc, inputs.take_front(call.getInputs().size()), outputs,
        call.getCallee(), call.getInterleaved());
  } else if (auto broadcast = dyn_cast<mhlo::DynamicBroadcastInDimOp>(op);
             broadcast && isRowMajor(broadcast.getOperand().getType()) &&
             isRowMajor(broadcast.getType())) {
    Value view = emitBroadcastView(rewriter, broadcast, inputs[0], outputs[0]);
    copies.push_back(emitCopy(rewriter, loc, view, outputs[0]));
  } else if (lmhlo::hasTwin(op) && !isa<mhlo::ConstantOp>(op)) {
    lmhlo::createTwin(rewriter, op, inputs, outputs);
  }
}

static Value emitCast(OpBuilder &builder, Type type, Value buffer) {
  if (buffer.getType() == type)
    return buffer;
  return memref::CastOp::create(builder, buffer.getLoc(), type, buffer);
}

static Value emitReshape(OpBuilder &builder, Location loc, Type type,
                         Value buffer, Value shape) {
  if (auto ranked = dyn_cast<MemRefType>(type))
    shape = emitCast(
        builder, MemRefType::get(ranked.getRank(), getElementTypeOrSelf(shape)),
        shape);
  return memref::ReshapeOp::create(builder, loc, type, buffer, shape);
}

/// Converts an op that has no buffers of its own, and gives its results.
FailureOr<SmallVector<Value>>
Bufferizer::passOn(Operation *op, ValueRange operands, RewriterBase &rewriter) {
  using Values = SmallVector<Value>;
  Location loc = op->getLoc();
  SmallVector<Type> types;
  if (failed(converter.convertTypes(op->getResultTypes(), types)))
    return failure();
  return TypeSwitch<Operation *, FailureOr<Values>>(op)
      .Case<mhlo::AddDependencyOp, mhlo::DomainOp, mhlo::OptimizationBarrierOp,
            mhlo::TraceOp>(
          [&](auto) { return Values(operands.take_front(types.size())); })
      .Case<mhlo::ShapeCastOp, tensor::CastOp>([&](auto) {
        return Values{emitCast(rewriter, types[0], operands[0])};
      })
      .Case([&](mhlo::FusionOp) {
        return Values{emitReshapeView(rewriter, operands[0], op->getResult(0))};
      })
      .Case([&](mhlo::DynamicReshapeOp) {
        return Values{
            emitReshape(rewriter, loc, types[0], operands[0], operands[1])};
      })
      .Case([&](mhlo::CompositeOp composite) {
        return Values(func::CallOp::create(rewriter, loc,
                                           composite.getDecomposition(), types,
                                           operands)
                          .getResults());
      })
      // JAX ends some functions so.
      .Case([&](mhlo::ReturnOp) {
        func::ReturnOp::create(rewriter, loc, operands);
        return Values();
      })
      .Case([&](ToTensorOp) {
        Value copy = memref::AllocOp::create(
            rewriter, loc, memref::getMixedSizes(rewriter, loc, operands[0]),
            getElementTypeOrSelf(types[0]));
        copies.push_back(emitCopy(rewriter, loc, operands[0], copy));
        return Values{emitCast(rewriter, types[0], copy)};
      })
      .Case([&](MaterializeInDestinationOp) {
        emitCopy(rewriter, loc, operands[0], operands[1]);
        return Values();
      })
      // Upstream has patterns for all other control flow.
      .Case<scf::ExecuteRegionOp, shape::AssumingOp, shape::AssumingYieldOp>(
          [&](auto) {
            OperationState state(loc, op->getName(), operands, types,
                                 op->getAttrDictionary().getValue());
            state.regions.resize(op->getNumRegions());
            Operation *result = rewriter.create(state);
            for (auto [from, to] :
                 llvm::zip_equal(op->getRegions(), result->getRegions()))
              rewriter.inlineRegionBefore(from, to, to.end());
            return Values(result->getResults());
          })
      .Default(FailureOr<Values>(failure()));
}

static bool hasLayout(Operation *op) {
  return !llvm::all_of(op->getOperandTypes(), isRowMajor) ||
         !llvm::all_of(op->getResultTypes(), isRowMajor);
}

LogicalResult Bufferizer::convert(Operation *op, ValueRange operands,
                                  ConversionPatternRewriter &rewriter) {
  if (isa<mhlo::LibraryCallOp, MaterializeInDestinationOp>(op) && hasLayout(op))
    return rewriter.notifyMatchFailure(op, "it knows no layout");
  if (isa<mhlo::ShapeCastOp, tensor::CastOp>(op) && hasLayout(op) &&
      (hasType<UnrankedTensorType>(op) ||
       getLayout(op->getOperand(0).getType()) !=
           getLayout(op->getResult(0).getType())))
    return rewriter.notifyMatchFailure(op, "a cast cannot change the layout");

  if (auto buffers = resultBuffers.find(op); buffers != resultBuffers.end()) {
    writeResults(op, operands, buffers->second, rewriter);
    rewriter.replaceOp(op, buffers->second);
    return success();
  }
  FailureOr<SmallVector<Value>> results = passOn(op, operands, rewriter);
  if (failed(results))
    return rewriter.notifyMatchFailure(op, "it has no form on buffers");
  rewriter.replaceOp(op, *results);
  return success();
}

LogicalResult Bufferizer::convertAll() {
  MLIRContext *context = module.getContext();
  ConversionTarget target(*context);
  target.addDynamicallyLegalOp<func::FuncOp>([&](func::FuncOp op) {
    return converter.isSignatureLegal(op.getFunctionType());
  });
  target.markUnknownOpDynamicallyLegal([&](Operation *op) {
    return !isConverted(op) || isInKernel(op) ||
           (converter.isLegal(op) && !resultBuffers.contains(op));
  });

  RewritePatternSet patterns(context);
  patterns.add<BufferizePattern>(converter, context, *this);
  populateFunctionOpInterfaceTypeConversionPattern<func::FuncOp>(patterns,
                                                                 converter);
  populateCallOpTypeConversionPattern(patterns, converter);
  populateReturnOpTypeConversionPattern(patterns, converter);
  scf::populateSCFStructuralTypeConversions(converter, patterns);
  cf::populateCFStructuralTypeConversions(converter, patterns);

  // Folding would turn buffers back into the tensor constants that they hold.
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyFullConversion(module, target, std::move(patterns), config);
}

/// Reading through a list of extents leaves it, and some indices, unused.
static void eraseUnusedLists(ModuleOp module) {
  module.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (isa<arith::ConstantOp, tensor::CastOp, tensor::FromElementsOp>(op) &&
        op->use_empty())
      op->erase();
  });
}

LogicalResult Bufferizer::run() {
  module.walk<WalkOrder::PreOrder>(prepareBodies);
  WalkResult walk = module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (failed(checkKeepsItsType(op, converter)))
      return WalkResult::interrupt();
    if (expandShapeOf(op))
      return WalkResult::skip();
    if (isConverted(op) && failed(createBuffers(op)))
      return WalkResult::interrupt();
    return keepsTensors(op) ? WalkResult::skip() : WalkResult::advance();
  });
  if (walk.wasInterrupted() || failed(convertAll()))
    return failure();
  converter.shortenBridges();
  if (!copies.empty()) {
    Aliasing aliasing(module);
    for (Operation *copy : copies)
      readFromSource(copy, aliasing, /*hasOwnViews=*/true);
  }
  return success();
}

namespace {
struct LegalizeToLhloPass : impl::LegalizeToLhloPassBase<LegalizeToLhloPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(Bufferizer(getOperation()).run()) ||
        (!resultsEscapeFunction &&
         failed(passResultsAsArguments(getOperation()))))
      return signalPassFailure();
    eraseUnusedLists(getOperation());
  }
};
} // namespace

} // namespace mlir::hlo
