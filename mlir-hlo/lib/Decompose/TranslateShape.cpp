// The `shape` dialect. A constraint is asserted where it stands, so its witness
// is true from there on. No shape or size carries an error.

#include "Lists.h"
#include "Translator.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::hlo {

using namespace mhlo;

//===----------------------------------------------------------------------===//
// Conditions
//===----------------------------------------------------------------------===//

static Tensor makeBoolean(ImplicitLocOpBuilder &builder, bool value) {
  return {builder, DenseElementsAttr::get(
                       RankedTensorType::get({}, builder.getI1Type()), value)};
}

static Tensor conjoin(ImplicitLocOpBuilder &builder, ArrayRef<Tensor> parts) {
  Tensor all = parts.empty() ? makeBoolean(builder, true) : parts.front();
  for (Tensor part : parts.drop_front(parts.empty() ? 0 : 1))
    all = all & part;
  return all;
}

static SmallVector<Tensor> getEqualities(ImplicitLocOpBuilder &builder,
                                         ArrayRef<Extents> shapes) {
  SmallVector<Tensor> conditions;
  for (const Extents &shape : shapes) {
    if (shape.size() != shapes.front().size())
      return {makeBoolean(builder, false)};
    for (auto [extent, first] : llvm::zip_equal(shape, shapes.front())) {
      if (extent == first)
        continue;
      Tensor expected(builder, first);
      conditions.push_back(expected == Tensor(builder, extent));
    }
  }
  return conditions;
}

/// The message reads "the shapes [2, 3] and [4] `complaint`".
static void assertAll(ArrayRef<Tensor> conditions, ArrayRef<Extents> shapes,
                      const Twine &complaint) {
  if (conditions.empty())
    return;
  SmallVector<Value> shown;
  SmallVector<std::string> texts;
  for (const Extents &shape : shapes) {
    SmallVector<std::string> entries;
    for (const Extent &extent : shape) {
      const auto *number = std::get_if<int64_t>(&extent);
      entries.push_back(number ? std::to_string(*number)
                               : "{" + std::to_string(shown.size()) + "}");
      if (!number)
        shown.push_back(std::get<Value>(extent));
    }
    texts.push_back("[" + llvm::join(entries, ", ") + "]");
  }
  std::string listed = llvm::join(texts, " and ");
  for (Tensor condition : conditions)
    assertShape(condition, "the shapes " + listed + " " + complaint, shown);
}

static std::string explain(StringRef complaint, Operation *op) {
  auto error = op->getAttrOfType<StringAttr>("error");
  return error ? (complaint + ": " + error.getValue()).str() : complaint.str();
}

static void assertEqual(Translator &translator, ArrayRef<Extents> shapes,
                        Operation *op) {
  assertAll(getEqualities(translator.builder, shapes), shapes,
            explain("are not equal", op));
}

static void assertBroadcastable(Translator &translator,
                                ArrayRef<Extents> shapes, Operation *op) {
  assertAll(getBroadcastConditions(translator, shapes), shapes,
            explain("do not broadcast", op));
}

//===----------------------------------------------------------------------===//
// Ops that need the lengths of their shapes
//===----------------------------------------------------------------------===//

static LogicalResult split(Translator &translator, shape::SplitAtOp op,
                           ArrayRef<Extent> shape) {
  std::optional<int64_t> index = getNumber(translator.get(op.getIndex()));
  int64_t rank = std::ssize(shape);
  if (!index)
    return op.emitOpError("needs an index that is a constant");
  if (*index < -rank || *index > rank)
    return op.emitOpError("cannot split a shape of length ")
           << rank << " at " << *index;
  int64_t length = *index < 0 ? rank + *index : *index;
  Value head = pack(translator.builder, shape.take_front(length));
  Value tail = pack(translator.builder, shape.drop_front(length));
  return translator.replace(op, {head, tail});
}

