#include "Copies.h"

#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"
#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Shape/IR/Shape.h"

namespace mlir::hlo {

constexpr StringLiteral kCopyName = "lmhlo.copy";

Operation *emitCopy(OpBuilder &builder, Location loc, Value source,
                    Value target) {
  if (!isa<MemRefType>(source.getType()) ||
      !isa<MemRefType>(target.getType()) ||
      !mhlo::isSupportedTensor(lmhlo::getPlainTensorType(source.getType())))
    return memref::CopyOp::create(builder, loc, source, target);
  return builder.create(loc, builder.getStringAttr(kCopyName),
                        {source, target});
}

bool isCopy(Operation *op) {
  if (op->getName().getStringRef() != kCopyName)
    return isa<memref::CopyOp>(op);
  FunctionType type = lmhlo::getTensorTypes(cast<lmhlo::TwinOpInterface>(op));
  return getLayout(type.getInput(0)) == getLayout(type.getResult(0));
}

namespace {
/// A buffer that is allocated in the block of a copy, and does not leave it.
struct Temporary {
  static std::optional<Temporary> find(Value buffer, Operation *copy);

  bool canBecome(Value buffer, bool hasOwnViews = false) const;
  /// Whether neither it nor `other` changes while it is in use after the copy.
  bool staysEqualTo(Value other, const Aliasing &aliasing) const;
  void become(Value buffer) const;

  Value value;
  Operation *copy;
  /// The ops of the block that use it or hold a use, in order, but for frees.
  SmallVector<Operation *> users;
  SmallVector<Operation *> frees;
};
} // namespace

std::optional<Temporary> Temporary::find(Value buffer, Operation *copy) {
  Block *block = copy->getBlock();
  if (!isa_and_present<memref::AllocOp, memref::AllocaOp>(
          buffer.getDefiningOp()) ||
      buffer.getParentBlock() != block)
    return std::nullopt;
  FailureOr<SetVector<Operation *>> all = getAllUsers(buffer);
  if (failed(all))
    return std::nullopt;
  Temporary temporary{buffer, copy, {}, {}};
  for (Operation *op : *all) {
    Operation *user = block->findAncestorOpInBlock(*op);
    if (!user)
      return std::nullopt;
    if (!hasEffect<MemoryEffects::Free>(op))
      temporary.users.push_back(user);
    else if (isa<memref::DeallocOp>(op) && op->getOperand(0) == buffer)
      temporary.frees.push_back(op);
    else
      return std::nullopt;
  }
  llvm::sort(temporary.users, [](Operation *lhs, Operation *rhs) {
    return lhs->isBeforeInBlock(rhs);
  });
  return temporary;
}

static bool takesAnyStrides(Operation *op) {
  return isa<lmhlo::TwinOpInterface, bufferization::ToTensorOp, memref::CopyOp,
             memref::DeallocOp, memref::DimOp, memref::LoadOp, memref::RankOp,
             memref::StoreOp, shape::ShapeOfOp>(op);
}

bool Temporary::canBecome(Value buffer, bool hasOwnViews) const {
  auto adapts = [&](Operation *user) {
    return takesAnyStrides(user) ||
           (hasOwnViews && isa<memref::ExtractStridedMetadataOp>(user));
  };
  auto from = cast<MemRefType>(value.getType());
  auto to = dyn_cast<MemRefType>(buffer.getType());
  // Equal types say nothing about strides that they leave open.
  bool fits =
      (from == to && from.getLayout().getAffineMap().getNumSymbols() == 0) ||
      (to && to.getShape() == from.getShape() &&
       to.getMemorySpace() == from.getMemorySpace() && to.isStrided() &&
       llvm::all_of(value.getUsers(), adapts));
  // It is defined ahead of the copy, in this block or in one that dominates it.
  Operation *definition = buffer.getDefiningOp();
  return fits && (!definition || definition->getBlock() != copy->getBlock() ||
                  definition->isBeforeInBlock(users.front()));
}

bool Temporary::staysEqualTo(Value other, const Aliasing &aliasing) const {
  return !aliasing.findAccess(copy, users.back(), other, Access::Write) &&
         llvm::none_of(users, [&](Operation *user) {
           return copy->isBeforeInBlock(user) &&
                  aliasing.mayAccess(user, value, Access::Write);
         });
}

void Temporary::become(Value buffer) const {
  IRRewriter rewriter(copy);
  rewriter.eraseOp(copy);
  for (Operation *free : frees)
    rewriter.eraseOp(free);
  rewriter.replaceOp(value.getDefiningOp(), buffer);
}

bool readFromSource(Operation *copy, const Aliasing &aliasing,
                    bool hasOwnViews) {
  Value source = copy->getOperand(0);
  auto target = Temporary::find(copy->getOperand(1), copy);
  if (!target || source == target->value ||
      !target->canBecome(source, hasOwnViews) ||
      !target->staysEqualTo(source, aliasing))
    return false;
  for (Operation *user : target->users)
    if (user->isBeforeInBlock(copy) &&
        aliasing.mayAccess(user, target->value, Access::Any))
      return false;
  if (aliasing.mayAccess(copy, source, Access::Write))
    return false;
  target->become(source);
  return true;
}

bool writeToTarget(Operation *copy, const Aliasing &aliasing) {
  Value target = copy->getOperand(1);
  auto source = Temporary::find(copy->getOperand(0), copy);
  if (!source || !source->canBecome(target) ||
      !source->staysEqualTo(target, aliasing))
    return false;
  // The allocation comes before the first user.
  Operation *start = source->users.front()->getPrevNode();
  if (aliasing.findAccess(start, copy, target, Access::Any) != copy ||
      aliasing.mayAccess(copy, source->value, Access::Write))
    return false;
  source->become(target);
  return true;
}

bool keepSourceAsTarget(Operation *copy) {
  auto source = Temporary::find(copy->getOperand(0), copy);
  auto target = copy->getOperand(1).getDefiningOp<memref::AllocOp>();
  auto isNoEarlier = [&](Operation *op) {
    Operation *user = copy->getBlock()->findAncestorOpInBlock(*op);
    return !user || !user->isBeforeInBlock(copy);
  };
  if (!source || source->users.back() != copy ||
      !source->value.getDefiningOp<memref::AllocOp>() || !target ||
      target.getResult() == source->value ||
      target->getBlock() != copy->getBlock() ||
      target.getType() != source->value.getType() ||
      !llvm::all_of(target->getUsers(), isNoEarlier))
    return false;
  // The target's own frees, if it has any, take the place of the source's.
  Temporary{target, copy, {}, source->frees}.become(source->value);
  return true;
}

} // namespace mlir::hlo
