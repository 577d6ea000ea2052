// Checks that a module is at the stage, and has the signature, that it claims.

#include "Entry.h"
#include "Progress.h"
#include "disc-ral/Dialect/RalOps.h"
#include "disc-ral/Dialect/Sites.h"
#include "disc/Plugins/Passes.h"
#include "disc/abi/ral.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"
#include "mlir-hlo/Dialect/mhlo/Weights.h"

namespace mlir::disc {

using disc_ral::Signature;

static InFlightDiagnostic refuse(Location loc, Stage stage) {
  InFlightDiagnostic error = emitError(loc);
  error.attachNote(UnknownLoc::get(loc.getContext()))
      << "correct the mark, or remove disc.stage to compile from the start";
  return std::move(error) << "the IR is marked as '" << getName(stage)
                          << "', but ";
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

template <typename... Types>
static bool touches(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), llvm::IsaPred<Types...>) ||
         llvm::any_of(op->getResultTypes(), llvm::IsaPred<Types...>);
}

static bool isComplex(Type type) {
  auto tensor = dyn_cast<TensorType>(type);
  return tensor && isa<ComplexType>(tensor.getElementType());
}

static bool isKernelModule(Operation *op) {
  return op->hasTrait<OpTrait::SymbolTable>() &&
         op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName()) ==
             StringAttr::get(op->getContext(), disc_ral::kKernelModuleName);
}

/// The first and the last stage that leave an op like `op` in host code.
static std::pair<Stage, Stage> getLifetime(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace();
  if (dialect == "llvm")
    return {Stage::Host, Stage::Host};
  if (dialect == "chlo" || isa<func::CallOp>(op) ||
      touches<TupleType, UnrankedTensorType>(op) ||
      llvm::any_of(op->getResultTypes(), isComplex))
    return {Stage::Entry, Stage::Entry};
  if (isKernelModule(op)) {
    bool isLowered = op->hasAttr(disc_ral::kBinaryAttrName) &&
                     !op->getRegion(0).front().empty();
    return {isLowered ? Stage::Binary : Stage::Kernels, Stage::Binary};
  }
  if (isa<disc_ral::AllocOp>(op))
    return {Stage::Planned, Stage::Binary};
  if (isa<disc_ral::LaunchOp>(op))
    return {Stage::Kernels, Stage::Binary};
  if (dialect == "disc_ral")
    return {Stage::Placed, Stage::Binary};
  if (dialect == "lmhlo")
    return {Stage::Bufferized, Stage::Placed};
  if (isa<memref::AllocOp>(op))
    return {Stage::Bufferized, Stage::Kernels};
  if (touches<BaseMemRefType>(op))
    return {Stage::Bufferized, Stage::Binary};
  if (hlo::isEmittable(op) && !isa<mhlo::ConstantOp>(op))
    return {Stage::Entry, Stage::Imported};
  return {Stage::Entry, touches<TensorType>(op) ? Stage::Fused : Stage::Binary};
}

static LogicalResult checkOps(ModuleOp module, Stage stage) {
  auto check = [&](Operation *op) -> WalkResult {
    auto [first, last] = getLifetime(op);
    if (stage < first)
      return refuse(op->getLoc(), stage)
             << "such a '" << op->getName() << "' appears only from '"
             << getName(first) << "' on";
    if (stage > last)
      return refuse(op->getLoc(), stage)
             << "such a '" << op->getName() << "' is gone after '"
             << getName(last) << "'";
    bool holdsKernels = isKernelModule(op) || isa<mhlo::FusionOp>(op) ||
                        isa_and_present<lmhlo::LmhloDialect>(op->getDialect());
    return holdsKernels ? WalkResult::skip() : WalkResult::advance();
  };
  return failure(
      module.getBody()->walk<WalkOrder::PreOrder>(check).wasInterrupted());
}

//===----------------------------------------------------------------------===//
// The signature
//===----------------------------------------------------------------------===//

