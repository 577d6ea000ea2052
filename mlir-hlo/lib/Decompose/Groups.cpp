#include "Groups.h"

#include "Shaping.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::hlo {

using namespace mhlo;

//===----------------------------------------------------------------------===//
// Ragged dot
//===----------------------------------------------------------------------===//

/// For each of `sizes`, the sum of those before it along the last dimension.
static Tensor getStarts(Tensor sizes) {
  ImplicitLocOpBuilder &builder = sizes.getBuilder();
  int64_t rank = sizes.getRank();
  Extents extents = sizes.getExtents();
  extents.push_back(extents.back());
  auto dims = llvm::to_vector(llvm::seq(rank));
  dims.back() = rank;
  Tensor other = iota(builder, extents, rank, builder.getI64Type());
  Tensor isBefore =
      other < iota(builder, extents, rank - 1, builder.getI64Type());
  return sum(select(isBefore, sizes.broadcast(extents, dims), 0), rank);
}

static SmallVector<int64_t> shiftUp(ArrayRef<int64_t> dims) {
  return llvm::map_to_vector(dims, [](int64_t dim) { return dim + 1; });
}

/// The left operand, with the groups as a new first dimension.
static Tensor separateGroups(ImplicitLocOpBuilder &builder,
                             chlo::RaggedDotOp op, int64_t ragged) {
  Tensor lhs(builder, op.getLhs());
  Tensor sizes =
      Tensor(builder, op.getGroupSizes()).convert(builder.getI64Type());
  Extents extents = lhs.getExtents();
  extents.insert(extents.begin(), sizes.getExtent(sizes.getRank() - 1));
  SmallVector<int64_t> dims;
  if (sizes.getRank() > 1)
    dims = shiftUp(op.getLeadingDimensions());
  dims.push_back(0);
  Tensor starts = getStarts(sizes), ends = starts + sizes;
  Tensor index = iota(builder, extents, ragged + 1, builder.getI64Type());
  Tensor hasStarted = ~(index < starts.broadcast(extents, dims));
  Tensor isInGroup = hasStarted & (index < ends.broadcast(extents, dims));
  Tensor copies = lhs.broadcast(
      extents, llvm::to_vector(llvm::seq<int64_t>(1, std::ssize(extents))));
  return select(isInGroup, copies,
                zeros(builder, extents, lhs.getElementType()));
}

void decomposeRaggedDot(chlo::RaggedDotOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  RaggedDotDimensionNumbersAttr numbers = op.getRaggedDotDimensionNumbers();
  DotDimensionNumbersAttr dims = numbers.getPairedDimensions();
  int64_t ragged = numbers.getLhsRaggedDimensions().front();
  ArrayRef<int64_t> batch = dims.getLhsBatchingDimensions();
  Tensor lhs(builder, op.getLhs());
  if (llvm::is_contained(batch, ragged))
    return replaceOp(
        op, lhs.create<DotGeneralOp>(op.getType(), lhs, op.getRhs(), dims));

  SmallVector<int64_t> lhsSummed = shiftUp(dims.getLhsContractingDimensions());
  SmallVector<int64_t> rhsSummed(dims.getRhsContractingDimensions());
  SmallVector<int64_t> sizes(op.getType().getShape());
  auto order = llvm::to_vector(llvm::seq(std::ssize(sizes)));
  if (ArrayRef<int64_t> group = numbers.getRhsGroupDimensions();
      !group.empty()) {
    lhsSummed.insert(lhsSummed.begin(), 0);
    rhsSummed.insert(rhsSummed.begin(), group.front());
  } else {
    // The contraction puts the groups after the batch.
    std::rotate(sizes.begin(), sizes.begin() + 1, &sizes[batch.size()] + 1);
    std::rotate(order.begin(), &order[batch.size()], &order[batch.size()] + 1);
  }
  dims = DotDimensionNumbersAttr::get(op.getContext(), shiftUp(batch),
                                      dims.getRhsBatchingDimensions(),
                                      lhsSummed, rhsSummed);
  lhs = separateGroups(builder, op, ragged);
  replaceOp(op, transpose(lhs.create<DotGeneralOp>(op.getType().clone(sizes),
                                                   lhs, op.getRhs(), dims),
                          order));
}

//===----------------------------------------------------------------------===//
// Scan
//===----------------------------------------------------------------------===//

namespace {
/// The loop's state is a counter, the outputs and the carries.
class ScanLoop {
public:
  explicit ScanLoop(chlo::ScanOp op)
      : builder(op.getLoc(), op), op(op),
        dim(static_cast<int64_t>(op.getDimension())), length(getLength()) {}

