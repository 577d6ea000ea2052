include(${CMAKE_CURRENT_LIST_DIR}/../cmake/DiscCompiler.cmake)

disc_add_compiler_library(MlirHlo)

add_subdirectory(lib/Symbolic)
