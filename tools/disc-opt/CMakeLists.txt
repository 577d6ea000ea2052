include(${PROJECT_SOURCE_DIR}/cmake/DiscCompiler.cmake)

add_executable(disc-opt Main.cpp)
disc_use_mlir(disc-opt)
target_link_libraries(disc-opt PRIVATE DiscPlugins)
