find_package(CLI11 REQUIRED)

add_executable(disc-run disc-run.cpp Npy.cpp NpyHeader.cpp OutputFile.cpp)
target_link_libraries(disc-run PRIVATE disc_runtime DiscRuntimeSupport CLI11::CLI11)
disc_add_linkage_test(disc-run)
