// Finds the ops on tensors behind an offset, sizes and strides. A gather can
// express any, but only slices, transposes and broadcasts fuse for free.

#include "Views.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::hlo {

using Kind = View::Kind;

namespace {
/// A dimension of extent `from` that is seen with an extent `to` above 1. Where
/// it `expands`, `from` is 1, and elsewhere the two are equal.
struct Hypothesis {
  std::optional<bool> decide(arith::CmpIOp test) const;
  /// What `stride` then is, if it is a choice such as `from == 1 ? 0 : step`.
  Expr resolve(const Expr &stride) const;

  Indices &indices;
  Expr from;
  Expr to;
  bool expands;
};
} // namespace

std::optional<bool> Hypothesis::decide(arith::CmpIOp test) const {

  // Any extent above 1 compares like 2, with 1 and with itself.
  auto sample = [&](Value operand) -> std::optional<APInt> {
    Expr value = indices.get(operand);
    if (value == 1 || (value == from && expands))
      return APInt(64, 1);
    if (value == from || value == to)
      return APInt(64, 2);
    return std::nullopt;
  };
  std::optional<APInt> lhs = sample(test.getLhs());
  std::optional<APInt> rhs = sample(test.getRhs());
  if (!lhs || !rhs)
    return std::nullopt;
  return arith::applyCmpPredicate(test.getPredicate(), *lhs, *rhs);
}

static std::pair<arith::SelectOp, arith::CmpIOp> matchChoice(const Expr &stride,
                                                             Indices &indices) {
  auto choice =
      dyn_cast_or_null<arith::SelectOp>(indices.getDefiningOp(stride));
  auto test =
      choice ? choice.getCondition().getDefiningOp<arith::CmpIOp>() : nullptr;
  return {choice, test && test.getLhs().getType().isIndex() ? test : nullptr};
}

Expr Hypothesis::resolve(const Expr &stride) const {
  auto [choice, test] = matchChoice(stride, indices);

  std::optional<bool> holds = test ? decide(test) : std::nullopt;
  if (!holds)
    return stride;
  return indices.get(*holds ? choice.getTrueValue() : choice.getFalseValue());
}

/// Whether `stride` is `step` if the extent `from` stays, and 0 if it expands.
static bool isBroadcast(const Expr &from, const Expr &step, const Expr &to,
                        const Expr &stride, Indices &indices) {
  bool mayExpand = !from.getConstant() && from != to;
  return (stride != step || from == to) &&
         Hypothesis{indices, from, to, false}.resolve(stride) == step &&
         (!mayExpand ||
          Hypothesis{indices, from, to, true}.resolve(stride) == 0);
}

/// The same for a broadcast of broadcasts, whose views between are gone. It
/// adds the extents that those had, which must be `from` unless that is 1.
static bool isBroadcastChain(const Expr &from, const Expr &step, const Expr &to,
                             const Expr &stride, Indices &indices,
                             SmallVectorImpl<View::Expansion> &between) {
  if (isBroadcast(from, step, to, stride, indices))
    return true;
  arith::CmpIOp test = matchChoice(stride, indices).second;
  if (!test)
    return false;
  Expr middle = indices.get(test.getLhs());
  Expr inner = Hypothesis{indices, middle, to, false}.resolve(stride);
  bool keepsStep = inner == step && from.getConstant();
  if (inner == stride || !isBroadcast(middle, inner, to, stride, indices) ||
      !(keepsStep ||
        isBroadcastChain(from, step, middle, inner, indices, between)))
    return false;
  between.push_back({from, middle});
  return true;
}

/// Gives the view in which each dimension walks along one of `source`, or along
/// none, if these strides are of that kind.
const View *Views::matchDimensions(const View *source, const Shape &sizes,
                                   const Strides &strides) {
  Shape taken = source->sizes, kept;
  SmallVector<int64_t> dims;
  SmallVector<View::Expansion, 0> between;
  bool repeats = false;
  for (auto [from, step] : llvm::zip_equal(taken, source->strides.steps)) {
    if (from == 1)
      continue;
    auto find = [&](auto matches) {
      int64_t dim = 0;
      while (dim < std::ssize(sizes) &&
             (llvm::is_contained(dims, dim) ||
              !matches(sizes[dim], strides.steps[dim])))
        ++dim;
      return dim;
    };
    int64_t dim = find([&](const Expr &to, const Expr &stride) {
      return stride == step && step != 0 &&
             (to - from).getConstant().value_or(0) <= 0;
    });
    if (dim < std::ssize(sizes)) {
      from = sizes[dim];
    } else {
      dim = find([&](const Expr &to, const Expr &stride) {
        return isBroadcastChain(from, step, to, stride, indices, between);
      });
      repeats = true;
    }
    if (dim == std::ssize(sizes))
      return nullptr;
    dims.push_back(dim);
    kept.push_back(from);
  }
  for (auto [dim, size, stride] : llvm::enumerate(sizes, strides.steps)) {
    if (size == 1 || llvm::is_contained(dims, dim))
      continue;
    if (Hypothesis{indices, 1, size, true}.resolve(stride) != 0)
      return nullptr;
    repeats = true;
  }

  const View *part = reshape(
      slice(source, Shape(taken.size(), 0), taken, Shape(taken.size(), 1)),
      kept);
  if (repeats)
    return add({Kind::Broadcast,
                source->storage,
                part,
                sizes,
                strides,
                {},
                {},
                dims,
                between});
  auto order = llvm::to_vector(llvm::seq(std::ssize(dims)));
  llvm::sort(order, [&](int64_t a, int64_t b) { return dims[a] < dims[b]; });
  return reshape(transpose(part, order), sizes);
}

const View *Views::reinterpret(const View *origin, const Shape &sizes,
                               const Strides &strides) {
  const View *found = nullptr;
  const View *root = nullptr;
  for (const View *candidate = origin; candidate && !found;
       candidate = candidate->origin ? candidate->origin : candidate->source) {
    root = candidate;
    if (!candidate->isBase() && candidate->strides.offset == strides.offset)
      found = matchDimensions(candidate, sizes, strides);
  }
  if (!found) {
    if (root->strides.offset != 0 || !root->strides.isContiguous(root->sizes))
      return nullptr;
    const View *vector = reshape(root, {product(root->sizes)});
    found =
        strides.isContiguous(sizes)
            ? reshape(slice(vector, {strides.offset}, {product(sizes)}, {1}),
                      sizes)
            : add({Kind::Gather, root->storage, vector, sizes, strides});
  }
  View *view = add(*found);
  view->strides = strides;
  view->origin = origin;
  return view;
}

const View *Views::base(const View *origin) {
  const View *root = origin;
  while (root->source)
    root = root->source;
  View *view = add({Kind::Gather,
                    root->storage,
                    reshape(root, {product(root->sizes)}),
                    {},
                    {}});
  view->origin = origin;
  return view;
}

} // namespace mlir::hlo