  void replace();

private:
  Extent getLength();
  Extents getSliceExtents(Value whole);
  SmallVector<Value> inlineBody(ValueRange arguments);
  SmallVector<Value> createOutputs();
  void createStep(ValueRange state);

  ImplicitLocOpBuilder builder;
  chlo::ScanOp op;
  int64_t dim;
  Extent length;
};
} // namespace

Extent ScanLoop::getLength() {
  SmallVector<Extent> lengths;
  if (IntegerAttr given = op.getScanDimSizeAttr())
    lengths.push_back(given.getInt());
  for (Value input : op.getInputs())
    lengths.push_back(Tensor(builder, input).getExtent(dim));
  for (const Extent &other : llvm::drop_begin(lengths)) {
    Tensor first(builder, lengths.front()), next(builder, other);
    assertShape(first == next,
                "scan needs inputs of one length, but got {0} and {1}",
                {Value(first), Value(next)});
  }
  return lengths.front();
}

Extents ScanLoop::getSliceExtents(Value whole) {
  Extents extents = Tensor(builder, whole).getExtents();
  extents.erase(extents.begin() + dim);
  return extents;
}

SmallVector<Value> ScanLoop::inlineBody(ValueRange arguments) {
  Block &body = op.getBody().front();
  IRMapping mapping;
  for (auto [inside, outside] : llvm::zip_equal(body.getArguments(), arguments))
    mapping.map(inside, Tensor(builder, outside).withType(inside.getType()));
  for (Operation &nested : body.without_terminator())
    builder.clone(nested, mapping);
  return llvm::map_to_vector(body.back().getOperands(), [&](Value result) {
    return mapping.lookupOrDefault(result);
  });
}

/// Only the body knows the extents of the outputs, so a copy of it runs ahead
/// of the loop. That copy is dead once shapes are inferred.
SmallVector<Value> ScanLoop::createOutputs() {
  SmallVector<Value> arguments, outputs;
  for (Value input : op.getInputs())
    arguments.push_back(
        zeros(builder, getSliceExtents(input), getElementTypeOrSelf(input)));
  llvm::append_range(arguments, op.getInits());
  for (auto [slice, output] :
       llvm::zip(inlineBody(arguments), op.getOutputs())) {
    Extents extents = Tensor(builder, slice).getExtents();
    extents.insert(extents.begin() + dim, length);
    outputs.push_back(zeros(builder, extents, getElementTypeOrSelf(output)));
  }
  return outputs;
}

void ScanLoop::createStep(ValueRange state) {
  Tensor counter(builder, state.front());
  Tensor position =
      op.getIsReverse() ? Tensor(builder, length) - 1 - counter : counter;
  ValueRange outputs = state.slice(1, op.getOutputs().size());
  SmallVector<Value> arguments;
  for (Value input : op.getInputs()) {
    Tensor one = slice({builder, input}, dim, Value(position), Extent(1));
    arguments.push_back(reshape(one, getSliceExtents(input)));
  }
  llvm::append_range(arguments, state.take_back(op.getInits().size()));
  SmallVector<Value> next = inlineBody(arguments);
  for (auto [result, output] : llvm::zip(next, outputs)) {
    Tensor update(builder, result);
    Extents extents = update.getExtents();
    extents.insert(extents.begin() + dim, Extent(1));
    SmallVector<Value> starts(extents.size(), counter.constant(0));
    starts[dim] = position;
    result = DynamicUpdateSliceOp::create(builder, output.getType(), output,
                                          reshape(update, extents), starts);
  }
  next.insert(next.begin(), counter + 1);
  ReturnOp::create(builder, next);
}

void ScanLoop::replace() {
  SmallVector<Value> state = createOutputs();
  llvm::append_range(state, op.getInits());
  // The body of the loop would be invalid, as there is no slice to take.
  if (length != Extent(0)) {
    state.insert(state.begin(), Tensor(builder, Extent(0)));
    SmallVector<Type> types(ValueRange(state).getTypes());
    SmallVector<Location> locs(types.size(), op.getLoc());
    auto loop = WhileOp::create(builder, types, state);
    OpBuilder::InsertionGuard guard(builder);
    Block *cond = builder.createBlock(&loop.getCond(), {}, types, locs);
    Tensor counter(builder, cond->getArgument(0));
    ReturnOp::create(builder, Value(counter < Tensor(builder, length)));
    createStep(
        builder.createBlock(&loop.getBody(), {}, types, locs)->getArguments());
    state = loop.getResults().drop_front();
  }
  replaceOp(op, llvm::map_to_vector(state, [&](Value value) {
              return Tensor(builder, value);
            }));
}

void decomposeScan(chlo::ScanOp op) { ScanLoop(op).replace(); }

} // namespace mlir::hlo
