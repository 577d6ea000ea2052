include(${PROJECT_SOURCE_DIR}/cmake/DiscCompiler.cmake)
find_package(Python REQUIRED COMPONENTS Interpreter)

set(op_page Python::Interpreter -m op_page --bin $<TARGET_FILE_DIR:disc-compile>
  --tblgen ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen --include ${MLIR_INCLUDE_DIRS}
  --backends ${DISC_ENABLED_BACKENDS})
add_custom_target(op-page COMMAND ${op_page} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/utils)
list(TRANSFORM DISC_ENABLED_BACKENDS PREPEND disc-backend- OUTPUT_VARIABLE plugins)
add_dependencies(op-page disc-compile disc-opt ${plugins})
add_test(NAME op-page COMMAND ${op_page} --check WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/utils)