static LogicalResult unroll(Translator &translator, shape::ReduceOp op,
                            ArrayRef<Extent> shape) {
  FailureOr<Translator::Values> state = translator.get(op.getInitVals());
  for (int64_t dim : llvm::seq(std::ssize(shape))) {
    Translator::Values arguments = {Tensor(translator.builder, Extent(dim)),
                                    Tensor(translator.builder, shape[dim])};
    arguments.append(*state);
    state = translator.inlineBlock(op.getRegion().front(), arguments);
    if (failed(state))
      return failure();
  }
  return translator.replace(op, *state);
}

/// A size counts as a shape of length 1.
static FailureOr<SmallVector<Extents>>
getShapes(Translator &translator, Operation *op, ValueRange operands) {
  SmallVector<Extents> shapes;
  for (Value operand : operands) {
    Tensor shape = translator.get(operand);
    if (shape.getRank() != 0 && !isList(shape.getType()))
      return op->emitOpError("needs shapes whose lengths are known");
    shapes.push_back(shape.getRank() == 0 ? Extents{toExtent(shape)}
                                          : unpack(shape));
  }
  return shapes;
}

static LogicalResult translateOnLists(Translator &translator, Operation *op,
                                      ValueRange operands) {
  FailureOr<SmallVector<Extents>> found = getShapes(translator, op, operands);
  if (failed(found))
    return failure();
  ArrayRef<Extents> shapes = *found;
  ImplicitLocOpBuilder &builder = translator.builder;
  auto give = [&](Tensor result) { return translator.replace(op, result); };
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case([&](shape::BroadcastOp broadcast) {
        if (broadcast.getError())
          assertBroadcastable(translator, shapes, op);
        return give(pack(builder, broadcastShapes(translator, op, shapes)));
      })
      .Case([&](shape::ConcatOp) {
        Extents joined = shapes[0];
        joined.append(shapes[1]);
        return give(pack(builder, joined));
      })
      .Case([&](shape::CstrBroadcastableOp) {
        if (!isCheckedByBroadcasts(translator, op))
          assertBroadcastable(translator, shapes, op);
        return give(makeBoolean(builder, true));
      })
      .Case([&](shape::CstrEqOp) {
        assertEqual(translator, shapes, op);
        return give(makeBoolean(builder, true));
      })
      .Case([&](shape::FromExtentsOp) {
        Extents joined;
        for (const Extents &size : shapes)
          joined.append(size);
        return give(pack(builder, joined));
      })
      .Case([&](shape::GetExtentOp get) {
        Extent dim = translator.getExtent(get.getDim());
        assertInBounds(translator, dim, std::ssize(shapes[0]), op);
        return give(pick(builder, shapes[0], dim));
      })
      .Case([&](shape::IsBroadcastableOp) {
        return give(
            conjoin(builder, getBroadcastConditions(translator, shapes)));
      })
      .Case([&](shape::MeetOp) {
        assertEqual(translator, shapes, op);
        return give(translator.get(operands[0]));
      })
      .Case([&](shape::NumElementsOp) {
        return give({builder, countElements(builder, shapes[0])});
      })
      .Case([&](shape::ReduceOp reduce) {
        return unroll(translator, reduce, shapes[0]);
      })
      .Case([&](shape::ShapeEqOp) {
        return give(conjoin(builder, getEqualities(builder, shapes)));
      })
      .Case(
          [&](shape::SplitAtOp at) { return split(translator, at, shapes[0]); })
      .Case([&](shape::WithOp with) {
        Tensor value = translator.get(with.getOperand());
        assertEqual(translator, {translator.getShape(value), shapes[0]}, op);
        return give(value);
      })
      .Default(refuse);
}

//===----------------------------------------------------------------------===//
// Other ops
//===----------------------------------------------------------------------===//

static LogicalResult assume(Translator &translator, shape::AssumingOp op) {
  assertStated(translator.get(op.getWitness()),
               "shape.assuming has a witness that is false");
  FailureOr<Translator::Values> results = translator.inlineBlock(*op.getBody());
  return failed(results) ? failure() : translator.replace(op, *results);
}

static Tensor conjoinWitnesses(Translator &translator, ValueRange witnesses) {
  SmallVector<Tensor> unproven;
  for (Value witness : witnesses)
    if (getNumber(translator.get(witness)) != 1)
      unproven.push_back(translator.get(witness));
  return conjoin(translator.builder, unproven);
}

