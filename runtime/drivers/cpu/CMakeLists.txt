disc_add_driver(cpu Cores.cpp Driver.cpp Team.cpp)
