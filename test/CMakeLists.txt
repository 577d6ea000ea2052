include(${CMAKE_CURRENT_LIST_DIR}/../cmake/DiscCompiler.cmake)

# CTest reads this first, so no test of the project uses the user's compile cache.
file(WRITE ${PROJECT_BINARY_DIR}/CTestCustom.cmake "set(ENV{DISC_CACHE_MB} 0)\n")

add_subdirectory(plugins/Inputs)
add_subdirectory(drivers)
add_subdirectory(numeric)
add_subdirectory(python)
add_subdirectory(toolbox)

list(JOIN DISC_ENABLED_BACKENDS , backends)
add_test(NAME disc-lit
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit -sv ${CMAKE_CURRENT_SOURCE_DIR}
    -Dbuild=${PROJECT_BINARY_DIR}
    -Dllvm_tools=${LLVM_TOOLS_BINARY_DIR}
    -Dbackends=${backends})
