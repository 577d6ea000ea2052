// Finds where the extents of `?` types come from, before they have symbols.
//
// An extent that a broadcast chooses at run time is known by all the extents
// that it was first chosen among. Known by the choice before it, it would grow
// exponentially along a chain of ops, and equal extents would look unequal.

#ifndef MLIR_HLO_ANALYSIS_EXTENTSOURCES_H
#define MLIR_HLO_ANALYSIS_EXTENTSOURCES_H

#include "mlir-hlo/Symbolic/Expr.h"
#include "mlir/IR/Operation.h"

#include <map>
#include <set>

namespace mlir::hlo {

/// A dynamic extent that comes from no other.
struct Origin {
  /// `Symbolic` stands for all dimensions whose types have one expression.
  enum class Kind : uint8_t { Dimension, Element, Symbolic };

  Kind kind;
  /// A tensor and its dimension, or a shape or an integer and its element.
  Value value;
  int64_t position;
};

/// The broadcast of `origins`, or `size` if there are none.
struct Sources {
  /// Whether this is proven to be 1 or `result`.
  bool fits(const Sources &result) const;
  /// Makes this the broadcast of itself and `other`.
  void merge(const Sources &other);
  auto operator<=>(const Sources &) const = default;

  int64_t size = 1;
  std::set<unsigned> origins = {};
};

/// One for each dimension. Two lists that are equal are of equal shapes.
using SourceList = SmallVector<Sources, 4>;

/// Broadcasts `shape` into the dimensions `dims` of `result`.
void mergeSources(SourceList &result, const SourceList &shape,
                  ArrayRef<int64_t> dims);
/// The operand that holds the shape of the result, if `op` has one.
Value getResultShapeOperand(Operation *op);
/// The last `count` dimensions of a shape of this rank.
SmallVector<int64_t> getLastDims(size_t count, size_t rank);

/// It holds values by address, so ask nothing about one that was made after
/// another was erased.
class ExtentSources {
public:
  explicit ExtentSources(Operation *root);
  explicit ExtentSources(Block &block);

  /// The extents of a ranked tensor.
  SourceList getShape(Value tensor);
  /// What a shape, a vector or an integer holds, if its length is known.
  std::optional<SourceList> getElements(Value value);
  /// The broadcast of the ranked operands of a `chlo` op.
  SourceList mergeOperands(Operation *op);
  /// The broadcast of `shapes`, if their lengths are known.
  std::optional<SourceList> mergeShapes(ValueRange shapes);

  const Origin &getOrigin(unsigned id) const { return origins[id]; }

private:
  class Context;

  void visit(Operation *op);
  std::optional<SourceList> findShape(OpResult result);
  std::optional<SourceList> findElements(OpResult result);
  std::optional<SourceList> pick(std::optional<SourceList> list,
                                 Value position);
  std::optional<SourceList> join(ValueRange parts);
  SourceList refine(Value tensor, const std::optional<SourceList> &found);
  Sources addOrigin(Origin origin);

  SmallVector<Origin> origins;
  /// A symbol has its meaning within one isolated op.
  std::map<std::pair<Operation *, Expr>, Sources> symbolic;
  DenseMap<Value, SourceList> shapes, elements;
};

/// The broadcasts whose extents something checks, each time that a block runs.
class CheckedBroadcasts {
public:
  /// Notes that `op` checks each extent of `shape` to be 1 or that of `result`.
  void add(Operation *op, const SourceList &shape, const SourceList &result,
           ArrayRef<int64_t> dims);
  /// Notes what a `shape.cstr_broadcastable` checks.
  void addConstraint(Operation *op, ExtentSources &sources);
  /// Whether such a constraint is proven, or checked whenever it runs.
  bool coversConstraint(Operation *op, ExtentSources &sources) const;
  /// Whether a broadcast is proven valid, or is checked whenever `op` runs.
  bool covers(Operation *op, const SourceList &shape, const SourceList &result,
              ArrayRef<int64_t> dims) const;

private:
  std::set<std::tuple<Block *, Sources, Sources>> checks;
};

/// The block of `op`, or that around the `shape.assuming` regions that it is
/// in.
Block *getBlockAroundAssuming(Operation *op);

} // namespace mlir::hlo

#endif // MLIR_HLO_ANALYSIS_EXTENTSOURCES_H
