#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Parser/Parser.h"

#include <gtest/gtest.h>

namespace mlir::hlo {
namespace {

const Expr s0 = Expr::symbol(0);

struct Shapes : testing::Test {
  Shapes() { context.loadDialect<func::FuncDialect, mhlo::MhloDialect>(); }

  func::FuncOp parseFunction() {
    module = parseSourceString<ModuleOp>(R"(
      func.func @f(%n: index) {
        mhlo.symbol s0 = %n
        mhlo.require s0 - 2 >= 0, "too short" []
        %i = mhlo.iota dim = 0 : tensor<?xf32, #mhlo.shape<[2*s0]>>
        return
      })",
                                         &context);
    return *module->getOps<func::FuncOp>().begin();
  }

  MLIRContext context;
  OwningOpRef<ModuleOp> module;
  Type f32 = Float32Type::get(&context);
};

TEST_F(Shapes, AStaticRowMajorTensorHasNoEncoding) {
  EXPECT_EQ(getTensorType({2, 3}, f32, {{0, 1}, {}}),
            RankedTensorType::get({2, 3}, f32));
}

TEST_F(Shapes, BlocksAreStoredInnermost) {
  Type type = getTensorType({s0, 40}, f32, {{1, 0}, {{1, 16}}});
  EXPECT_EQ(getStorageShape(type), (Shape{3, s0, 16}));
  EXPECT_EQ(getStorageOffset(type, {5, 35}), (2 * s0 + 5) * 16 + 3);
  EXPECT_EQ(dropLayout(type), getTensorType({s0, 40}, f32));
}

TEST_F(Shapes, AFactHoldsOnlyAfterItsCheck) {
  func::FuncOp function = parseFunction();
  Operation *require = *function.getOps<mhlo::RequireOp>().begin();
  EXPECT_EQ(getFacts(require).getInterval(s0).lower, 0);
  EXPECT_EQ(getFacts(require->getNextNode()).getInterval(s0).lower, 2);
  EXPECT_EQ(getFacts(function).getInterval(s0).lower, 2);
}

TEST_F(Shapes, EachSymbolIsSubstitutedOnce) {
  func::FuncOp function = parseFunction();
  substituteSymbols(function, [](unsigned id) { return Expr::symbol(id + 1); });
  mhlo::RequireOp require = *function.getOps<mhlo::RequireOp>().begin();
  EXPECT_EQ(require.getCondition(), Expr::symbol(1) - 2);
  EXPECT_EQ(getShape(require->getNextNode()->getResult(0)),
            Shape{2 * Expr::symbol(1)});
}

} // namespace
} // namespace mlir::hlo
