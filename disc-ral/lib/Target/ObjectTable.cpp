#include "ObjectTable.h"

#include "disc/abi/artifact.h"
#include "disc/abi/linked.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

namespace mlir::disc_ral {

using llvm::Constant;

static_assert(sizeof(disc_linked_target) == 32 &&
                  sizeof(disc_linked_model) == 48,
              "a new field needs a value in TableBuilder");

namespace {

class TableBuilder {
public:
  explicit TableBuilder(llvm::Module &module)
      : module(module), context(module.getContext()) {}

  void defineModel(StringRef name, size_t imageSize,
                   ArrayRef<TargetSymbols> targets);

private:
  Constant *defineTarget(const TargetSymbols &symbols);
  Constant *defineImage();
  /// Gives null for no fields.
  Constant *defineRecord(ArrayRef<Constant *> fields);
  llvm::GlobalVariable *define(Constant *value);
  Constant *getFunction(StringRef name);
  Constant *getInteger(unsigned bits, uint64_t value) {
    return llvm::ConstantInt::get(context, APInt(bits, value));
  }
  Constant *getNull() {
    return llvm::ConstantPointerNull::get(
        llvm::PointerType::getUnqual(context));
  }

  llvm::Module &module;
  llvm::LLVMContext &context;
};

} // namespace

void TableBuilder::defineModel(StringRef name, size_t imageSize,
                               ArrayRef<TargetSymbols> targets) {
  SmallVector<Constant *> records;
  for (const TargetSymbols &symbols : targets)
    records.push_back(defineTarget(symbols));
  llvm::GlobalVariable *model = define(llvm::ConstantStruct::getAnon(
      {getInteger(32, DISC_LINKED_VERSION),
       getInteger(32, sizeof(disc_linked_model)),
       define(llvm::ConstantDataArray::getString(context, name)), defineImage(),
       getInteger(64, imageSize), getInteger(64, records.size()),
       defineRecord(records)}));
  model->setName(name + DISC_LINKED_SYMBOL_SUFFIX);
  model->setLinkage(llvm::GlobalValue::ExternalLinkage);
}

Constant *TableBuilder::defineTarget(const TargetSymbols &symbols) {
  SmallVector<Constant *> kernels;
  for (const std::string &kernel : symbols.kernels)
    kernels.push_back(getFunction(kernel));
  return defineRecord(
      {getInteger(64, sizeof(disc_linked_target)), getFunction(symbols.entry),
       symbols.initializer ? getFunction(*symbols.initializer) : getNull(),
       defineRecord(kernels)});
}

Constant *TableBuilder::defineImage() {
  llvm::GlobalVariable *image = define(getInteger(8, 0));
  image->setSection(kImageSection);
  image->setAlignment(llvm::Align(DISC_ARTIFACT_ALIGNMENT));
  return image;
}

Constant *TableBuilder::defineRecord(ArrayRef<Constant *> fields) {
  return fields.empty() ? getNull()
                        : define(llvm::ConstantStruct::getAnon(fields));
}

llvm::GlobalVariable *TableBuilder::define(Constant *value) {
  return new llvm::GlobalVariable(module, value->getType(), /*isConstant=*/true,
                                  llvm::GlobalValue::PrivateLinkage, value);
}

/// Only its address is taken, so its type does not matter.
Constant *TableBuilder::getFunction(StringRef name) {
  return cast<Constant>(
      module.getOrInsertFunction(name, llvm::Type::getVoidTy(context))
          .getCallee());
}

llvm::Expected<std::string> compileTable(StringRef model, size_t imageSize,
                                         ArrayRef<TargetSymbols> targets,
                                         const Machine &machine) {
  llvm::LLVMContext context;
  llvm::Module module(model, context);
  TableBuilder(module).defineModel(model, imageSize, targets);
  return compileData(module, machine);
}

} // namespace mlir::disc_ral
