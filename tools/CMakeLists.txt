add_subdirectory(disc-compile)
add_subdirectory(disc-lsp-server)
add_subdirectory(disc-opt)
add_subdirectory(disc-run)
