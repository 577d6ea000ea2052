#include "disc/Kernels/Records.h"

#include "mlir-hlo/Emitter/Arithmetic.h"
#include "mlir-hlo/Emitter/Number.h"

namespace mlir::disc {

using hlo::Number;

constexpr int kPositionBits = 32;

static bool comparesOneInteger(mhlo::ArgsortOp argsort) {
  Block &body = argsort.getComparator().front();
  auto relation = body.back().getOperand(0).getDefiningOp<mhlo::CompareOp>();
  Type key = getElementTypeOrSelf(body.getArgument(0));
  return relation && key.isSignlessInteger() && !key.isInteger(1) &&
         relation.getComparisonDirection() == mhlo::ComparisonDirection::LT &&
         llvm::equal(relation.getOperands(), body.getArguments());
}

SortGeometry::SortGeometry(mhlo::ArgsortOp argsort)
    : argsort(argsort), outer(hlo::getShape(argsort.getType())),
      length(hlo::getShape(argsort.getKeys()[0]).back()),
      isOrdered(comparesOneInteger(argsort)) {
  count = outer.pop_back_val();
  rows = hlo::product(outer);
  for (Value key : argsort.getKeys())
    fields.push_back(getElementTypeOrSelf(key));
  isPacked = isOrdered && !fields[0].isInteger(64);
  if (isPacked)
    fields.clear();
  fields.push_back(
      IntegerType::get(argsort.getContext(), isPacked ? 64 : kPositionBits));
}

Index Records::getIndex(const Expr &row, const Expr &column) {
  Index index = hlo::delinearize(row, geometry.outer);
  index.push_back(column);
  return index;
}

Values Records::emitKeys(const Expr &row, const Expr &position) {
  return llvm::map_to_vector(geometry.argsort.getKeys(), [&](Value key) {
    return kernel.elements.emit(key, getIndex(row, position));
  });
}

Values Records::emitRecord(const Expr &row, const Expr &position) {
  Values record = emitKeys(row, position);
  Type last = geometry.fields.back();
  record.push_back(Number(kernel.builder, kernel.indices.emit(position))
                       .cast<arith::IndexCastOp>(last)
                       .getValue());
  if (!geometry.isPacked)
    return record;
  kernel.indices.splatAlike(record);
  hlo::Numbers parts = hlo::toNumbers(kernel.builder, record);
  Number key = parts[0].cast<arith::ExtSIOp>(last);
  return {((key << kPositionBits) | parts[1]).getValue()};
}

Values Records::getKeys(ValueRange record) {
  if (!geometry.isPacked)
    return record.drop_back();
  Type key = getElementTypeOrSelf(geometry.argsort.getKeys()[0]);
  return {(Number(kernel.builder, record[0]) >> kPositionBits)
              .cast<arith::TruncIOp>(hlo::getComputeType(key))
              .getValue()};
}

void Records::emitResult(ValueRange record, const Expr &row, const Expr &rank) {
  Number position(kernel.builder, record.back());
  if (geometry.isPacked)
    position = position.cast<arith::TruncIOp>(kernel.builder.getI32Type());
  kernel.store(position.getValue(), kernel.getOutput(0), getIndex(row, rank));
}

Value Records::compareKeys(ValueRange lhs, ValueRange rhs) {
  Values arguments;
  for (auto [left, right] : llvm::zip_equal(lhs, rhs))
    arguments.append({left, right});
  kernel.indices.splatAlike(arguments);
  return hlo::emitRegion(kernel.builder, geometry.argsort.getComparator(),
                         arguments)[0];
}

Value Records::overtakes(ValueRange later, ValueRange earlier) {
  if (!geometry.isPacked)
    return compareKeys(getKeys(later), getKeys(earlier));
  return arith::CmpIOp::create(kernel.builder, arith::CmpIPredicate::slt,
                               later[0], earlier[0]);
}

Values Records::load(const Slots &slots, const Expr &slot) {
  return llvm::map_to_vector(slots.fields, [&](Array field) {
    return kernel.load(field, slots.first + slot);
  });
}

void Records::store(ValueRange record, const Slots &slots, const Expr &slot) {
  for (auto [value, field] : llvm::zip_equal(record, slots.fields))
    kernel.store(value, field, slots.first + slot);
}

} // namespace mlir::disc
