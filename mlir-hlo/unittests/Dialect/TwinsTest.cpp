#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"

#include <gtest/gtest.h>

#include <set>

namespace mlir::lmhlo {
namespace {

TEST(Twins, OnlyOpsThatComputeNoTensorLackOne) {
  MLIRContext context;
  context.loadDialect<LmhloDialect>();
  std::set<std::string> lacking;
  for (OperationName name : context.getRegisteredOperationsByDialect("mhlo"))
    if (!context.isOperationRegistered("l" + name.getStringRef().str()))
      lacking.insert(name.stripDialect().str());
  EXPECT_EQ(lacking,
            (std::set<std::string>{
                "add_dependency", "advance_rng", "after_all", "case",
                "composite", "create_token", "domain", "extent",
                "get_tuple_element", "if", "optimization_barrier", "require",
                "return", "shape_cast", "symbol", "trace", "tuple", "while"}));
}

} // namespace
} // namespace mlir::lmhlo
