include(${PROJECT_SOURCE_DIR}/cmake/DiscCompiler.cmake)

add_executable(disc-lsp-server AdaptedInput.cpp Main.cpp)
disc_use_mlir(disc-lsp-server)
target_link_libraries(disc-lsp-server PRIVATE DiscPlugins)
