// The ops that mirror mhlo's. Nothing names their classes: the two mappings
// between an op and its twin go by name.

#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"
#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::lmhlo {

constexpr StringLiteral kTensorTypesAttrName = "tensor_types";

/// The op that has the name of `op` in the dialect `Dialect`.
template <typename Dialect>
static OperationName getNamesake(Operation *op) {
  return {(Dialect::getDialectNamespace() + "." + op->getName().stripDialect())
              .str(),
          op->getContext()};
}

/// Gives `to` the attributes that both it and `from` declare.
static void copySharedAttributes(Operation *from, OperationState &to) {
  for (StringAttr name : to.name.getAttributeNames())
    if (Attribute value = from->getAttr(name))
      to.addAttribute(name, value);
}

static SmallVector<Type> getPlainTensorTypes(ValueRange buffers) {
  return llvm::map_to_vector(buffers.getTypes(), [](Type type) -> Type {
    auto buffer = cast<MemRefType>(type);
    return RankedTensorType::get(buffer.getShape(), buffer.getElementType());
  });
}

static FunctionType getPlainType(MLIRContext *context, ValueRange inputs,
                                 ValueRange outputs) {
  return FunctionType::get(context, getPlainTensorTypes(inputs),
                           getPlainTensorTypes(outputs));
}

/// Builds the mhlo op that `twin` stands for, and verifies that.
static LogicalResult verifyTwin(Operation *twin, ValueRange inputs,
                                ValueRange outputs,
                                std::optional<FunctionType> given) {
  FunctionType type =
      given.value_or(getPlainType(twin->getContext(), inputs, outputs));
  if (given && !(canHold(inputs.getTypes(), type.getInputs()) &&
                 canHold(outputs.getTypes(), type.getResults())))
    return twin->emitOpError()
           << "has buffers that cannot hold the tensors of " << type;

  Block block;
  OperationState state(twin->getLoc(), getNamesake<mhlo::MhloDialect>(twin));
  for (Type input : type.getInputs())
    state.addOperands(block.addArgument(input, twin->getLoc()));
  state.addTypes(type.getResults());
  copySharedAttributes(twin, state);
  IRMapping mapping;
  for (Region &region : twin->getRegions())
    region.cloneInto(state.addRegion(), mapping);
  Operation *op = OpBuilder(twin->getContext()).create(state);
  block.push_back(op);
  return success(succeeded(op->getName().verifyInvariants(op)) &&
                 succeeded(op->getName().verifyRegionInvariants(op)));
}

bool hasTwin(Operation *op) {
  return isa<mhlo::ShapeRuleOpInterface>(op) &&
         getNamesake<LmhloDialect>(op).isRegistered();
}

Operation *createTwin(RewriterBase &rewriter, Operation *op, ValueRange inputs,
                      ValueRange outputs) {
  OperationState state(op->getLoc(), getNamesake<LmhloDialect>(op));
  state.addOperands(inputs);
  state.addOperands(outputs);
  state.addAttribute(
      FusionOp::getOperandSegmentSizeAttr(),
      rewriter.getDenseI32ArrayAttr({static_cast<int32_t>(inputs.size()),
                                     static_cast<int32_t>(outputs.size())}));
  copySharedAttributes(op, state);
  FunctionType type =
      rewriter.getFunctionType(op->getOperandTypes(), op->getResultTypes());
  if (type != getPlainType(op->getContext(), inputs, outputs))
    state.addAttribute(kTensorTypesAttrName, TypeAttr::get(type));
  state.regions.resize(op->getNumRegions());

  Operation *twin = rewriter.create(state);
  for (auto [from, to] : llvm::zip_equal(op->getRegions(), twin->getRegions()))
    rewriter.inlineRegionBefore(from, to, to.end());
  return twin;
}

} // namespace mlir::lmhlo

#define GET_OP_CLASSES
#include "mlir-hlo/Dialect/lmhlo/TwinOps.h.inc"

#define GET_OP_CLASSES
#include "mlir-hlo/Dialect/lmhlo/TwinOps.cpp.inc"

void mlir::lmhlo::LmhloDialect::registerTwinOps() {
  addOperations<
#define GET_OP_LIST
#include "mlir-hlo/Dialect/lmhlo/TwinOps.cpp.inc"
      >();
}
