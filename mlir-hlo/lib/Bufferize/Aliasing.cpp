#include "Aliasing.h"

#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "llvm/ADT/SetOperations.h"

namespace mlir::hlo {

static bool isBuffer(Value value) {
  return isa<BaseMemRefType>(value.getType());
}

static bool keepsAddress(OpOperand &use) {
  if (auto store = dyn_cast<memref::StoreOp>(use.getOwner()))
    return use == store.getValueMutable() && isBuffer(use.get());
  if (auto store = dyn_cast<affine::AffineStoreOp>(use.getOwner()))
    return use.get() == store.getValueToStore() && isBuffer(use.get());
  return isBuffer(use.get()) && isa<memref::ExtractAlignedPointerAsIndexOp,
                                    UnrealizedConversionCastOp>(use.getOwner());
}

Aliasing::Aliasing(Operation *root) {
  root->walk([&](Operation *op) {
    keepsAddresses |= llvm::any_of(op->getOpOperands(), keepsAddress);
    auto tensor = dyn_cast<bufferization::ToTensorOp>(op);
    hasWritableTensors |= tensor && tensor.getWritable();
  });
  if (auto function = dyn_cast<FunctionOpInterface>(root)) {
    sharedArguments.insert_range(function.getArguments());
    keepsAddresses = true;
    return;
  }
  SymbolTableCollection symbols;
  SmallVector<std::pair<ValueRange, ValueRange>> calls;
  auto getArguments = [&](Operation *user, SymbolRefAttr name) -> ValueRange {
    return symbols.lookupNearestSymbolFrom<func::FuncOp>(user, name)
        .getArguments();
  };
  root->walk([&](Operation *op) {
    if (auto call = dyn_cast<func::CallOp>(op))
      calls.emplace_back(op->getOperands(),
                         getArguments(op, call.getCalleeAttr()));
    if (auto address = dyn_cast<func::ConstantOp>(op))
      sharedArguments.insert_range(getArguments(op, address.getValueAttr()));
  });
  while (llvm::any_of(calls, [&](auto call) {
    return markSharedArguments(call.first, call.second);
  }))
    ;
}

/// Gives whether there is a new one.
bool Aliasing::markSharedArguments(ValueRange operands, ValueRange arguments) {
  size_t count = sharedArguments.size();
  for (auto [position, argument] : llvm::enumerate(arguments)) {
    if (!isBuffer(argument))
      continue;
    Roots roots = getRoots(operands[position]);
    bool isShared = roots.contains(nullptr);
    for (auto [other, operand] : llvm::enumerate(operands))
      isShared |= other != position && overlaps(operand, roots);
    if (isShared)
      sharedArguments.insert(argument);
  }
  return sharedArguments.size() > count;
}

static bool isConstant(memref::GetGlobalOp op) {
  return SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
             op, op.getNameAttr())
      .getConstant();
}

/// Adds the values that a result of `op`, or an argument in it, may come from.
static void addSources(Operation *op, SetVector<Value> &sources) {
  auto add = [&](ValueRange values) {
    sources.insert_range(llvm::make_filter_range(
        values, [](Value value) { return isa<ShapedType>(value.getType()); }));
  };
  add(op->getOperands());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (block.mightHaveTerminator())
        add(block.back().getOperands());
}

static bool mayEscape(Value buffer) {
  FailureOr<SetVector<Operation *>> users = getAllUsers(buffer);
  return failed(users) || llvm::any_of(*users, llvm::IsaPred<func::CallOp>);
}

Aliasing::Roots Aliasing::getRoots(Value buffer) const {
  Roots roots;
  auto addRoot = [&](Value root) {
    bool isShared = sharedArguments.contains(root) ||
                    (keepsAddresses && isBuffer(root) && mayEscape(root));
    roots.insert(isShared ? nullptr : root);
  };
  SetVector<Value> sources;
  sources.insert(buffer);
  for (size_t next = 0; next < sources.size(); ++next) {
    Value value = sources[next];
    Operation *op = value.getDefiningOp();
    Block *block = value.getParentBlock();
    if (!op && block->isEntryBlock() &&
        isa<FunctionOpInterface>(block->getParentOp())) {
      addRoot(value);
    } else if (!op) {
      addSources(block->getParentOp(), sources);
    } else if (auto global = dyn_cast<memref::GetGlobalOp>(op)) {
      roots.insert(isConstant(global) ? value : nullptr);
    } else if (isa<memref::AllocOp, memref::AllocaOp>(op)) {
      addRoot(value);
    } else {
      // A call, say, may give a global or a new buffer as well.
      if (op->getNumRegions() == 0 && isBuffer(value) &&
          (!isMemoryEffectFree(op) ||
           llvm::none_of(op->getOperands(), isBuffer)))
        roots.insert(nullptr);
      addSources(op, sources);
    }
  }
  return roots;
}

