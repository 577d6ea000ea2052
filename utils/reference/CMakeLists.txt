include(${PROJECT_SOURCE_DIR}/cmake/DiscCompiler.cmake)
find_package(Python REQUIRED COMPONENTS Interpreter)

# It reads only .td files, so it needs nothing built, and covers backends that are not.
set(reference Python::Interpreter -m reference --tblgen ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen
  --include ${MLIR_INCLUDE_DIRS})
add_custom_target(reference COMMAND ${reference} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/utils)
add_test(NAME reference COMMAND ${reference} --check WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/utils)
