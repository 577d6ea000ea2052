// The library's functions take what JAX's calls for the CPU take, so those for
// GPUs differ only in their options. The library checks types and shapes.

#include "LibraryCall.h"
#include "Shaping.h"
#include "mlir-hlo/Decompose/Passes.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_IMPORTLAPACKCALLSPASS
#include "mlir-hlo/Decompose/Passes.h.inc"

using namespace mhlo;

//===----------------------------------------------------------------------===//
// Names and options
//===----------------------------------------------------------------------===//

namespace {
/// A routine, by the name that a call for the CPU has after the type's letter.
struct Routine {
  StringLiteral name;
  /// The letters of the types that it is for.
  StringLiteral types;
  StringLiteral function;
};

/// The options of a custom call.
struct Config {
  /// A missing option is 0, which the library refuses as a letter.
  int64_t operator[](StringRef name) const {
    auto value = given ? given.getAs<IntegerAttr>(name) : nullptr;
    return value ? static_cast<int64_t>(value.getValue().getLimitedValue()) : 0;
  }

  DictionaryAttr given;
};
} // namespace

constexpr Routine kRoutines[] = {
    {"gees", "sdcz", "gees"},   {"geev", "sdcz", "geev"},
    {"gehrd", "sdcz", "gehrd"}, {"geqrf", "sdcz", "geqrf"},
    {"gesdd", "sdcz", "gesdd"}, {"getrf", "sdcz", "getrf"},
    {"gtsv", "sdcz", "gtsv"},   {"potrf", "sdcz", "potrf"},
    {"trsm", "sdcz", "trsm"},   {"orgqr", "sd", "orgqr"},
    {"ungqr", "cz", "orgqr"},   {"syevd", "sd", "syevd"},
    {"heevd", "cz", "syevd"},   {"sytrd", "sd", "sytrd"},
    {"hetrd", "cz", "sytrd"}};

static LibraryCall describe(StringRef function, CallOptions options = {}) {
  return {"lapack", function, std::move(options), {}, {}};
}

/// Matches such as `lapack_sgetrf_ffi`.
static std::optional<LibraryCall> matchCpuCall(StringRef name, Config config) {
  if (!name.consume_front("lapack_") || !name.consume_back("_ffi"))
    return std::nullopt;
  const Routine *routine = llvm::find_if(kRoutines, [&](const Routine &each) {
    return each.name == name.substr(1) && each.types.contains(name.front());
  });
  if (routine == std::end(kRoutines))
    return std::nullopt;
  CallOptions options;
  for (StringRef option : {"compute_left", "compute_right", "diag", "high",
                           "low", "mode", "side", "sort", "trans_x", "uplo"})
    if (config.given && config.given.contains(option))
      options.emplace_back(option, config[option]);
  return describe(routine->function, options);
}

/// Matches such as `cusolver_getrf_ffi` and `hipsolver_getrf_ffi`.
static std::optional<LibraryCall> matchGpuCall(StringRef name, Config config) {
  if (!name.consume_front("cu") && !name.consume_front("hip"))
    return std::nullopt;
  int64_t uplo = config["lower"] ? 'L' : 'U';
  int64_t mode = !config["compute_uv"]     ? 'N'
                 : config["full_matrices"] ? 'A'
                                           : 'S';
  return llvm::StringSwitch<std::optional<LibraryCall>>(name)
      .Case("solver_geqrf_ffi", describe("geqrf"))
      .Case("solver_getrf_ffi", describe("getrf"))
      .Case("solver_orgqr_ffi", describe("orgqr"))
      .Case("solver_potrf_ffi", describe("potrf", {{"uplo", uplo}}))
      .Case("solver_sytrd_ffi", describe("sytrd", {{"uplo", uplo}}))
      .Case("solver_syevd_ffi",
            describe("syevd", {{"mode", 'V'}, {"uplo", uplo}}))
      .Cases({"solver_gesdd_ffi", "solver_gesvd_ffi"},
             describe("gesdd", {{"mode", mode}}))
      .Case("solver_gesvdj_ffi", describe("gesvdj", {{"mode", mode}}))
      .Case("sparse_gtsv2_ffi", describe("gtsv2"))
      .Case("_lu_pivots_to_permutation", describe("pivots_to_permutation"))
      .Default(std::nullopt);
}

static std::optional<LibraryCall> match(CustomCallOp op) {
  Config config{op->getAttrOfType<DictionaryAttr>("mhlo.backend_config")};
  if (!config.given)
    config.given = op->getAttrOfType<DictionaryAttr>("backend_config");
  std::optional<LibraryCall> call =
      matchCpuCall(op.getCallTargetName(), config);
  return call ? call : matchGpuCall(op.getCallTargetName(), config);
}

//===----------------------------------------------------------------------===//
// Layouts and shapes
//===----------------------------------------------------------------------===//

static InFlightDiagnostic complain(CustomCallOp op) {
  return emitError(op.getLoc())
         << "the custom call '" << op.getCallTargetName() << "' needs ";
}