namespace {
/// The types of what a program takes and gives, by position.
struct Interface {
  std::map<uint64_t, Type> inputs;
  std::map<uint64_t, Type> weights;
  std::map<uint64_t, Type> outputs;
};
} // namespace

static void readFunctionType(func::FuncOp function, Interface &interface) {
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
    if (function.getArgAttr(index, mhlo::kWeightAttrName))
      interface.weights.emplace(interface.weights.size(), type);
    else if (!function.getArgAttr(index, mhlo::kPreparedAttrName))
      interface.inputs.emplace(interface.inputs.size(), type);
  }
  if (!function->hasAttr(mhlo::kInitializerAttrName))
    for (auto [index, type] : llvm::enumerate(function.getResultTypes()))
      interface.outputs[index] = type;
}

static void readRalOps(func::FuncOp function, Interface &interface) {
  bool isInitializer = function->hasAttr(disc_ral::kInitializerAttrName);
  function.walk([&](disc_ral::RecvInputOp op) {
    (isInitializer ? interface.weights : interface.inputs)[op.getIndex()] =
        op.getType();
  });
  if (!isInitializer)
    function.walk([&](disc_ral::SendOutputOp op) {
      interface.outputs[op.getIndex()] = op->getOperand(1).getType();
    });
}

/// Whether a tensor that a caller sees as `declared` lies in memory as `type`.
static bool isStoredAs(TensorType declared, Type type) {
  SmallVector<int64_t> shape = {ShapedType::kDynamic};
  if (declared.hasRank())
    shape = llvm::to_vector(declared.getShape());
  Type element = declared.getElementType();
  if (auto complex = dyn_cast<ComplexType>(element)) {
    shape.push_back(2);
    element = complex.getElementType();
  }
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped && shaped.hasRank() && shaped.getShape() == ArrayRef(shape) &&
         shaped.getElementType() == element;
}

static LogicalResult checkTypes(StringRef role,
                                ArrayRef<Signature::Tensor> declared,
                                const std::map<uint64_t, Type> &types,
                                function_ref<InFlightDiagnostic()> fail) {
  // An unranked tensor passes as two in a row: its elements and its shape.
  size_t count = declared.size() + llvm::count_if(declared, [](auto &tensor) {
                   return !tensor.type.hasRank();
                 });
  if (types.size() != count || (count > 0 && types.rbegin()->first >= count))
    return fail() << "the number of " << role << "s is " << types.size()
                  << ", where disc.signature makes it " << count;
  uint64_t position = 0;
  for (auto [index, tensor] : llvm::enumerate(declared)) {
    Type type = types.at(position);
    position += tensor.type.hasRank() ? 1 : 2;
    if (!isStoredAs(tensor.type, type))
      return fail() << role << " " << index << " is a " << type
                    << ", where disc.signature has " << tensor.type;
  }
  return success();
}

static LogicalResult checkInterface(const Progress &progress,
                                    func::FuncOp main) {
  Interface interface;
  for (auto function : main->getBlock()->getOps<func::FuncOp>())
    (progress.stage < Stage::Placed ? readFunctionType : readRalOps)(function,
                                                                     interface);
  auto fail = [&] { return refuse(main.getLoc(), progress.stage); };
  const auto &[inputs, weights, outputs] = progress.signature;
  return failure(
      failed(checkTypes("input", inputs, interface.inputs, fail)) ||
      failed(checkTypes("weight", weights, interface.weights, fail)) ||
      failed(checkTypes("output", outputs, interface.outputs, fail)));
}

