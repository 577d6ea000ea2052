#include "Entry.h"
#include "disc/Plugins/Passes.h"
#include "mlir-hlo/Dialect/mhlo/Weights.h"

namespace mlir::disc {

#define GEN_PASS_DEF_SELECTENTRYPASS
#include "disc/Plugins/Passes.h.inc"

namespace {

struct SelectEntryPass : impl::SelectEntryPassBase<SelectEntryPass> {
  using Base::Base;
  void runOnOperation() override;
};

} // namespace

static bool isInitializer(func::FuncOp function) {
  return function->hasAttr(mhlo::kInitializerAttrName);
}

func::FuncOp findInitializer(ModuleOp module) {
  auto functions = module.getOps<func::FuncOp>();
  auto found = llvm::find_if(functions, isInitializer);
  return found == functions.end() ? nullptr : *found;
}

func::FuncOp findEntry(ModuleOp module, StringRef name) {
  if (auto named = module.lookupSymbol<func::FuncOp>(
          name.empty() ? StringRef(kEntryName) : name))
    return named;
  if (!name.empty()) {
    emitError(module.getLoc()) << "there is no function named '" << name << "'";
    return {};
  }
  SmallVector<func::FuncOp> candidates;
  for (auto function : module.getOps<func::FuncOp>())
    if (function.isPublic() && !isInitializer(function))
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
  if (isInitializer(entry))
    return entry.emitError("an initializer cannot be the entry");
  for (auto function : module.getOps<func::FuncOp>())
    function.setVisibility(isInitializer(function)
                               ? SymbolTable::Visibility::Public
                               : SymbolTable::Visibility::Private);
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

FailureOr<WeightRange> WeightRange::parse(StringRef specification,
                                          Location loc) {
  auto [indices, name] = specification.split('=');
  auto [first, last] = indices.split('-');
  WeightRange range{.name = name};
  if (first.getAsInteger(10, range.first) ||
      (indices.contains('-') ? last : first).getAsInteger(10, range.last) ||
      range.last < range.first || (specification.contains('=') && name.empty()))
    return emitError(loc) << "weight '" << specification
                          << "': expected INDEX, INDEX=NAME or FIRST-LAST";
  return range;
}

static LogicalResult markWeights(func::FuncOp entry, StringRef specification) {
  auto fail = [&] {
    return emitError(entry.getLoc()) << "weight '" << specification << "': ";
  };
  FailureOr<WeightRange> range =
      WeightRange::parse(specification, entry.getLoc());
  if (failed(range))
    return failure();
  if (range->last >= entry.getNumArguments())
    return fail() << "there is no argument " << range->last
                  << ", as the entry has " << entry.getNumArguments();

  for (unsigned index = range->first; index <= range->last; ++index) {
    if (entry.getArgAttr(index, mhlo::kWeightAttrName))
      return fail() << "argument " << index << " is already a weight";
    entry.setArgAttr(
        index, mhlo::kWeightAttrName,
        StringAttr::get(entry.getContext(), range->getName(index)));
  }
  return success();
}

/// This also covers the weights that the source itself marks.
static LogicalResult verifyWeights(func::FuncOp entry) {
  DenseMap<StringAttr, size_t> indices;
  for (auto [index, type] : llvm::enumerate(entry.getArgumentTypes())) {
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

static LogicalResult verifyInitializer(func::FuncOp initializer,
                                       func::FuncOp entry) {
  auto functions = entry->getBlock()->getOps<func::FuncOp>();
  if (initializer.isExternal() || llvm::count_if(functions, isInitializer) > 1)
    return initializer.emitError("there must be one initializer, with a body");
  for (unsigned index = 0; index < initializer.getNumArguments(); ++index)
    if (!initializer.getArgAttr(index, mhlo::kWeightAttrName))
      return initializer.emitError()
             << "argument " << index << " of the initializer must be named by "
             << mhlo::kWeightAttrName;
  for (unsigned index = 0; index < entry.getNumArguments(); ++index)
    if (entry.getArgAttr(index, mhlo::kWeightAttrName))
      return entry.emitError()
             << "argument " << index
             << " cannot be a weight, as the weights are already hoisted";
  return verifyWeights(initializer);
}

LogicalResult verifyPreparedArguments(func::FuncOp entry) {
  func::FuncOp initializer =
      findInitializer(cast<ModuleOp>(entry->getParentOp()));
  if (initializer && failed(verifyInitializer(initializer, entry)))
    return failure();
  ArrayRef<Type> results;
  if (initializer)
    results = initializer.getResultTypes();
  for (auto [index, type] : llvm::enumerate(entry.getArgumentTypes())) {
    Attribute mark = entry.getArgAttr(index, mhlo::kPreparedAttrName);
    if (!mark)
      continue;
    auto number = dyn_cast<IntegerAttr>(mark);
    if (!number || number.getValue().uge(results.size()) ||
        results[number.getValue().getZExtValue()] != type)
      return entry.emitError() << "argument " << index << " has the attribute "
                               << mhlo::kPreparedAttrName
                               << ", but no initializer has such a result";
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
  if (failed(verifyWeights(function)) ||
      failed(verifyPreparedArguments(function)))
    signalPassFailure();
}

} // namespace mlir::disc