static LogicalResult takeAny(Translator &translator, shape::AnyOp op) {
  Translator::Values shapes = translator.get(op.getInputs());
  if (shapes.empty())
    return op.emitOpError("needs an operand");
  const Value *known = llvm::find_if(
      shapes, [](Value shape) { return isList(shape.getType()); });
  return translator.replace(op, known == shapes.end() ? shapes[0] : *known);
}

template <typename Op>
static LogicalResult takeExtreme(Translator &translator, Operation *op) {
  Tensor x = translator.get(op->getOperand(0));
  Tensor y = translator.get(op->getOperand(1));
  if (failed(verifyCompatibleShape(x.getType(), y.getType())))
    return op->emitOpError("needs two sizes, or two shapes of one length");
  return translator.replace(op, map<Op>(x, y));
}

LogicalResult translateShape(Translator &translator, Operation *op) {
  ImplicitLocOpBuilder &builder = translator.builder;
  auto give = [&](Tensor result) { return translator.replace(op, result); };
  auto tensor = [&](unsigned k) { return translator.get(op->getOperand(k)); };
  auto size = [&](unsigned k) { return toExtent(tensor(k)); };
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<shape::DebugPrintOp, shape::FromExtentTensorOp,
            shape::IndexToSizeOp, shape::SizeToIndexOp, shape::ValueOfOp>(
          [&](Operation *) { return give(tensor(0)); })
      .Case<shape::ToExtentTensorOp, shape::ValueAsShapeOp>([&](Operation *) {
        if (tensor(0).getRank() != 1 || !tensor(0).getElementType().isInteger())
          return LogicalResult(op->emitOpError("needs a vector of integers"));
        return give(tensor(0).convert(builder.getI64Type()));
      })
      .Case([&](shape::AddOp) {
        return give({builder, add(builder, size(0), size(1))});
      })
      .Case([&](shape::MulOp) {
        return give({builder, multiply(builder, size(0), size(1))});
      })
      .Case([&](shape::DivOp) {
        return give(divideDown(translator, tensor(0), tensor(1), op));
      })
      .Case([&](shape::MaxOp) { return takeExtreme<MaxOp>(translator, op); })
      .Case([&](shape::MinOp) { return takeExtreme<MinOp>(translator, op); })
      .Case([&](shape::AnyOp any) { return takeAny(translator, any); })
      .Case(
          [&](shape::AssumingOp region) { return assume(translator, region); })
      .Case([&](shape::AssumingAllOp) {
        return give(conjoinWitnesses(translator, op->getOperands()));
      })
      .Case([&](shape::ConstShapeOp constant) {
        auto extents =
            llvm::to_vector(constant.getShape().getValues<int64_t>());
        return give({builder, builder.getI64TensorAttr(extents)});
      })
      .Case([&](shape::ConstSizeOp constant) {
        return give({builder, Extent(constant.getValue().getSExtValue())});
      })
      .Case([&](shape::ConstWitnessOp constant) {
        return give(makeBoolean(builder, constant.getPassing()));
      })
      .Case([&](shape::CstrRequireOp require) {
        assertStated(tensor(0), require.getMsg());
        return give(makeBoolean(builder, true));
      })
      .Case([&](shape::DimOp) { return translateDim(translator, op); })
      .Case([&](shape::RankOp) {
        return give({builder, tensor(0).getExtent(0)});
      })
      .Case([&](shape::ShapeOfOp) {
        return give(pack(builder, translator.getShape(tensor(0))));
      })
      .Case<shape::GetExtentOp, shape::ReduceOp, shape::SplitAtOp>(
          [&](Operation *) {
            return translateOnLists(translator, op, op->getOperands()[0]);
          })
      .Case([&](shape::WithOp) {
        return translateOnLists(translator, op, op->getOperands()[1]);
      })
      .Default([&](Operation *) {
        return translateOnLists(translator, op, op->getOperands());
      });
}

} // namespace mlir::hlo
