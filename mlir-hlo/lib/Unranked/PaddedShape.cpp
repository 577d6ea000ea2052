#include "PaddedShape.h"

#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Unranked/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

namespace mlir::hlo {

using arith::CmpIPredicate;

RankedTensorType getCarrierType(MLIRContext *context) {
  SmallVector<int64_t> sizes(kMaxRank + 2, ShapedType::kDynamic);
  sizes.front() = 0;
  return RankedTensorType::get(sizes, IntegerType::get(context, 1));
}

Value PaddedShapeBuilder::constant(int64_t value) {
  return arith::ConstantIndexOp::create(*this, value);
}

Value PaddedShapeBuilder::extract(Value vector, int64_t position) {
  return createOrFold<tensor::ExtractOp>(vector, constant(position));
}

Value PaddedShapeBuilder::equal(Value lhs, Value rhs) {
  return createOrFold<arith::CmpIOp>(CmpIPredicate::eq, lhs, rhs);
}

Value PaddedShapeBuilder::toTensor(Value scalar) {
  if (scalar.getType().isIndex())
    scalar = arith::IndexCastOp::create(*this, getI64Type(), scalar);
  return tensor::FromElementsOp::create(
      *this, RankedTensorType::get({}, scalar.getType()), scalar);
}

/// Keeps from the shape analysis how a shape was computed.
PaddedShape PaddedShapeBuilder::hide(Value rank, ValueRange extents) {
  auto hideOne = [&](Value index) -> Value {
    if (matchPattern(index, m_Constant()))
      return index;
    Value scalar = toTensor(index);
    Operation *barrier =
        mhlo::OptimizationBarrierOp::create(*this, scalar.getType(), scalar);
    barrier->setAttr(kOpaqueAttrName, getUnitAttr());
    return arith::IndexCastOp::create(
        *this, getIndexType(),
        tensor::ExtractOp::create(*this, barrier->getResult(0), ValueRange()));
  };
  return {hideOne(rank), tensor::FromElementsOp::create(
                             *this, llvm::map_to_vector(extents, hideOne))};
}

void PaddedShapeBuilder::require(Value condition, const Twine &message,
                                 ValueRange values) {
  if (matchPattern(condition, m_One()))
    return;
  SmallVector<Value> operands = {toTensor(condition)};
  for (Value value : values)
    operands.push_back(toTensor(value));
  mhlo::CustomCallOp::create(*this, TypeRange(), operands, "shape_assertion")
      ->setAttr("error_message", getStringAttr(message));
}

//===----------------------------------------------------------------------===//
// Other forms
//===----------------------------------------------------------------------===//

PaddedShape PaddedShapeBuilder::fromExtents(ValueRange extents) {
  SmallVector<Value> padded(kMaxRank - extents.size(), constant(1));
  llvm::append_range(padded, extents);
  return {constant(static_cast<int64_t>(extents.size())),
          tensor::FromElementsOp::create(*this, padded)};
}

PaddedShape PaddedShapeBuilder::fromVector(Value vector) {
  auto type = cast<RankedTensorType>(vector.getType());
  Value rank = createOrFold<tensor::DimOp>(vector, 0);
  require(arith::CmpIOp::create(*this, CmpIPredicate::sle, rank,
                                constant(kMaxRank)),
          "an unranked tensor may have a rank of at most " + Twine(kMaxRank) +
              ", but this one has {0}",
          rank);
  if (!type.getElementType().isIndex()) {
    if (!type.getElementType().isSignlessInteger())
      vector = mhlo::ConvertOp::create(*this, type.clone(getI64Type()), vector);
    vector =
        arith::IndexCastOp::create(*this, type.clone(getIndexType()), vector);
  }
  Value ones = fromExtents({}).extents;
  Value joined = tensor::ConcatOp::create(*this, 0, ValueRange{ones, vector});
  return {rank, tensor::ExtractSliceOp::create(
                    *this, joined, ArrayRef<OpFoldResult>(rank),
                    ArrayRef<OpFoldResult>(getIndexAttr(kMaxRank)),
                    ArrayRef<OpFoldResult>(getIndexAttr(1)))};
}

PaddedShape PaddedShapeBuilder::fromCarrier(Value carrier) {
  SmallVector<Value> extents;
  for (int64_t dim : llvm::seq(kMaxRank))
    extents.push_back(tensor::DimOp::create(*this, carrier, dim + 2));
  return {tensor::DimOp::create(*this, carrier, 1),
          tensor::FromElementsOp::create(*this, extents)};
}

SmallVector<Value> PaddedShapeBuilder::toExtents(const PaddedShape &shape,
                                                 int64_t rank) {
  require(equal(shape.rank, constant(rank)),
          "a tensor needs rank " + Twine(rank) + " here, but has rank {0}",
          shape.rank);
  SmallVector<Value> extents;
  for (int64_t dim : llvm::seq(kMaxRank - rank, kMaxRank))
    extents.push_back(dim < 0 ? constant(1) : extract(shape.extents, dim));
  return extents;
}

Value PaddedShapeBuilder::toVector(const PaddedShape &shape) {
  Value first = arith::SubIOp::create(*this, constant(kMaxRank), shape.rank);
  return tensor::ExtractSliceOp::create(
      *this, shape.extents, ArrayRef<OpFoldResult>(first),
      ArrayRef<OpFoldResult>(shape.rank),
      ArrayRef<OpFoldResult>(getIndexAttr(1)));
}

Value PaddedShapeBuilder::toCarrier(const PaddedShape &shape) {
  SmallVector<Value> sizes = {shape.rank};
  for (int64_t dim : llvm::seq(kMaxRank))
    sizes.push_back(extract(shape.extents, dim));
  return tensor::EmptyOp::create(*this, getCarrierType(getContext()), sizes);
}

//===----------------------------------------------------------------------===//
// Checks, whose messages count dimensions from the last, which is -1
//===----------------------------------------------------------------------===//

void PaddedShapeBuilder::requireEqual(ArrayRef<PaddedShape> shapes) {
  const PaddedShape &first = shapes.front();
  for (const PaddedShape &other : shapes.drop_front()) {
    require(equal(first.rank, other.rank),
            "shapes must be equal, but have the ranks {0} and {1}",
            {first.rank, other.rank});
    for (int64_t dim : llvm::seq(kMaxRank)) {
      Value one = extract(first.extents, dim);
      Value another = extract(other.extents, dim);
      require(equal(one, another),
              "shapes must be equal, but have {0} and {1} in dimension " +
                  Twine(dim - kMaxRank),
              {one, another});
    }
  }
}

void PaddedShapeBuilder::requireBroadcastable(ArrayRef<PaddedShape> shapes) {
  Value result = broadcast(shapes).extents;
  for (const PaddedShape &shape : shapes) {
    for (int64_t dim : llvm::seq(kMaxRank)) {
      Value own = extract(shape.extents, dim), wanted = extract(result, dim);
      require(createOrFold<arith::OrIOp>(equal(own, constant(1)),
                                         equal(own, wanted)),
              "the shapes do not broadcast: they have {0} and {1} in "
              "dimension " +
                  Twine(dim - kMaxRank),
              {own, wanted});
    }
  }
}

void PaddedShapeBuilder::requireNotNegative(const PaddedShape &shape) {
  for (int64_t dim : llvm::seq(kMaxRank)) {
    Value extent = extract(shape.extents, dim);
    require(
        createOrFold<arith::CmpIOp>(CmpIPredicate::sge, extent, constant(0)),
        "a shape has the negative extent {0} in dimension " +
            Twine(dim - kMaxRank),
        extent);
  }
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

Value PaddedShapeBuilder::getExtent(const PaddedShape &shape, Value dim) {
  // Nothing can fail in a body that becomes a kernel.
  if (!getInsertionBlock()->getParent()->getParentOfType<tensor::GenerateOp>())
    require(arith::CmpIOp::create(*this, CmpIPredicate::ult, dim, shape.rank),
            "a tensor of rank {0} has no dimension {1}", {shape.rank, dim});
  Value fromEnd = arith::SubIOp::create(*this, shape.rank, dim);
  Value extent = constant(1);
  for (int64_t position : llvm::seq(kMaxRank))
    extent = arith::SelectOp::create(
        *this, equal(fromEnd, constant(kMaxRank - position)),
        extract(shape.extents, position), extent);
  return extent;
}

Value PaddedShapeBuilder::haveOneRank(ArrayRef<PaddedShape> shapes) {
  Value all = arith::ConstantOp::create(*this, getBoolAttr(true));
  for (const PaddedShape &shape : shapes.drop_front())
    all = createOrFold<arith::AndIOp>(all,
                                      equal(shapes.front().rank, shape.rank));
  return all;
}

PaddedShape PaddedShapeBuilder::broadcast(ArrayRef<PaddedShape> shapes) {
  Value rank = shapes.front().rank;
  SmallVector<Value> operands;
  for (const PaddedShape &shape : shapes) {
    rank = createOrFold<arith::MaxSIOp>(rank, shape.rank);
    operands.push_back(shape.extents);
  }
  Value result = shape::BroadcastOp::create(*this, operands.front().getType(),
                                            operands, /*error=*/nullptr);
  return hide(rank, llvm::map_to_vector(llvm::seq(kMaxRank), [&](int64_t dim) {
                return extract(result, dim);
              }));
}

/// For each dimension, from the last, gives the merged one that it goes to.
/// Those count from 1, and from the last too. One in which all shapes are 1
/// goes with the one before it.
SmallVector<Value>
PaddedShapeBuilder::numberMergedDimensions(ArrayRef<PaddedShape> shapes) {
  Value no = arith::ConstantOp::create(*this, getBoolAttr(false));
  SmallVector<Value> wasWide(shapes.size(), no), numbers;
  Value number = constant(0);
  for (int64_t dim : llvm::reverse(llvm::seq(kMaxRank))) {
    SmallVector<Value> isWide;
    Value isAnyWide = no, differs = no;
    for (auto [shape, was] : llvm::zip_equal(shapes, wasWide)) {
      Value is = isWide.emplace_back(createOrFold<arith::CmpIOp>(
          CmpIPredicate::ne, extract(shape.extents, dim), constant(1)));
      isAnyWide = createOrFold<arith::OrIOp>(isAnyWide, is);
      differs = createOrFold<arith::OrIOp>(
          differs, createOrFold<arith::XOrIOp>(is, was));
    }
    number = createOrFold<arith::SelectOp>(
        createOrFold<arith::AndIOp>(isAnyWide, differs),
        createOrFold<arith::AddIOp>(number, constant(1)), number);
    numbers.push_back(number);
    for (auto [is, was] : llvm::zip_equal(isWide, wasWide))
      was = createOrFold<arith::SelectOp>(isAnyWide, is, was);
  }
  return numbers;
}

SmallVector<PaddedShape>
PaddedShapeBuilder::merge(ArrayRef<PaddedShape> shapes) {
  SmallVector<Value> numbers = numberMergedDimensions(shapes);
  Value one = constant(1);
  return llvm::map_to_vector(shapes, [&](const PaddedShape &shape) {
    Value rank = constant(0);
    SmallVector<Value> merged(kMaxRank, one);
    for (int64_t fromEnd : llvm::seq(kMaxRank)) {
      Value extent = extract(shape.extents, kMaxRank - 1 - fromEnd);
      rank = createOrFold<arith::SelectOp>(equal(extent, one), rank,
                                           numbers[fromEnd]);
      for (int64_t to : llvm::seq_inclusive<int64_t>(1, fromEnd + 1)) {
        Value &product = merged[kMaxRank - to];
        product = createOrFold<arith::MulIOp>(
            product, createOrFold<arith::SelectOp>(
                         equal(numbers[fromEnd], constant(to)), extent, one));
      }
    }
    return hide(rank, merged);
  });
}

} // namespace mlir::hlo
