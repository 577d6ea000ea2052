add_subdirectory(disc-compile)
add_subdirectory(disc-opt)
