#include "disc/Plugins/Passes.h"
#include "mlir-hlo/Dialect/mhlo/Weights.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::disc {

#define GEN_PASS_DEF_SELECTENTRYPASS
#include "disc/Plugins/Passes.h.inc"

namespace {

struct SelectEntryPass : impl::SelectEntryPassBase<SelectEntryPass> {
  using Base::Base;
  void runOnOperation() override;
};

} // namespace

static func::FuncOp findEntry(ModuleOp module, StringRef name) {
  if (auto named = module.lookupSymbol<func::FuncOp>(
          name.empty() ? StringRef(kEntryName) : name))
    return named;
  if (!name.empty()) {
    emitError(module.getLoc()) << "there is no function named '" << name << "'";
    return {};
  }
  SmallVector<func::FuncOp> candidates;
  for (auto function : module.getOps<func::FuncOp>())
    if (function.isPublic())
      candidates.push_back(function);
  if (candidates.size() == 1)
    return candidates.front();
  emitError(module.getLoc())
      << "there is no @main, and there are " << candidates.size()
      << " public functions; name the entry with --entry";
  return {};
}

static LogicalResult makeMain(ModuleOp module, func::FuncOp entry) {
  if (entry.isExternal())
    return entry.emitError("the entry function has no body");
  for (auto function : module.getOps<func::FuncOp>())
    function.setPrivate();
  entry.setPublic();
  if (entry.getName() == kEntryName)
    return success();
  SymbolTable symbols(module);
  Operation *namesake = symbols.lookup(kEntryName);
  if ((namesake && failed(symbols.renameToUnique(namesake, {}))) ||
      failed(symbols.rename(entry, kEntryName)))
    return entry.emitError("cannot find all references to the entry function");
  return success();
}

static LogicalResult markWeights(func::FuncOp entry, StringRef specification) {
  auto fail = [&] {
    return emitError(entry.getLoc()) << "weight '" << specification << "': ";
  };
  auto [range, name] = specification.split('=');
  auto [firstText, lastText] = range.split('-');
  unsigned first = 0;
  unsigned last = 0;
  if (firstText.getAsInteger(10, first) ||
      (range.contains('-') ? lastText : firstText).getAsInteger(10, last) ||
      last < first || (specification.contains('=') && name.empty()))
    return fail() << "expected INDEX, INDEX=NAME or FIRST-LAST";
  if (last >= entry.getNumArguments())
    return fail() << "there is no argument " << last << ", as the entry has "
                  << entry.getNumArguments();

  for (unsigned index = first; index <= last; ++index) {
    if (entry.getArgAttr(index, mhlo::kWeightAttrName))
      return fail() << "argument " << index << " is already a weight";
    entry.setArgAttr(index, mhlo::kWeightAttrName,
                     StringAttr::get(entry.getContext(),
                                     name.empty() ? Twine(index) : name));
  }
  return success();
}

/// This also covers the weights that the source itself marks.
static LogicalResult verifyWeights(func::FuncOp entry) {
  if (entry->hasAttr(mhlo::kInitializerAttrName))
    return entry.emitError("an initializer cannot be the entry");
  DenseMap<StringAttr, size_t> indices;
  for (auto [index, type] : llvm::enumerate(entry.getArgumentTypes())) {
    if (entry.getArgAttr(index, mhlo::kPreparedAttrName))
      return entry.emitError()
             << "argument " << index << " has the attribute "
             << mhlo::kPreparedAttrName << ", which only the compiler may set";
    Attribute mark = entry.getArgAttr(index, mhlo::kWeightAttrName);
    if (!mark)
      continue;
    auto name = dyn_cast<StringAttr>(mark);
    if (!name)
      return entry.emitError() << mhlo::kWeightAttrName << " of argument "
                               << index << " must be a string";
    auto shaped = dyn_cast<ShapedType>(type);
    if (!shaped || !shaped.hasStaticShape())
      return entry.emitError() << "a weight needs a static shape, but argument "
                               << index << " has the type " << type;
    if (auto [known, isNew] = indices.try_emplace(name, index); !isNew)
      return entry.emitError() << "arguments " << known->second << " and "
                               << index << " are both weights named " << name;
  }
  return success();
}

void SelectEntryPass::runOnOperation() {
  func::FuncOp function = findEntry(getOperation(), entry);
  if (!function || failed(makeMain(getOperation(), function)))
    return signalPassFailure();
  for (const std::string &specification : weights)
    if (failed(markWeights(function, specification)))
      return signalPassFailure();
  if (failed(verifyWeights(function)))
    signalPassFailure();
}

} // namespace mlir::disc
