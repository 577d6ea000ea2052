disc_add_driver(cpu Cores.cpp Driver.cpp Team.cpp)
# Else a shift of 32 bytes, as from a longer search path, can add 20 ns to each launch.
target_compile_options(disc_driver_cpu PRIVATE -falign-functions=64)
