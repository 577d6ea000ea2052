#include "Junction.h"

namespace mlir::hlo {

Junction::Junction(Memory &memory, Views &views, TypeRange types)
    : memory(memory), views(views), before(memory.state),
      viewsBefore(views.getCount()), types(types), slots(before.size()),
      buffers(types.size()) {}

void Junction::Slot::admit(const Contents &contents) {
  hasMask |= contents.mask || !contents.tensor;
  if (!lostAt)
    lostAt = contents.lostAt;
}

void Junction::admitBuffer(const Path &path, size_t position) {
  PassedBuffer &buffer = buffers[position];
  const View *view = path.passed[position].view;
  buffer.isPassed |=
      view->number >= viewsBefore || (buffer.same && buffer.same != view);
  buffer.same = buffer.isPassed ? nullptr : view;

  const Contents &contents = path.state.find(view->storage)->second;
  buffer.admit(contents);
  buffer.mayOverlap |= view->getOverlap() != View::Overlap::None;
  buffer.isGlobal |= view->storage->isGlobal;
  auto mayAlias = [&](Storage *other) {
    return other == view->storage || contents.aliases.contains(other);
  };
  for (Storage *old : llvm::make_first_range(before))
    if (mayAlias(old))
      buffer.aliases.insert(old);
  for (auto [other, raised] : llvm::enumerate(path.passed))
    if (other != position && raised.view && mayAlias(raised.view->storage))
      buffer.aliasedPositions.insert(other);
}

bool Junction::admit(const Path &path) {
  SmallVector<Slot> oldSlots = slots;
  SmallVector<PassedBuffer, 0> oldBuffers = buffers;
  for (auto [entry, slot] : llvm::zip_equal(before, slots)) {
    const Contents &now = path.state.find(entry.first)->second;
    slot.isPassed |=
        now.tensor != entry.second.tensor || now.mask != entry.second.mask;
    slot.admit(now);
  }
  for (auto [position, raised] : llvm::enumerate(path.passed))
    if (raised.view)
      admitBuffer(path, position);
  return slots != oldSlots || buffers != oldBuffers;
}

SmallVector<Type> Junction::getTypes() const {
  SmallVector<Type> all;
  auto add = [&](const Slot &slot, Type type) {
    if (slot.isPassed)
      all.push_back(type);
    if (slot.isPassed && slot.hasMask)
      all.push_back(
          cast<ShapedType>(type).clone(IntegerType::get(type.getContext(), 1)));
  };
  for (auto [type, buffer] : llvm::zip_equal(types, buffers)) {
    if (isa<MemRefType>(type))
      add(buffer, getRaisedType(type));
    else
      all.push_back(getRaisedType(type));
  }
  for (auto [entry, slot] : llvm::zip_equal(before, slots))
    add(slot, entry.first->type);
  return all;
}

SmallVector<Value> Junction::leave(const Path &path) {
  memory.state = path.state;
  SmallVector<Type> passedTypes = getTypes();
  SmallVector<Value> values;
  auto add = [&](const Slot &slot, const View &view) {
    auto show = [&](Tensor stored) {
      values.push_back(
          views.read(view, stored).withType(passedTypes[values.size()]));
    };
    if (slot.isPassed)
      show(memory.getTensor(view.storage));
    if (slot.isPassed && slot.hasMask)
      show(memory.getMask(view.storage));
  };
  for (auto [raised, buffer] : llvm::zip_equal(path.passed, buffers)) {
    if (raised.view)
      add(buffer, *raised.view);
    else
      values.push_back(raised.value);
  }
  for (auto [entry, slot] : llvm::zip_equal(before, slots))
    add(slot, *entry.first->whole);
  return values;
}

void Junction::linkAliases(ArrayRef<Raised> arrived) {
  for (auto [buffer, raised] : llvm::zip_equal(buffers, arrived)) {
    if (!buffer.isPassed)
      continue;
    llvm::SetVector<Storage *> aliases = buffer.aliases;
    for (size_t other : buffer.aliasedPositions)
      aliases.insert(arrived[other].view->storage);
    for (Storage *alias : aliases) {
      memory.state[alias].aliases.insert(raised.view->storage);
      memory.state[raised.view->storage].aliases.insert(alias);
    }
  }
}

SmallVector<Raised> Junction::arrive(ValueRange values) {
  memory.state = before;
  auto next = values.begin();
  auto receive = [&](const Slot &slot, Storage *storage) {
    Contents &contents = memory.state[storage];
    contents.lostAt = slot.lostAt;
    if (!slot.isPassed)
      return;
    contents.filled.clear();
    contents.tensor = *next++;
    contents.mask = slot.hasMask ? *next++ : nullptr;
  };
  SmallVector<Raised> arrived;
  for (auto [type, buffer] : llvm::zip_equal(types, buffers)) {
    if (!buffer.isPassed) {
      arrived.push_back({buffer.same ? nullptr : *next++, buffer.same});
      continue;
    }
    const View *view =
        memory.hold(cast<MemRefType>(type), *next, buffer.mayOverlap);
    view->storage->isGlobal = buffer.isGlobal;
    receive(buffer, view->storage);
    arrived.push_back({nullptr, view});
  }
  for (auto [entry, slot] : llvm::zip_equal(before, slots))
    receive(slot, entry.first);
  linkAliases(arrived);
  return arrived;
}

} // namespace mlir::hlo
