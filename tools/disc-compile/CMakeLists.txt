include(${PROJECT_SOURCE_DIR}/cmake/DiscCompiler.cmake)

add_executable(disc-compile Diagnostics.cpp Main.cpp StatusLine.cpp)
disc_use_mlir(disc-compile)
target_link_libraries(disc-compile PRIVATE DiscPlugins)
