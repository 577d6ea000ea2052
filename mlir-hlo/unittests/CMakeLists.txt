find_package(GTest REQUIRED)

add_executable(mlir-hlo-unittests
  Dialect/ShapesTest.cpp
  Dialect/TwinsTest.cpp
  Import/ParserTest.cpp
  Symbolic/ExprTest.cpp
  Symbolic/FactsTest.cpp
  Symbolic/IndexingTest.cpp)
disc_use_mlir(mlir-hlo-unittests)
target_link_libraries(mlir-hlo-unittests PRIVATE MlirHlo GTest::gtest_main)
add_test(NAME mlir-hlo-unittests COMMAND mlir-hlo-unittests)
