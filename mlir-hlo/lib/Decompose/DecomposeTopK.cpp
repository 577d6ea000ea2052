#include "Shaping.h"
#include "TopK.h"
#include "mlir-hlo/Decompose/Passes.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_DECOMPOSETOPKPASS
#include "mlir-hlo/Decompose/Passes.h.inc"

using namespace mhlo;

/// The slice would check this too, but in words that the user has not written.
static void assertFits(Tensor k, Tensor length) {
  for (Tensor holds : {compare(ComparisonDirection::GE, k, 0),
                       compare(ComparisonDirection::LE, k, length)})
    assertShape(holds, "top-k cannot take {0} elements of a row of {1}",
                {Value(k), Value(length)});
}

/// Sorts `inputs` along `dim`, and keeps the first `k`.
static SmallVector<Tensor>
emitFirstSorted(ImplicitLocOpBuilder &builder, ValueRange inputs, int64_t dim,
                const Extent &k, function_ref<Value(ValueRange)> comesFirst) {
  assertFits({builder, k},
             {builder, Tensor(builder, inputs.front()).getExtent(dim)});
  auto sort = SortOp::create(builder, inputs.getTypes(), inputs, dim,
                             /*is_stable=*/true);
  {
    OpBuilder::InsertionGuard guard(builder);
    Block *body = builder.createBlock(&sort.getComparator());
    for (Value input : inputs) {
      Type scalar = RankedTensorType::get({}, getElementTypeOrSelf(input));
      body->addArguments({scalar, scalar}, {sort.getLoc(), sort.getLoc()});
    }
    ReturnOp::create(builder, comesFirst(body->getArguments()));
  }
  return llvm::map_to_vector(sort.getResults(), [&](Value sorted) {
    return slice({builder, sorted}, dim, Extent(0), k);
  });
}

SmallVector<Tensor> emitTopK(Tensor x, const Extent &k, bool isLargest) {
  ImplicitLocOpBuilder &builder = x.getBuilder();
  auto comesFirst = [&](ValueRange sides) {
    auto order =
        builder.getAttr<ComparisonTypeAttr>(ComparisonType::TOTALORDER);
    return CompareOp::create(
        builder, RankedTensorType::get({}, builder.getI1Type()), sides[0],
        sides[1], isLargest ? ComparisonDirection::GT : ComparisonDirection::LT,
        x.getElementType().isFloat() ? order : nullptr);
  };
  int64_t last = x.getRank() - 1;
  return emitFirstSorted(
      builder, {x, iota(builder, x.getExtents(), last, builder.getI32Type())},
      last, k, comesFirst);
}

//===----------------------------------------------------------------------===//
// Custom calls
//===----------------------------------------------------------------------===//

template <typename Attr>
static Attr getOption(CustomCallOp call, StringRef name) {
  for (StringRef holder :
       {"mhlo.attributes", "mhlo.backend_config", "backend_config"})
    if (auto options = call->getAttrOfType<DictionaryAttr>(holder))
      if (auto option = options.getAs<Attr>(name))
        return option;
  return {};
}

static std::optional<int64_t> getCountOption(CustomCallOp call,
                                             StringRef name) {
  auto option = getOption<IntegerAttr>(call, name);
  if (!option || !option.getValue().isIntN(63))
    return std::nullopt;
  return option.getValue().getZExtValue();
}

/// Operand `number`, if that is an integer tensor of these sizes.
static std::optional<Tensor> getIntegers(ImplicitLocOpBuilder &builder,
                                         CustomCallOp call, size_t number,
                                         ArrayRef<int64_t> sizes) {
  if (number >= call.getNumOperands())
    return std::nullopt;
  Tensor operand(builder, call.getOperand(number));
  if (operand.getType().getShape() != sizes ||
      !isSupportedInteger(operand.getElementType()))
    return std::nullopt;
  return operand.convert(builder.getI64Type());
}

static InFlightDiagnostic refuse(CustomCallOp call) {
  return emitError(call.getLoc())
         << "the custom call '" << call.getCallTargetName() << "' needs ";
}

static LogicalResult replaceCall(CustomCallOp call, ArrayRef<Tensor> results) {
  auto canHold = [](Type type, Tensor result) {
    return getElementTypeOrSelf(type) == result.getElementType() &&
           succeeded(verifyCompatibleShape(type, result.getType()));
  };
  if (!llvm::equal(call.getResultTypes(), results, canHold))
    return refuse(call) << "the results that its operands imply";
  replaceOp(call, results);
  return success();
}

