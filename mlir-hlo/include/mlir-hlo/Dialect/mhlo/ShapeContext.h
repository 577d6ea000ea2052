// What a shape rule is written against. The verifier and the shape analysis
// each implement it, so every rule exists once.

#ifndef MLIR_HLO_DIALECT_MHLO_SHAPECONTEXT_H
#define MLIR_HLO_DIALECT_MHLO_SHAPECONTEXT_H

#include "mlir-hlo/Dialect/mhlo/HloOps.h"

namespace mlir::mhlo {

/// A condition on an op.
struct Constraint {
  /// Its name in the StableHLO specification, such as "C2". It may be empty.
  StringRef label;
  /// The words that follow "the op needs".
  StringRef need;
};

/// A constraint that relates two extents, and so may be open until run time.
struct Requirement {
  enum class Kind : uint8_t { Equal, AtMost, OneOrEqual };

  /// What must be 0 or, for `AtMost`, must not be negative.
  hlo::Expr getCondition() const;
  bool isEquality() const { return kind != Kind::AtMost; }
  /// Whether it is false for all values of the symbols.
  bool isViolated() const;

  Kind kind;
  hlo::Expr lhs;
  hlo::Expr rhs;
  Constraint constraint;
};

class ShapeContext {
public:
  explicit ShapeContext(Operation *op) : op(op) {}
  virtual ~ShapeContext() = default;

  /// Applies the rule of the op. It reports the first broken constraint.
  LogicalResult apply();

  virtual hlo::Shape getShape(Value operand) = 0;
  /// The values in an operand that has one integer for each dimension.
  virtual hlo::Shape getElements(Value operand) = 0;

  /// Gives `holds` back, after reporting the constraint if that is false.
  bool check(bool holds, const Constraint &constraint);

  /// Checks that `dims` are dimensions of a tensor of this rank.
  bool checkInRange(ArrayRef<int64_t> dims, int64_t rank,
                    const Constraint &constraint);
  /// Checks that no dimension occurs twice in the two lists.
  bool checkDistinct(ArrayRef<int64_t> dims, ArrayRef<int64_t> moreDims,
                     const Constraint &constraint);

  /// Gives the simpler of the two.
  hlo::Expr requireEqual(const hlo::Expr &lhs, const hlo::Expr &rhs,
                         const Constraint &constraint);
  hlo::Shape requireSameShape(ValueRange operands,
                              const Constraint &constraint);
  void requireAtMost(const hlo::Expr &lhs, const hlo::Expr &rhs,
                     const Constraint &constraint);
  void requireOneOrEqual(const hlo::Expr &lhs, const hlo::Expr &rhs,
                         const Constraint &constraint);

  /// Says that every result has this shape, which their types must agree with.
  LogicalResult setResultShape(ArrayRef<hlo::Expr> shape, StringRef label);
  const hlo::Shape &getResultShape() const { return resultShape; }

protected:
  /// Takes a requirement that is not plainly violated. Gives false if it can
  /// tell that it is violated nonetheless.
  virtual bool assume(const Requirement &requirement) = 0;

  Operation *op;

private:
  void require(const Requirement &requirement);
  void report(const Constraint &constraint, const Twine &values = "");

  hlo::Shape resultShape;
  bool hasFailed = false;
};

/// Whether the lists name distinct dimensions of a tensor of this rank.
bool areDistinctDims(int64_t rank, ArrayRef<int64_t> dims,
                     ArrayRef<int64_t> moreDims = {});
/// The extents of the dimensions that neither list names.
hlo::Shape dropDims(ArrayRef<hlo::Expr> shape, ArrayRef<int64_t> dims,
                    ArrayRef<int64_t> moreDims = {});

/// The elements of `value`, if it is a constant of integers or booleans.
std::optional<hlo::Shape> getConstantElements(Value value);
/// The number that an integer of this type holds when it is set to `value`.
int64_t wrapToType(int64_t value, Type type);

/// Whether `init` is a scalar of the element type of `input`.
bool isInitFor(Value init, Value input);
/// Checks the body of an op that combines elements of `inputs`, and the element
/// types of the op's results.
bool checkCombiner(Region &body, ValueRange inputs, ShapeContext &context,
                   StringRef bodyLabel, StringRef resultLabel);

} // namespace mlir::mhlo

#endif // MLIR_HLO_DIALECT_MHLO_SHAPECONTEXT_H
