#include "Memory.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

namespace mlir::hlo {

using namespace mhlo;

// Few ops of `mhlo` take tensors of `index`, so those of a buffer are i64.
Type getRaisedType(Type type) {
  if (auto buffer = dyn_cast<MemRefType>(type)) {
    Type element = buffer.getElementType();
    return RankedTensorType::get(
        buffer.getShape(),
        element.isIndex() ? IntegerType::get(type.getContext(), 64) : element);
  }
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (tensor && isa_and_nonnull<ShapeAttr>(tensor.getEncoding()))
    return tensor.dropEncoding();
  return type;
}

//===----------------------------------------------------------------------===//
// Storages
//===----------------------------------------------------------------------===//

const View *Memory::allocate(MemRefType type, const Shape &sizes,
                             bool mayOverlap) {
  Strides strides = Strides::getRowMajor(sizes);
  if (!type.getLayout().isIdentity()) {
    SmallVector<int64_t> steps;
    int64_t offset = 0;
    bool isStrided = succeeded(type.getStridesAndOffset(steps, offset));
    auto get = [&](int64_t stated) {
      return isStrided && ShapedType::isStatic(stated) ? Expr(stated)
                                                       : indices.makeUnknown();
    };
    steps.resize(sizes.size());
    strides = {get(offset), llvm::map_to_vector<4>(steps, get)};
  }
  Storage *storage = &storages.emplace_back();
  storage->type = cast<RankedTensorType>(getRaisedType(type));
  state[storage] = {};
  return storage->whole = views.whole(storage, sizes, strides, mayOverlap);
}

const View *Memory::hold(MemRefType type, Value tensor, bool mayOverlap) {
  const View *view = allocate(type, indices.getShape(tensor), mayOverlap);
  state[view->storage].tensor = tensor;
  return view;
}

// The extents are read from the latest contents, so that they need the argument
// only before it is written.
const View *Memory::holdArgument(MemRefType type, Value argument) {
  size_t position = storages.size();
  const View *view = allocate(type, indices.getShape(type, [this, position] {
    return state[&storages[position]].tensor;
  }));
  state[view->storage].tensor = view->storage->argument = argument;
  return view;
}

Tensor Memory::fill(ArrayRef<Expr> sizes, bool value) {
  auto type = RankedTensorType::get({}, builder.getI1Type());
  return Tensor(builder, DenseElementsAttr::get(type, value))
      .broadcast(indices.emitExtents(sizes));
}

Tensor Memory::getTensor(Storage *storage) {
  if (Value tensor = state[storage].tensor)
    return {builder, tensor};
  return zeros(builder, indices.emitExtents(storage->whole->sizes),
               storage->type.getElementType())
      .withType(storage->type);
}

Tensor Memory::getMask(Storage *storage) {
  const Contents &contents = state[storage];
  if (contents.mask)
    return {builder, contents.mask};
  return fill(storage->whole->sizes, contents.tensor != nullptr);
}

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

LogicalResult Memory::checkKnown(Storage *storage, Operation *user) {
  const Contents &contents = state[storage];
  if (!contents.freedAt && !contents.lostAt)
    return success();
  InFlightDiagnostic error = user->emitOpError("uses a buffer that ");
  if (contents.freedAt)
    (error << "was freed").attachNote(contents.freedAt->getLoc()) << "here";
  else
    (error << "may have been written under another name, which depends on "
              "control flow; copy it first")
            .attachNote(contents.lostAt->getLoc())
        << "by this write";
  return error;
}

static Tensor areAllTrue(Tensor mask) {
  // The sum of booleans is their `or`.
  return ~sum(~mask, llvm::to_vector(llvm::seq(mask.getRank())));
}

LogicalResult Memory::checkReadable(const View &view, Operation *user) {
  Storage *storage = view.storage;
  if (failed(checkKnown(storage, user)))
    return failure();
  const Contents &contents = state[storage];
  if ((contents.tensor && !contents.mask) || product(view.sizes) == 0)
    return success();
  if (!contents.tensor && storage->whole->number >= viewsBeforeLoop)
    return user->emitOpError("reads a buffer that nothing has written");
  assertShape(areAllTrue(views.read(view, getMask(storage))),
              user->getName().getStringRef() +
                  " reads an element that nothing has written",
              {});
  return success();
}

FailureOr<Value> Memory::read(const View &view, Operation *user) {
  if (failed(checkReadable(view, user)))
    return failure();
  return Value(views.read(view, getTensor(view.storage)));
}

const View *Memory::getElement(const View &view, const Shape &index) {
  Shape ones(index.size(), 1);
  return views.slice(&view, index, ones, ones);
}

FailureOr<Value> Memory::load(const View &view, const Shape &index,
                              Operation *user) {
  const View *element = getElement(view, index);
  if (element != &view)
    views.requireInside(*element);
  if (failed(checkReadable(*element, user)))
    return failure();
  Value tensor = views.read(view, getTensor(view.storage));
  return builder.createOrFold<tensor::ExtractOp>(
      tensor, llvm::map_to_vector(
                  index, [&](const Expr &at) { return indices.emit(at); }));
}

//===----------------------------------------------------------------------===//
// Writing
//===----------------------------------------------------------------------===//

LogicalResult Memory::beginWrite(const View &view, Operation *user) {
  Storage *storage = view.storage;
  Contents &contents = state[storage];
  if (view.getOverlap() == View::Overlap::Possible)
    return user->emitOpError("writes to a view whose elements may overlap");
  if (storage->isGlobal)
    return user->emitOpError(
        "writes to a global, but a model keeps no state between calls");
  if (view.coversStorage())
    contents.lostAt = nullptr;
  if (failed(checkKnown(storage, user)))
    return failure();
  storage->isWritten = true;
  for (Storage *alias : contents.aliases)
    state[alias].lostAt = user;
  return success();
}

/// Notes a write to `view`, and says whether that completes a row of slices
/// that fill the storage along one dimension. Those need no mask.
static bool completes(const View *view, Contents &contents) {
  while (view->kind == View::Kind::Reshape ||
         view->kind == View::Kind::Transpose)
    view = view->source;
  if (view->kind != View::Kind::Slice || view->source->source)
    return !view->source;
  const Shape &extents = view->source->sizes;
  auto partial =
      llvm::filter_to_vector(llvm::seq(extents.size()), [&](size_t dim) {
        return view->sizes[dim] != extents[dim] || view->starts[dim] != 0 ||
               view->steps[dim] != 1;
      });
  size_t dim = partial.front();
  contents.filled.resize(extents.size());
  if (partial.size() != 1 || view->steps[dim] != 1 ||
      view->starts[dim] != contents.filled[dim])
    return false;
  contents.filled[dim] += view->sizes[dim];
  return contents.filled[dim] == extents[dim] && !contents.isFilledByInduction;
}

void Memory::assumeFilled(const Expr &iteration) {
  for (auto &[storage, contents] : state) {
    if (!contents.mask)
      continue;
    contents.filled.assign(storage->type.getRank(), iteration);
    contents.isFilledByInduction = true;
  }
}

void Memory::concludeFilled(const State &end, const Expr &iteration,
                            const Expr &count) {
  for (auto &[storage, contents] : state)
    if (const auto *found = end.find(storage); found != end.end())
      for (auto [filled, extent] :
           llvm::zip(found->second.filled, storage->whole->sizes))
        if (filled == iteration + 1 && extent == count)
          contents.mask = nullptr;
}

LogicalResult Memory::write(const View &view, Value value, const Shape &shape,
                            Operation *user) {
  if (failed(beginWrite(view, user)))
    return failure();
  Storage *storage = view.storage;
  Contents &contents = state[storage];
  auto argument = dyn_cast_or_null<BlockArgument>(contents.tensor);
  for (Operation *check : indices.requireEqual(
           shape, view.sizes,
           "what " + user->getName().getStringRef() + " writes", "its buffer"))
    if (argument && argument == storage->argument &&
        view.sizes == storage->whole->sizes)
      check->setAttr(kFitsArgumentAttrName,
                     builder.getIndexAttr(argument.getArgNumber()));

  Value mask;
  if ((contents.mask || !contents.tensor) && !completes(&view, contents))
    mask = views.write(view, fill(view.sizes, true),
                       [&] { return getMask(storage); });
  contents.tensor =
      views.write(view, {builder, value}, [&] { return getTensor(storage); })
          .withType(storage->type);
  contents.mask = mask;
  return success();
}

LogicalResult Memory::copy(const View &from, const View &to, Operation *user) {
  const Contents &source = state[from.storage];
  if (failed(checkKnown(from.storage, user)))
    return failure();
  // An argument has no mask, since all of it is an output.
  if ((source.tensor && !source.mask) || to.storage->argument) {
    FailureOr<Value> value = read(from, user);
    return failed(value) ? failure() : write(to, *value, from.sizes, user);
  }
  if (failed(beginWrite(to, user)))
    return failure();
  Tensor mask = views.write(to, views.read(from, getMask(from.storage)),
                            [&] { return getMask(to.storage); });
  if (failed(write(to, views.read(from, getTensor(from.storage)), from.sizes,
                   user)))
    return failure();
  state[to.storage].mask = mask;
  state[to.storage].filled.clear();
  return success();
}

/// Keeps a short vector that is filled by constant indices, such as a shape, as
/// a list of scalars. The shape analysis can see through that.
bool Memory::storeInList(const View &view, const Shape &index, Value element) {
  constexpr int64_t maxLength = 64;
  RankedTensorType type = view.storage->type;
  if (view.source || type.getRank() != 1 || !type.hasStaticShape() ||
      type.getNumElements() > maxLength)
    return false;
  int64_t position = index.front().getConstant().value_or(-1);
  if (position < 0 || position >= type.getNumElements())
    return false;

  Contents &contents = state[view.storage];
  SmallVector<Value> elements(type.getNumElements(), element);
  SmallVector<bool> isWritten(elements.size(), contents.tensor != nullptr);
  if (contents.tensor) {
    auto list = contents.tensor.getDefiningOp<tensor::FromElementsOp>();
    DenseElementsAttr mask;
    if (!list ||
        (contents.mask && !matchPattern(contents.mask, m_Constant(&mask))))
      return false;
    llvm::copy(list.getElements(), elements.begin());
    if (mask)
      llvm::copy(mask.getValues<bool>(), isWritten.begin());
  }
  elements[position] = element;
  isWritten[position] = true;
  contents.tensor = tensor::FromElementsOp::create(builder, type, elements);
  contents.mask = nullptr;
  if (llvm::is_contained(isWritten, false))
    contents.mask =
        Tensor(builder, DenseElementsAttr::get(type.clone(builder.getI1Type()),
                                               ArrayRef(isWritten)));
  return true;
}

LogicalResult Memory::store(const View &view, const Shape &index, Value element,
                            Operation *user) {
  const View *target = getElement(view, index);
  if (failed(beginWrite(*target, user)))
    return failure();
  if (storeInList(view, index, element))
    return success();
  auto type = RankedTensorType::get(SmallVector<int64_t>(index.size(), 1),
                                    element.getType());
  return write(*target, tensor::FromElementsOp::create(builder, type, element),
               target->sizes, user);
}

} // namespace mlir::hlo