static LogicalResult decomposeExact(CustomCallOp call) {
  ImplicitLocOpBuilder builder(call.getLoc(), call);
  std::optional<Extent> k = getCountOption(call, "k");
  if (std::optional<Tensor> operand = getIntegers(builder, call, 1, {}))
    k = Value(*operand);
  if (!k || call.getInputs().empty())
    return refuse(call) << "an operand, and a k that is not negative";
  Tensor x(builder, call.getOperand(0));
  if (x.getRank() == 0 || isa<ComplexType>(x.getElementType()))
    return refuse(call) << "a real operand of rank 1 or more";
  auto largest = getOption<BoolAttr>(call, "largest");
  return replaceCall(call, emitTopK(x, *k, !largest || largest.getValue()));
}

/// A call that does not aggregate returns more than its k, so only the shape of
/// its results says how many.
static std::optional<Extent> getApproximateCount(ImplicitLocOpBuilder &builder,
                                                 CustomCallOp call,
                                                 int64_t dim) {
  auto type = cast<RankedTensorType>(call.getType(0));
  if (!type.isDynamicDim(dim))
    return type.getDimSize(dim);
  // Inputs and initial values come first, then k, and then the results' shapes.
  size_t next = 2 * call.getNumResults();
  std::optional<Tensor> k = getIntegers(builder, call, next, {});
  if (auto shape = getIntegers(builder, call, next + !!k, type.getRank()))
    return Value(shape->takeLast(dim));
  if (k)
    return Value(*k);
  return getCountOption(call, "top_k");
}

static func::FuncOp getComparator(CustomCallOp call) {
  auto callees = call->getAttrOfType<ArrayAttr>("called_computations");
  if (!callees || callees.size() != 1 || !isa<SymbolRefAttr>(callees[0]))
    return {};
  return SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
      call, cast<SymbolRefAttr>(callees[0]));
}

static LogicalResult decomposeApproximate(CustomCallOp call) {
  ImplicitLocOpBuilder builder(call.getLoc(), call);
  size_t count = call.getNumResults();
  if (count == 0 || call.getNumOperands() < 2 * count)
    return refuse(call) << "an input and an initial value for each result";
  ValueRange inputs = call.getInputs().take_front(count);
  std::optional<int64_t> dim = getCountOption(call, "reduction_dim");
  auto hasDim = [&](Value tensor) {
    return *dim < cast<ShapedType>(tensor.getType()).getRank();
  };
  if (!dim || !llvm::all_of(inputs, hasDim) || !hasDim(call.getResult(0)))
    return refuse(call) << "a reduction_dim that its inputs and results have";
  func::FuncOp comparator = getComparator(call);
  if (!comparator || comparator.getNumResults() != 1)
    return refuse(call) << "a comparator in its called_computations";
  std::optional<Extent> k = getApproximateCount(builder, call, *dim);
  if (!k)
    return refuse(call) << "a top_k that is not negative";
  auto comesFirst = [&](ValueRange sides) {
    return func::CallOp::create(builder, comparator, sides).getResult(0);
  };
  return replaceCall(call,
                     emitFirstSorted(builder, inputs, *dim, *k, comesFirst));
}

static LogicalResult decompose(CustomCallOp call) {
  StringRef target = call.getCallTargetName();
  bool isExact = target == "mhlo.topk" || target == "stablehlo.dynamic_top_k";
  if (!isExact && target != "ApproxTopK" &&
      target != "stablehlo.dynamic_approx_top_k")
    return success();
  if (!llvm::all_of(call.getOperandTypes(), llvm::IsaPred<RankedTensorType>) ||
      !llvm::all_of(call.getResultTypes(), llvm::IsaPred<RankedTensorType>))
    return refuse(call) << "tensors as its operands and results";
  return isExact ? decomposeExact(call) : decomposeApproximate(call);
}

static void decompose(TopKOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  replaceOp(op, emitTopK({builder, op.getOperand()}, op.getKAttr().getInt(),
                         op.getLargest()));
}

namespace {
struct DecomposeTopKPass : impl::DecomposeTopKPassBase<DecomposeTopKPass> {
  void runOnOperation() override {
    getOperation().walk([](TopKOp op) { decompose(op); });
    WalkResult walk = getOperation().walk(
        [](CustomCallOp call) -> WalkResult { return decompose(call); });
    if (walk.wasInterrupted())
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
