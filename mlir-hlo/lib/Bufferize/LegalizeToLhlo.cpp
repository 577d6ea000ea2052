#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Bufferize/Passes.h"
#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"
#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Symbolic/Indexing.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/Transforms/StructuralTypeConversions.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Func/Transforms/FuncConversions.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Patterns.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Transforms/DialectConversion.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_LEGALIZETOLHLOPASS
#include "mlir-hlo/Bufferize/Passes.h.inc"

static SmallVector<Value> allocateResults(OpBuilder &builder, Operation *op) {
  return llvm::map_to_vector(op->getResultTypes(), [&](Type type) -> Value {
    SmallVector<Value> sizes;
    for (const Expr &extent : getStorageShape(type))
      if (!extent.getConstant())
        sizes.push_back(mhlo::ExtentOp::create(builder, op->getLoc(), extent));
    return memref::AllocOp::create(
        builder, op->getLoc(),
        lmhlo::getBufferType(cast<RankedTensorType>(type)), sizes);
  });
}

static bool isRowMajor(Value tensor) {
  return isa<RankedTensorType>(tensor.getType()) &&
         getLayout(tensor.getType()).isRowMajor();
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
  return skipReshapes(body.back().getOperand(0)) == body.getArgument(0) &&
         isRowMajor(op.getInputs()[0]) && isRowMajor(result) &&
         getElementCount(result).getConstant().value_or(INT64_MAX) >
             kCheapToCopy;
}

/// Gives `buffer` the extents of `tensor`.
static Value emitView(OpBuilder &builder, Value buffer, Value tensor) {
  auto emit = [&](const Expr &extent) -> OpFoldResult {
    if (std::optional<int64_t> constant = extent.getConstant())
      return builder.getIndexAttr(*constant);
    return mhlo::ExtentOp::create(builder, tensor.getLoc(), extent).getResult();
  };
  Shape shape = getShape(tensor);
  SmallVector<OpFoldResult> sizes, strides;
  for (auto [dim, extent] : llvm::enumerate(shape)) {
    sizes.push_back(emit(extent));
    strides.push_back(emit(product(ArrayRef(shape).drop_front(dim + 1))));
  }
  return memref::ReinterpretCastOp::create(
      builder, tensor.getLoc(),
      lmhlo::getBufferType(cast<RankedTensorType>(tensor.getType())), buffer,
      builder.getIndexAttr(0), sizes, strides);
}

static LogicalResult convertFusion(mhlo::FusionOp op,
                                   mhlo::FusionOp::Adaptor adaptor,
                                   ConversionPatternRewriter &rewriter) {
  if (onlyReshapes(op)) {
    rewriter.replaceOp(
        op, emitView(rewriter, adaptor.getInputs()[0], op.getResult(0)));
    return success();
  }
  SmallVector<Value> outputs = allocateResults(rewriter, op);
  auto fusion =
      lmhlo::FusionOp::create(rewriter, op.getLoc(), adaptor.getInputs(),
                              outputs, adaptor.getSymbols(), op.getKind());
  rewriter.inlineRegionBefore(op.getBody(), fusion.getBody(),
                              fusion.getBody().end());
  rewriter.replaceOp(op, outputs);
  return success();
}

static LogicalResult convertCall(mhlo::LibraryCallOp op,
                                 mhlo::LibraryCallOp::Adaptor adaptor,
                                 ConversionPatternRewriter &rewriter) {
  if (!llvm::all_of(op.getInputs(), isRowMajor) ||
      !llvm::all_of(op.getResults(), isRowMajor))
    return rewriter.notifyMatchFailure(op, "a library knows no layout");
  SmallVector<Value> outputs = allocateResults(rewriter, op);
  lmhlo::LibraryCallOp::create(rewriter, op.getLoc(), adaptor.getInputs(),
                               outputs, op.getCallee(), op.getInterleaved());
  rewriter.replaceOp(op, outputs);
  return success();
}

static LogicalResult convertShapeCast(mhlo::ShapeCastOp op,
                                      mhlo::ShapeCastOp::Adaptor adaptor,
                                      ConversionPatternRewriter &rewriter) {
  if (getLayout(op.getOperand().getType()) != getLayout(op.getType()))
    return rewriter.notifyMatchFailure(op, "a cast cannot change the layout");
  Value buffer = adaptor.getOperand();
  MemRefType type = lmhlo::getBufferType(op.getType());
  if (buffer.getType() != type)
    buffer = memref::CastOp::create(rewriter, op.getLoc(), type, buffer);
  rewriter.replaceOp(op, buffer);
  return success();
}

static LogicalResult convertDim(tensor::DimOp op,
                                tensor::DimOp::Adaptor adaptor,
                                ConversionPatternRewriter &rewriter) {
  if (!isRowMajor(op.getSource()))
    return rewriter.notifyMatchFailure(op, "the buffer has other extents");
  rewriter.replaceOpWithNewOp<memref::DimOp>(op, adaptor.getSource(),
                                             adaptor.getIndex());
  return success();
}

static LogicalResult convertExtract(tensor::ExtractOp op,
                                    tensor::ExtractOp::Adaptor adaptor,
                                    ConversionPatternRewriter &rewriter) {
  if (!isRowMajor(op.getTensor()))
    return rewriter.notifyMatchFailure(op, "the buffer has other indices");
  rewriter.replaceOpWithNewOp<memref::LoadOp>(op, adaptor.getTensor(),
                                              adaptor.getIndices());
  return success();
}

