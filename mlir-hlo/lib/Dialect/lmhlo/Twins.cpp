// The two mappings between an mhlo op and its twin. They go by name.

#include "Twins.h"

#include "Overlap.h"
#include "Syntax.h"
#include "mlir-hlo/Dialect/lmhlo/BufferBodies.h"
#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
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

/// Leaves out those that only describe the buffers.
static void copyAttributes(Operation *from, OperationState &to) {
  for (NamedAttribute attribute : from->getAttrDictionary())
    if (attribute.getName() != kTensorTypesAttrName &&
        attribute.getName() != FusionOp::getOperandSegmentSizeAttr())
      to.attributes.push_back(attribute);
}

static FunctionType getPlainType(MLIRContext *context, ValueRange inputs,
                                 ValueRange outputs) {
  auto getTypes = [](ValueRange buffers) {
    return llvm::to_vector_of<Type>(
        llvm::map_range(buffers.getTypes(), getPlainTensorType));
  };
  return FunctionType::get(context, getTypes(inputs), getTypes(outputs));
}

FunctionType getTensorTypes(TwinOpInterface twin) {
  if (auto given = twin->getAttrOfType<TypeAttr>(kTensorTypesAttrName))
    return cast<FunctionType>(given.getValue());
  return getPlainType(twin.getContext(), twin.getInputs(), twin.getOutputs());
}

bool hasTwin(Operation *op) {
  if (!isa_and_present<mhlo::MhloDialect>(op->getDialect()))
    return false;
  return getNamesake<LmhloDialect>(op).hasInterface<TwinOpInterface>();
}

Operation *createTwin(RewriterBase &rewriter, Operation *op, ValueRange inputs,
                      ValueRange outputs) {
  OperationState state(op->getLoc(), getNamesake<LmhloDialect>(op));
  state.addOperands(inputs);
  state.addOperands(outputs);
  copyAttributes(op, state);
  if (state.name.hasTrait<OpTrait::AttrSizedOperandSegments>())
    state.addAttribute(
        FusionOp::getOperandSegmentSizeAttr(),
        rewriter.getDenseI32ArrayAttr({static_cast<int32_t>(inputs.size()),
                                       static_cast<int32_t>(outputs.size())}));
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

Operation *createTensorOp(OpBuilder &builder, TwinOpInterface twin,
                          ValueRange operands) {
  OperationState state(twin.getLoc(), getNamesake<mhlo::MhloDialect>(twin));
  state.addOperands(operands);
  state.addTypes(getTensorTypes(twin).getResults());
  copyAttributes(twin, state);
  IRMapping mapping;
  for (Region &region : twin->getRegions())
    region.cloneInto(state.addRegion(), mapping);
  return builder.create(state);
}

/// An op that takes its shape from its type has it from its buffer here. Each
/// extent of that stands for itself, as a symbol that the program does not
/// have.
static void declareResultShape(Operation *source) {
  if (!isa<mhlo::BroadcastInDimOp, mhlo::DynamicSliceOp, mhlo::GatherOp,
           mhlo::IotaOp, mhlo::ReshapeOp>(source) ||
      source->getNumResults() != 1 ||
      hlo::hasShape(source->getResult(0).getType()))
    return;
  auto type = cast<ShapedType>(source->getResult(0).getType());
  hlo::Shape shape(type.getShape());
  unsigned symbol = std::numeric_limits<int>::max();
  for (hlo::Expr &extent : shape)
    if (extent == ShapedType::kDynamic)
      extent = hlo::Expr::symbol(symbol--);
  source->getResult(0).setType(
      hlo::getTensorType(shape, type.getElementType()));
}

/// `mhlo.copy` takes no `index`, but a buffer that holds a shape may be copied.
static bool copiesIndices(Operation *source) {
  return isa<mhlo::CopyOp>(source) && source->getNumOperands() == 1 &&
         getElementTypeOrSelf(source->getOperand(0)).isIndex() &&
         getElementTypeOrSelf(source->getResult(0)).isIndex();
}

LogicalResult verifyTwin(Operation *op) {
  auto twin = cast<TwinOpInterface>(op);
  FunctionType type = getTensorTypes(twin);
  if (!canHold(twin.getInputs().getTypes(), type.getInputs()) ||
      !canHold(twin.getOutputs().getTypes(), type.getResults()))
    return twin.emitOpError()
           << "has buffers that cannot hold the tensors of " << type;

  Block block;
  for (Type input : type.getInputs())
    block.addArgument(input, twin.getLoc());
  OpBuilder builder(twin.getContext());
  Operation *source = createTensorOp(builder, twin, block.getArguments());
  block.push_back(source);
  declareResultShape(source);
  if (copiesIndices(source))
    return OpTrait::impl::verifySameOperandsShape(op);
  if (failed(moveBodiesToTensors(source)) ||
      failed(source->getName().verifyInvariants(source)) ||
      failed(source->getName().verifyRegionInvariants(source)))
    return failure();
  bool worksInPlace =
      mhlo::isElementwise(source) || isa<mhlo::CopyOp, mhlo::MapOp>(source);
  return verifyNoOverlap(
      op, worksInPlace ? ValueRange() : ValueRange(twin.getInputs()),
      twin.getOutputs());
}

void getTwinEffects(Operation *twin,
                    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  size_t inputs = cast<TwinOpInterface>(twin).getInputs().size();
  for (OpOperand &input : twin->getOpOperands().take_front(inputs))
    effects.emplace_back(MemoryEffects::Read::get(), &input);
  for (OpOperand &output : twin->getOpOperands().drop_front(inputs))
    effects.emplace_back(MemoryEffects::Write::get(), &output, /*stage=*/1,
                         /*effectOnFullRegion=*/true);
  // A custom call with no output would otherwise count as dead.
  if (inputs == twin->getNumOperands())
    effects.emplace_back(MemoryEffects::Write::get());
}

ParseResult
parseBuffers(OpAsmParser &parser,
             SmallVectorImpl<OpAsmParser::UnresolvedOperand> &buffers,
             SmallVectorImpl<Type> &types, int64_t (*countOutputs)(int64_t)) {
  if (parseBufferList(parser, "ins", buffers, types))
    return failure();
  int64_t inputs = std::ssize(buffers);
  if (parseBufferList(parser, "outs", buffers, types))
    return failure();
  int64_t outputs = std::ssize(buffers) - inputs;
  if (outputs != countOutputs(std::ssize(buffers)))
    return parser.emitError(parser.getNameLoc())
           << "cannot have " << inputs << " ins and " << outputs << " outs";
  return success();
}

void printBuffers(OpAsmPrinter &printer, Operation *, OperandRange buffers,
                  TypeRange, int64_t (*countOutputs)(int64_t)) {
  int64_t outputs = countOutputs(std::ssize(buffers));
  printInsAndOuts(printer, buffers.drop_back(outputs),
                  buffers.take_back(outputs));
}

} // namespace mlir::lmhlo
