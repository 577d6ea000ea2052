#include "Progress.h"

#include "Entry.h"
#include "disc/Plugins/Passes.h"
#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Dialect/mhlo/Weights.h"

namespace mlir::disc {

using disc_ral::Signature;

constexpr StringLiteral kStageAttrName = "disc.stage";
constexpr StringLiteral kTargetAttrName = "disc.target";
constexpr StringLiteral kSignatureAttrName = "disc.signature";

bool Progress::isMarked(ModuleOp module) {
  return module->hasAttr(kStageAttrName);
}

FailureOr<Progress> Progress::start(ModuleOp module,
                                    const CompileOptions &options) {
  func::FuncOp entry = findEntry(module, options.entry);
  if (!entry)
    return failure();
  SmallVector<WeightRange> ranges;
  for (const std::string &specification : options.weights) {
    auto range = WeightRange::parse(specification, entry.getLoc());
    if (failed(range))
      return failure();
    ranges.push_back(*range);
  }
  Progress progress;
  progress.entry = entry.getName();
  for (unsigned index = 0; index < entry.getNumArguments(); ++index)
    if (entry.getArgAttr(index, mhlo::kWeightAttrName) ||
        llvm::any_of(ranges, [&](const WeightRange &range) {
          return range.first <= index && index <= range.last;
        }))
      progress.weightArguments.push_back(index);
  return progress;
}

FailureOr<Signature> getSignature(ModuleOp module) {
  FailureOr<Signature> signature =
      Signature::get(module.lookupSymbol<func::FuncOp>(kEntryName));
  func::FuncOp initializer = findInitializer(module);
  if (failed(signature) || !initializer)
    return signature;
  FailureOr<Signature> hoisted = Signature::get(initializer);
  if (failed(hoisted))
    return failure();
  signature->weights = std::move(hoisted->weights);
  return signature;
}

static ArrayAttr writeTensors(Builder &builder,
                              ArrayRef<Signature::Tensor> tensors) {
  SmallVector<Attribute> list;
  for (const auto &[name, type] : tensors)
    list.push_back(builder.getArrayAttr(
        {builder.getStringAttr(name), TypeAttr::get(type)}));
  return builder.getArrayAttr(list);
}

void Progress::mark(ModuleOp module) const {
  Builder builder(module);
  module->setAttr(kStageAttrName, builder.getStringAttr(getName(stage)));
  if (target.empty())
    module->removeAttr(kTargetAttrName);
  else
    module->setAttr(kTargetAttrName, builder.getStringAttr(target));
  module->setAttr(
      kSignatureAttrName,
      builder.getDictionaryAttr(
          {{"entry", builder.getStringAttr(entry)},
           {"weight_arguments", builder.getI64ArrayAttr(weightArguments)},
           {"inputs", writeTensors(builder, signature.inputs)},
           {"weights", writeTensors(builder, signature.weights)},
           {"outputs", writeTensors(builder, signature.outputs)}}));
}

static std::optional<Signature::Tensor> readTensor(Attribute attribute) {
  auto pair = dyn_cast<ArrayAttr>(attribute);
  if (!pair || pair.size() != 2 || !isa<StringAttr>(pair[0]) ||
      !isa<TypeAttr>(pair[1]))
    return std::nullopt;
  auto type = dyn_cast<TensorType>(cast<TypeAttr>(pair[1]).getValue());
  if (!type || !mhlo::isSupportedTensor(mhlo::withSomeRank(type)))
    return std::nullopt;
  return Signature::Tensor{cast<StringAttr>(pair[0]).str(), type};
}

static std::optional<int64_t> readIndex(Attribute attribute) {
  auto index = dyn_cast<IntegerAttr>(attribute);
  return index ? index.getValue().trySExtValue() : std::nullopt;
}

/// Gives whether `list` is a list, and `read` takes all that is in it.
static bool readList(Attribute list, auto read, auto &values) {
  auto array = dyn_cast_or_null<ArrayAttr>(list);
  return array && llvm::all_of(array, [&](Attribute element) {
           auto value = read(element);
           if (value)
             values.push_back(*value);
           return value.has_value();
         });
}

static bool readSignature(DictionaryAttr fields, Progress &progress) {
  auto entry = fields ? fields.getAs<StringAttr>("entry") : nullptr;
  if (!entry)
    return false;
  progress.entry = entry.str();
  auto &[inputs, weights, outputs] = progress.signature;
  return readList(fields.get("weight_arguments"), readIndex,
                  progress.weightArguments) &&
         readList(fields.get("inputs"), readTensor, inputs) &&
         readList(fields.get("weights"), readTensor, weights) &&
         readList(fields.get("outputs"), readTensor, outputs);
}

FailureOr<Progress> Progress::read(ModuleOp module) {
  auto fail = [&] { return emitError(module.getLoc()); };
  Progress progress;
  auto name = module->getAttrOfType<StringAttr>(kStageAttrName);
  if (llvm::Error error =
          findStage(name ? name.getValue() : "").moveInto(progress.stage))
    return fail() << kStageAttrName << ": " << llvm::toString(std::move(error));
  if (!readSignature(module->getAttrOfType<DictionaryAttr>(kSignatureAttrName),
                     progress))
    return fail() << kSignatureAttrName
                  << " is missing, or is not as --compile-to writes it";
  if (progress.stage > kLastSharedStage) {
    auto target = module->getAttrOfType<StringAttr>(kTargetAttrName);
    if (!target || target.empty())
      return fail() << "the IR of the stage '" << name.getValue()
                    << "' must name its target in " << kTargetAttrName;
    progress.target = target.str();
  }
  if (failed(checkFits(progress, module)))
    return failure();
  return progress;
}

static LogicalResult checkHasWeights(const Progress &progress,
                                     StringRef specification, Location loc) {
  FailureOr<WeightRange> range = WeightRange::parse(specification, loc);
  if (failed(range))
    return failure();
  std::map<int64_t, StringRef> names;
  for (auto [index, weight] :
       llvm::zip(progress.weightArguments, progress.signature.weights))
    names[index] = weight.name;
  for (int64_t index = range->first; index <= range->last; ++index) {
    auto known = names.find(index);
    if (known != names.end() && known->second == range->getName(index))
      continue;
    InFlightDiagnostic error = emitError(loc);
    error << "--weight=" << specification
          << " clashes with this IR, in which argument " << index;
    if (known == names.end())
      return error << " is not a weight; weights are chosen in the first run";
    return error << " is the weight '" << known->second << "'";
  }
  return success();
}

LogicalResult Progress::checkAgreesWith(const CompileOptions &options,
                                        Location loc) const {
  if (!options.entry.empty() && options.entry != entry)
    return emitError(loc) << "--entry=" << options.entry
                          << " clashes with this IR, whose entry was '" << entry
                          << "'";
  for (const std::string &specification : options.weights)
    if (failed(checkHasWeights(*this, specification, loc)))
      return failure();
  return success();
}

} // namespace mlir::disc