static SmallVector<int64_t> getIntegers(Attribute list) {
  SmallVector<int64_t> integers;
  if (auto elements = dyn_cast_or_null<DenseIntElementsAttr>(list))
    for (const APInt &element : elements)
      integers.push_back(element.trySExtValue().value_or(-1));
  return integers;
}

/// The dimensions of a tensor from major to minor, as `name` lists them.
static FailureOr<SmallVector<int64_t>> getOrder(CustomCallOp op, StringRef name,
                                                size_t position, Value tensor) {
  auto layouts = op->getAttrOfType<ArrayAttr>(name);
  if (!layouts || position >= layouts.size())
    return complain(op) << name << " for all its tensors";
  SmallVector<int64_t> order = getIntegers(layouts[position]);
  std::ranges::reverse(order);
  if (std::ssize(order) != cast<ShapedType>(tensor.getType()).getRank() ||
      !isPermutationVector(order))
    return complain(op) << name << " that order all dimensions";
  return order;
}

/// The last operands, one for each result, or none if all shapes are static.
static FailureOr<ValueRange> getShapeOperands(CustomCallOp op) {
  SmallVector<int64_t> indices =
      getIntegers(op->getAttr("indices_of_shape_operands"));
  auto isStatic = [](Type type) {
    return cast<ShapedType>(type).hasStaticShape();
  };
  if (indices.empty() && llvm::all_of(op.getResultTypes(), isStatic))
    return ValueRange();
  auto isShapeOf = [](Value shape, Type result) {
    auto type = cast<ShapedType>(shape.getType());
    return isSupportedInteger(type.getElementType()) &&
           type.getShape() == ArrayRef(cast<ShapedType>(result).getRank());
  };
  ValueRange shapes = op.getInputs().take_back(indices.size());
  int64_t count = op.getNumOperands();
  if (!llvm::equal(indices, llvm::seq(count - std::ssize(shapes), count)) ||
      !llvm::equal(shapes, op.getResultTypes(), isShapeOf))
    return complain(op) << "the shape of each result as its last operands";
  return shapes;
}

static Extents getExtents(ImplicitLocOpBuilder &builder, OpResult result,
                          ValueRange shapes) {
  Extents extents;
  for (auto [dim, size] :
       llvm::enumerate(cast<ShapedType>(result.getType()).getShape())) {
    if (ShapedType::isStatic(size))
      extents.push_back(size);
    else
      extents.push_back(Value(Tensor(builder, shapes[result.getResultNumber()])
                                  .takeLast(static_cast<int64_t>(dim))
                                  .convert(builder.getI64Type())));
  }
  return extents;
}

/// The factor of a transposed matrix is the transposed factor, in the other
/// triangle. So `potrf` needs no transposes to work on row-major matrices.
static bool switchTriangle(LibraryCall &call) {
  if (call.function != "potrf")
    return false;
  for (auto &[name, value] : call.options)
    if (name == "uplo" && (value == 'L' || value == 'U'))
      value = value == 'L' ? 'U' : 'L';
  return true;
}

static LogicalResult replaceByCall(CustomCallOp op, LibraryCall call) {
  if (op.getNumResults() == 0 ||
      !llvm::all_of(op.getOperandTypes(), isSupportedTensor) ||
      !llvm::all_of(op.getResultTypes(), isSupportedTensor))
    return complain(op) << "tensors as its operands and results";
  FailureOr<ValueRange> shapes = getShapeOperands(op);
  if (failed(shapes))
    return failure();
  bool isTransposed = switchTriangle(call);
  auto getCallOrder = [&](StringRef name, size_t position, Value tensor) {
    auto order = getOrder(op, name, position, tensor);
    if (succeeded(order) && isTransposed && position == 0 && order->size() >= 2)
      std::swap(order->back(), order->end()[-2]);
    return order;
  };

  ImplicitLocOpBuilder builder(op.getLoc(), op);
  for (auto [position, input] :
       llvm::enumerate(op.getInputs().drop_back(shapes->size()))) {
    auto order = getCallOrder("operand_layouts", position, input);
    if (failed(order))
      return failure();
    call.inputs.push_back(transpose({builder, input}, *order));
  }

  SmallVector<SmallVector<int64_t>> orders;
  for (OpResult result : op.getResults()) {
    auto order =
        getCallOrder("result_layouts", result.getResultNumber(), result);
    if (failed(order))
      return failure();
    call.results.push_back(
        {applyPermutation(getExtents(builder, result, *shapes), *order),
         getElementTypeOrSelf(result)});
    orders.push_back(*order);
  }
  SmallVector<Tensor> results = call.emit(builder);
  for (auto [result, order] : llvm::zip_equal(results, orders))
    result = transpose(result, invertPermutationVector(order));
  replaceOp(op, results);
  return success();
}

namespace {
struct ImportLapackCallsPass
    : impl::ImportLapackCallsPassBase<ImportLapackCallsPass> {
  void runOnOperation() override {
    WalkResult walk = getOperation().walk([](CustomCallOp op) -> WalkResult {
      std::optional<LibraryCall> call = match(op);
      return call ? replaceByCall(op, *call) : success();
    });
    if (walk.wasInterrupted())
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
