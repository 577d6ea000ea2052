cmake_minimum_required(VERSION 3.25)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(MlirHlo LANGUAGES C CXX)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  enable_testing()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/../cmake/DiscCompiler.cmake)

disc_add_compiler_library(MlirHlo lib/Registration.cpp lib/Tools.cpp)

add_subdirectory(lib/Symbolic)

add_subdirectory(include/mlir-hlo/Emitter)
add_subdirectory(lib/Emitter)

add_subdirectory(include/mlir-hlo/Dialect/mhlo)
add_subdirectory(lib/Dialect/mhlo)
add_subdirectory(lib/Dialect/stablehlo)

add_subdirectory(include/mlir-hlo/Dialect/chlo)
add_subdirectory(lib/Dialect/chlo)

add_subdirectory(include/mlir-hlo/Decompose)
add_subdirectory(lib/Decompose)

add_subdirectory(include/mlir-hlo/Unranked)
add_subdirectory(lib/Unranked)

add_subdirectory(include/mlir-hlo/Import)
add_subdirectory(lib/Import)

add_subdirectory(lib/Analysis)
add_subdirectory(include/mlir-hlo/Transforms)
add_subdirectory(lib/Transforms)

add_subdirectory(include/mlir-hlo/Dialect/lmhlo)
add_subdirectory(lib/Dialect/lmhlo)

add_subdirectory(include/mlir-hlo/Bufferize)
add_subdirectory(lib/Bufferize)

add_subdirectory(include/mlir-hlo/Raise)
add_subdirectory(lib/Raise)

add_subdirectory(include/mlir-hlo/Linalg)
add_subdirectory(lib/Linalg)

add_subdirectory(tools)

option(MLIR_HLO_TESTS "Build the tests of mlir-hlo" ON)
if(MLIR_HLO_TESTS)
  add_subdirectory(test)
  add_subdirectory(unittests)
endif()