bool Aliasing::overlaps(Value buffer, const Roots &roots) const {
  return isBuffer(buffer) && llvm::set_intersects(getRoots(buffer), roots);
}

/// Bufferization reads a tensor from the buffer that it was made of, and may
/// put a new tensor there if that is `writable`.
bool Aliasing::mayAccessAsTensor(Operation *op, const Roots &roots,
                                 Access access) const {
  bool mayWrite =
      hasWritableTensors &&
      (isa<func::CallOp>(op) ||
       llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>));
  return (access == Access::Any || mayWrite) && !isa<shape::ShapeOfOp>(op) &&
         llvm::any_of(op->getOperands(), [&](Value operand) {
           return isa<TensorType>(operand.getType()) &&
                  llvm::set_intersects(getRoots(operand), roots);
         });
}

bool Aliasing::mayAccess(Operation *op, const Roots &roots,
                         Access access) const {
  auto isAccess = [&](Operation *nested) {
    if (mayAccessAsTensor(nested, roots, access))
      return true;
    auto canReach = [&] {
      return roots.contains(nullptr) ||
             llvm::any_of(nested->getOperands(), [&](Value operand) {
               return overlaps(operand, roots);
             });
    };
    auto known = dyn_cast<MemoryEffectOpInterface>(nested);
    if (!known)
      return !nested->hasTrait<OpTrait::HasRecursiveMemoryEffects>() &&
             canReach();
    SmallVector<MemoryEffects::EffectInstance> effects;
    known.getEffects(effects);
    return llvm::any_of(effects, [&](MemoryEffects::EffectInstance &effect) {
      if (isa<MemoryEffects::Allocate>(effect.getEffect()) ||
          (isa<MemoryEffects::Read>(effect.getEffect()) &&
           access == Access::Write))
        return false;
      return effect.getValue() ? overlaps(effect.getValue(), roots)
                               : canReach();
    });
  };
  return op
      ->walk([&](Operation *nested) {
        return WalkResult(failure(isAccess(nested)));
      })
      .wasInterrupted();
}

bool Aliasing::mayAccess(Operation *op, Value buffer, Access access) const {
  return mayAccess(op, getRoots(buffer), access);
}

Operation *Aliasing::findAccess(Operation *first, Operation *last, Value buffer,
                                Access access) const {
  Roots roots = getRoots(buffer);
  for (Operation &op : llvm::make_range(std::next(first->getIterator()),
                                        std::next(last->getIterator())))
    if (mayAccess(&op, roots, access))
      return &op;
  return nullptr;
}

static bool mayPassOn(OpOperand &use) {
  Operation *op = use.getOwner();
  if (isa_and_present<lmhlo::LmhloDialect>(op->getDialect()))
    return false;
  if (isa<func::CallOp>(op))
    return llvm::any_of(op->getResultTypes(), llvm::IsaPred<ShapedType>);
  return keepsAddress(use) || op->hasTrait<OpTrait::IsTerminator>() ||
         op->getNumRegions() > 0 || !isa<MemoryEffectOpInterface>(op) ||
         isa<memref::ReallocOp, UnrealizedConversionCastOp>(op);
}

FailureOr<SetVector<Operation *>> getAllUsers(Value buffer) {
  SetVector<Operation *> users;
  SmallVector<Value> pending = {buffer};
  while (!pending.empty())
    for (OpOperand &use : pending.pop_back_val().getUses()) {
      if (mayPassOn(use))
        return failure();
      Operation *op = use.getOwner();
      if (users.insert(op) && !isa<shape::ShapeOfOp>(op))
        for (Value result : op->getResults())
          if (isa<BaseMemRefType, TensorType>(result.getType()))
            pending.push_back(result);
    }
  return users;
}

} // namespace mlir::hlo