namespace {

/// Lets a function serve as the conversion pattern of `Op`.
template <typename Op, auto convert>
struct FunctionPattern : OpConversionPattern<Op> {
  using OpConversionPattern<Op>::OpConversionPattern;
  LogicalResult
  matchAndRewrite(Op op, typename Op::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    return convert(op, adaptor, rewriter);
  }
};

struct TwinPattern : OpInterfaceConversionPattern<mhlo::ShapeRuleOpInterface> {
  using OpInterfaceConversionPattern::OpInterfaceConversionPattern;
  LogicalResult
  matchAndRewrite(mhlo::ShapeRuleOpInterface op, ArrayRef<Value> operands,
                  ConversionPatternRewriter &rewriter) const override {
    if (!lmhlo::hasTwin(op))
      return rewriter.notifyMatchFailure(op, "it has no twin");
    SmallVector<Value> outputs = allocateResults(rewriter, op);
    lmhlo::createTwin(rewriter, op, operands, outputs);
    rewriter.replaceOp(op, outputs);
    return success();
  }
};

using Globals = DenseMap<Attribute, memref::GlobalOp>;

struct ConstantPattern : OpConversionPattern<mhlo::ConstantOp> {
  ConstantPattern(const TypeConverter &converter, MLIRContext *context,
                  const Globals &globals)
      : OpConversionPattern(converter, context), globals(globals) {}

  LogicalResult
  matchAndRewrite(mhlo::ConstantOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    memref::GlobalOp global = globals.at(op.getValue());
    rewriter.replaceOpWithNewOp<memref::GetGlobalOp>(op, global.getType(),
                                                     global.getName());
    return success();
  }

  const Globals &globals;
};

struct LegalizeToLhloPass : impl::LegalizeToLhloPassBase<LegalizeToLhloPass> {
  using Base::Base;
  void runOnOperation() override;
};

} // namespace

/// Whether `op` is in the region of an HLO op, where tensors stay.
static bool isInHloRegion(Operation *op) {
  while ((op = op->getParentOp()))
    if (isa_and_present<mhlo::MhloDialect, lmhlo::LmhloDialect>(
            op->getDialect()))
      return true;
  return false;
}

static LogicalResult verifyResultsHaveShapes(ModuleOp module) {
  WalkResult result = module.walk([](Operation *op) -> WalkResult {
    if (isa<mhlo::CaseOp, mhlo::IfOp, mhlo::WhileOp>(op))
      return op->emitOpError("needs --mhlo-control-flow-to-scf first");
    bool allocates =
        isa<mhlo::FusionOp, mhlo::LibraryCallOp, mhlo::ShapeRuleOpInterface>(
            op) &&
        !isInHloRegion(op);
    if (allocates && !llvm::all_of(op->getResultTypes(), hasShape))
      return op->emitOpError("has a result of unknown shape; run "
                             "--mhlo-infer-symbolic-shapes first");
    return success();
  });
  return failure(result.wasInterrupted());
}

/// Makes one global for each distinct constant.
static Globals createGlobals(ModuleOp module) {
  Globals globals;
  SymbolTable symbols(module);
  OpBuilder builder(module.getContext());
  Block::iterator position = module.getBody()->begin();
  module.walk([&](mhlo::ConstantOp op) {
    if (isInHloRegion(op) || globals.contains(op.getValue()))
      return;
    auto global = memref::GlobalOp::create(
        builder, op.getLoc(), "constant_" + std::to_string(globals.size()),
        builder.getStringAttr("private"), lmhlo::getBufferType(op.getType()),
        op.getValue(), /*constant=*/true, /*alignment=*/nullptr);
    symbols.insert(global, position);
    globals[op.getValue()] = global;
  });
  return globals;
}

void LegalizeToLhloPass::runOnOperation() {
  ModuleOp module = getOperation();
  if (failed(verifyResultsHaveShapes(module)))
    return signalPassFailure();

  TypeConverter converter;
  converter.addConversion([](Type type) { return type; });
  converter.addConversion([](TensorType type) -> Type {
    auto ranked = dyn_cast<RankedTensorType>(type);
    if (!ranked || !MemRefType::isValidElementType(type.getElementType()))
      return nullptr;
    return lmhlo::getBufferType(ranked);
  });

  ConversionTarget target(getContext());
  target.addDynamicallyLegalOp<func::FuncOp>([&](func::FuncOp op) {
    return converter.isSignatureLegal(op.getFunctionType());
  });
  target.markUnknownOpDynamicallyLegal([&](Operation *op) {
    return isInHloRegion(op) || converter.isLegal(op);
  });

  Globals globals = createGlobals(module);
  RewritePatternSet patterns(&getContext());
  patterns.add<ConstantPattern>(converter, &getContext(), globals);
  patterns.add<TwinPattern, FunctionPattern<mhlo::FusionOp, convertFusion>,
               FunctionPattern<mhlo::LibraryCallOp, convertCall>,
               FunctionPattern<mhlo::ShapeCastOp, convertShapeCast>,
               FunctionPattern<tensor::DimOp, convertDim>,
               FunctionPattern<tensor::ExtractOp, convertExtract>>(
      converter, &getContext());
  populateFunctionOpInterfaceTypeConversionPattern<func::FuncOp>(patterns,
                                                                 converter);
  populateCallOpTypeConversionPattern(patterns, converter);
  populateReturnOpTypeConversionPattern(patterns, converter);
  scf::populateSCFStructuralTypeConversions(converter, patterns);
  cf::populateCFStructuralTypeConversions(converter, patterns);

  // Folding would turn buffers back into the tensor constants that they hold.
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  if (failed(applyFullConversion(module, target, std::move(patterns), config)))
    signalPassFailure();
}

} // namespace mlir::hlo
