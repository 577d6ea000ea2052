#include "mlir-hlo/Import/Parser.h"
#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Registration.h"

#include <gtest/gtest.h>

namespace mlir::hlo {
namespace {

struct Parser : testing::Test {
  Parser() {
    DialectRegistry registry;
    registerDialects(registry);
    context.appendDialectRegistry(registry);
    context.getDiagEngine().registerHandler([this](Diagnostic &diagnostic) {
      llvm::raw_string_ostream(errors)
          << diagnostic.getLocation() << ' ' << diagnostic;
    });
  }

  OwningOpRef<ModuleOp> parse(StringRef text) {
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text, "model"),
                               SMLoc());
    return parseProgram(sources, &context);
  }

  /// The elements of a constant of booleans, as 0s and 1s.
  std::string parseBooleans(const std::string &value) {
    OwningOpRef<ModuleOp> module = parse("%c = stablehlo.constant " + value);
    if (!module)
      return errors;
    auto constant = cast<mhlo::ConstantOp>(module->getBody()->front());
    std::string bits;
    for (bool bit : constant.getValue().getValues<bool>())
      bits += bit ? '1' : '0';
    return bits;
  }

  MLIRContext context;
  std::string errors;
};

TEST_F(Parser, SkipsAByteOrderMark) {
  EXPECT_TRUE(parse("\xEF\xBB\xBFmodule {}")) << errors;
}

TEST_F(Parser, ReadsABooleanFromEachByte) {
  EXPECT_EQ(
      parseBooleans(R"(dense<"0x01000001010000000001"> : tensor<2x5xi1>)"),
      "1001100001");
  EXPECT_EQ(parseBooleans(R"(dense<"0x000100"> : tensor<3xi1>)"), "010");
}

TEST_F(Parser, ReadsABooleanFromEachBit) {
  EXPECT_EQ(parseBooleans(R"(dense<"0x1902"> : tensor<2x5xi1>)"), "1001100001");
}

TEST_F(Parser, VerifiesGenericOpsAtTheirLocation) {
  EXPECT_FALSE(parse(R"(%c = stablehlo.constant dense<1> : tensor<2xi32>
%d = "stablehlo.abs"(%c) : (tensor<2xi32>) -> tensor<3xi32>)"));
  EXPECT_TRUE(errors.starts_with(R"(loc("model":2:6) 'mhlo.abs' op needs)"))
      << errors;
}

} // namespace
} // namespace mlir::hlo
