include(${CMAKE_CURRENT_LIST_DIR}/../cmake/DiscCompiler.cmake)

disc_add_compiler_library(DiscRal)
target_link_libraries(DiscRal PUBLIC MlirHlo)
# The ABI headers, which are all that the compiler shares with the runtime.
target_include_directories(DiscRal PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)

add_subdirectory(include/disc-ral/Dialect)
add_subdirectory(include/disc-ral/Transforms)
add_subdirectory(lib/Dialect)
add_subdirectory(lib/Target)
add_subdirectory(lib/Transforms)