/// The entry still has its own types. The mark adds the names of its arguments,
/// which are locations, and so are not printed.
static LogicalResult checkSourceTypes(const Progress &progress,
                                      func::FuncOp main) {
  FailureOr<Signature> actual =
      getSignature(cast<ModuleOp>(main->getParentOp()));
  if (failed(actual))
    return failure();
  for (auto list :
       {&Signature::inputs, &Signature::weights, &Signature::outputs})
    if (!std::ranges::equal(progress.signature.*list, (*actual).*list, {},
                            &Signature::Tensor::type, &Signature::Tensor::type))
      return refuse(main.getLoc(), progress.stage)
             << "the entry does not have the types in disc.signature";
  return success();
}

//===----------------------------------------------------------------------===//
// The tables that become part of the artifact
//===----------------------------------------------------------------------===//

static bool isConstant(Attribute attribute) {
  auto value = dyn_cast<ElementsAttr>(attribute);
  return value && mhlo::isSupportedTensor(
                      RankedTensorType::get({}, value.getElementType()));
}

static bool isCall(Attribute attribute) {
  auto call = dyn_cast<ArrayAttr>(attribute);
  if (!call || call.size() != 2 || !isa<mhlo::CalleeAttr>(call[0]) ||
      !isa<TypeAttr>(call[1]))
    return false;
  auto type = dyn_cast<FunctionType>(cast<TypeAttr>(call[1]).getValue());
  return type && llvm::all_of(type.getInputs(), mhlo::isSupportedTensor) &&
         llvm::all_of(type.getResults(), mhlo::isSupportedTensor);
}

static LogicalResult checkTables(ModuleOp module, Stage stage) {
  const std::array<std::pair<StringRef, function_ref<bool(Attribute)>>, 4>
      tables = {{{disc_ral::kConstantsAttrName, isConstant},
                 {disc_ral::kCallsAttrName, isCall},
                 {disc_ral::kSitesAttrName, llvm::IsaPred<DictionaryAttr>},
                 {disc_ral::kKernelNamesAttrName, llvm::IsaPred<StringAttr>}}};
  for (auto [name, isValid] : tables) {
    auto table = module->getAttrOfType<ArrayAttr>(name);
    if (module->hasAttr(name) && !(table && llvm::all_of(table, isValid)))
      return refuse(module.getLoc(), stage) << name << " is not valid";
  }
  return success();
}

static LogicalResult checkHostCode(ModuleOp module) {
  auto main = module.lookupSymbol<LLVM::LLVMFuncOp>(DISC_RAL_MAIN_SYMBOL);
  auto kernels =
      module->getAttrOfType<ArrayAttr>(disc_ral::kKernelNamesAttrName);
  auto fail = [&](StringRef missing) {
    return refuse(module.getLoc(), Stage::Host) << "it has no " << missing;
  };
  if (!main || main.isExternal())
    return fail("@" DISC_RAL_MAIN_SYMBOL);
  if (!kernels)
    return fail(disc_ral::kKernelNamesAttrName);
  if (!kernels.empty() &&
      !module->hasAttrOfType<StringAttr>(disc_ral::kBinaryAttrName))
    return fail(disc_ral::kBinaryAttrName);
  return success();
}

LogicalResult checkFits(const Progress &progress, ModuleOp module) {
  Stage stage = progress.stage;
  // The entry stage leaves whatever ops the source has.
  if ((stage != Stage::Entry && failed(checkOps(module, stage))) ||
      failed(checkTables(module, stage)))
    return failure();
  if (stage == Stage::Host)
    return checkHostCode(module);

  auto main = module.lookupSymbol<func::FuncOp>(kEntryName);
  if (!main || main.isExternal())
    return refuse(module.getLoc(), stage) << "it has no @" << kEntryName;
  if ((stage >= Stage::Placed) != main->hasAttr(disc_ral::kEntryAttrName))
    return refuse(main.getLoc(), stage)
           << "the entry has a context exactly from 'placed' on";
  if (failed(verifyPreparedArguments(main)))
    return failure();
  return stage == Stage::Entry ? checkSourceTypes(progress, main)
                               : checkInterface(progress, main);
}

} // namespace mlir::disc
