add_test(NAME mlir-hlo-lit
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit -sv ${CMAKE_CURRENT_SOURCE_DIR}
    -Dtools=$<TARGET_FILE_DIR:mlir-hlo-opt>
    -Dllvm_tools=${LLVM_TOOLS_BINARY_DIR}
    -Doutput=${CMAKE_CURRENT_BINARY_DIR})
