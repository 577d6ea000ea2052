#include "Leftovers.h"

#include "mlir-hlo/Emitter/ExtentLowering.h"
#include "mlir-hlo/Symbolic/ExprEmitter.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::hlo {

//===----------------------------------------------------------------------===//
// Extents
//===----------------------------------------------------------------------===//

namespace {
/// Computes on `index`, which upstream's folders and analyses see through.
class IndexExtents : public ExtentLowering, ExprEmitter {
public:
  explicit IndexExtents(Operation *function)
      : ExtentLowering(function),
        ExprEmitter(ExtentLowering::builder,
                    IndexType::get(function->getContext()),
                    ExtentLowering::facts) {}

private:
  Value emitSymbol(unsigned symbol) override { return symbols.at(symbol); }
  Value emitIndex(const Expr &expr) override { return emit(expr); }
  LogicalResult emitRequirement(mhlo::RequireOp op) override;
};
} // namespace

/// An assertion has a fixed message, so a value that is not known becomes `?`.
static std::string getMessage(mhlo::RequireOp op) {
  std::string message = op.getMessage().str();
  for (auto [number, value] : llvm::enumerate(op.getValues())) {
    std::string field = "{" + std::to_string(number) + "}";
    for (size_t at = 0; (at = message.find(field)) != std::string::npos;)
      message.replace(at, field.size(),
                      value.getConstant() ? value.str() : "?");
  }
  return message;
}

LogicalResult IndexExtents::emitRequirement(mhlo::RequireOp op) {
  cf::AssertOp::create(ExtentLowering::builder,
                       emitIsMet(op, emit(op.getCondition())), getMessage(op));
  return success();
}

//===----------------------------------------------------------------------===//
// Attributes and types
//===----------------------------------------------------------------------===//

static bool isOurName(StringRef name) {
  return llvm::is_contained({"chlo", "lmhlo", "mhlo", "stablehlo"},
                            name.split('.').first);
}

/// Whether a type or an attribute is ours, or holds one that is.
static bool holdsOurs(auto element) {
  auto check = [](auto part) {
    return isOurName(part.getDialect().getNamespace()) ? WalkResult::interrupt()
                                                       : WalkResult::advance();
  };
  return element
      .walk([&](Type type) { return check(type); },
            [&](Attribute attribute) { return check(attribute); })
      .wasInterrupted();
}

static DictionaryAttr dropOurs(DictionaryAttr attributes) {
  return DictionaryAttr::get(
      attributes.getContext(),
      llvm::filter_to_vector(attributes, [](NamedAttribute attribute) {
        return !isOurName(attribute.getName()) &&
               !holdsOurs(attribute.getValue());
      }));
}

static void dropOurAttributes(Operation *op) {
  op->setDiscardableAttrs(dropOurs(op->getDiscardableAttrDictionary()));
  auto function = dyn_cast<FunctionOpInterface>(op);
  if (!function)
    return;
  for (unsigned at : llvm::seq(function.getNumArguments()))
    if (DictionaryAttr attributes = function.getArgAttrDict(at))
      function.setArgAttrs(at, dropOurs(attributes));
  for (unsigned at : llvm::seq(function.getNumResults()))
    if (DictionaryAttr attributes = function.getResultAttrDict(at))
      function.setResultAttrs(at, dropOurs(attributes));
}

static WalkResult checkIsUpstream(Operation *op) {
  if (isOurName(op->getName().getStringRef())) {
    InFlightDiagnostic error = op->emitOpError("has no lowering to linalg");
    if (llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>))
      error << "; ops on tensors need --hlo-legalize-to-lhlo first";
    return error;
  }
  dropOurAttributes(op);
  SmallVector<Type> types(op->getResultTypes());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      llvm::append_range(types, block.getArgumentTypes());
  if (llvm::any_of(types, holdsOurs<Type>) ||
      holdsOurs(op->getAttrDictionary()))
    return op->emitOpError(
        "has a type or an attribute of HLO, which has no lowering to linalg");
  return WalkResult::advance();
}

LogicalResult removeLeftovers(ModuleOp module) {
  auto lowerExtents = [](FunctionOpInterface function) -> WalkResult {
    return IndexExtents(function).run();
  };
  return failure(
      module.walk(lowerExtents).wasInterrupted() ||
      module.walk<WalkOrder::PreOrder>(checkIsUpstream).wasInterrupted());
}

} // namespace mlir::hlo
