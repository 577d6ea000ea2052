# Finds LLVM and MLIR, and defines the helpers for targets that link them.
# Each folder that holds compiler code includes this file.

set(MLIR_DIR /usr/lib/llvm-22/lib/cmake/mlir CACHE PATH "MLIR's CMake package")
find_package(MLIR REQUIRED CONFIG)
include(${LLVM_CMAKE_DIR}/TableGen.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/DiscInstall.cmake)

if(NOT TARGET DiscMlir)
  add_library(DiscMlir INTERFACE)
  target_include_directories(DiscMlir SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
  # The compiler spends its time inside LLVM's libraries, and -O1 builds much faster.
  target_compile_options(DiscMlir INTERFACE -fPIC $<$<CONFIG:Release>:-O1>
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

  add_library(DiscPch OBJECT ${CMAKE_CURRENT_LIST_DIR}/Precompiled.cpp)
  target_link_libraries(DiscPch PRIVATE DiscMlir)
  target_precompile_headers(DiscPch PRIVATE ${CMAKE_CURRENT_LIST_DIR}/Precompiled.h)
  set_target_properties(DiscPch PROPERTIES POSITION_INDEPENDENT_CODE OFF)
endif()

# Links `target` to MLIR, and compiles it with the precompiled header.
function(disc_use_mlir target)
  target_link_libraries(${target} PUBLIC DiscMlir MLIR LLVM)
  target_precompile_headers(${target} REUSE_FROM DiscPch)
  set_target_properties(${target} PROPERTIES DEFINE_SYMBOL "")
  target_link_options(${target} PRIVATE LINKER:--no-undefined)
endfunction()

# Adds the shared library of the subproject in this folder, with headers in include/.
function(disc_add_compiler_library target)
  add_library(${target} SHARED ${ARGN})
  disc_use_mlir(${target})
  target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/include)
  target_include_directories(${target} SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/include)
endfunction()

# disc_tablegen(<target> <file.td> <output> "<flags>" [<output> "<flags>"]...)
# Generates the outputs in this folder's build directory before `target` compiles.
function(disc_tablegen target definitions)
  set(LLVM_TARGET_DEFINITIONS ${definitions})
  get_target_property(includes ${target} INCLUDE_DIRECTORIES)
  get_target_property(hlo_source MlirHlo SOURCE_DIR)
  while(ARGN)
    list(POP_FRONT ARGN output flags)
    separate_arguments(flags)
    tablegen(MLIR ${output} ${flags}
      EXTRA_INCLUDES ${includes} ${hlo_source}/include ${MLIR_INCLUDE_DIRS})
  endwhile()
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  string(MAKE_C_IDENTIFIER ${target}_${folder}_${output} name)
  add_custom_target(${name} DEPENDS ${TABLEGEN_OUTPUT})
  add_dependencies(${target} ${name})
endfunction()
