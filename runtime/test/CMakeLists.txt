find_package(GTest REQUIRED)

add_executable(disc-runtime-tests
  ArtifactTest.cpp
  CallTest.cpp
  CpuDriverTest.cpp
  DeviceTest.cpp
  FootprintTest.cpp
  LinkedTest.cpp
  PoolTest.cpp
  ProfileTest.cpp
  SeparateMemoryTest.cpp
  TestModel.cpp
  WeightsTest.cpp
  ../drivers/cpu/Cores.cpp)
target_link_libraries(disc-runtime-tests PRIVATE disc_runtime DiscRuntimeCore GTest::gmock_main)
target_compile_definitions(disc-runtime-tests PRIVATE
  DISC_TEST_INPUTS="${CMAKE_CURRENT_BINARY_DIR}/Inputs"
  DISC_TEST_DRIVERS="$<TARGET_FILE_DIR:disc_driver_cpu>")
# Optimizing these would take far longer than running them.
target_compile_options(disc-runtime-tests PRIVATE -O0 -Wno-missing-field-initializers)
target_precompile_headers(disc-runtime-tests PRIVATE <gmock/gmock.h> <nlohmann/json.hpp>)
set_target_properties(disc-runtime-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
add_test(NAME runtime-unit COMMAND disc-runtime-tests)

# Host code and kernels, which the tests pack into artifacts.
foreach(input Callback Conformance Count Kernels Offset)
  add_library(DiscTest${input} MODULE Inputs/${input}.c)
  target_include_directories(DiscTest${input} PRIVATE ../include)
  set_target_properties(DiscTest${input} PROPERTIES
    PREFIX "" OUTPUT_NAME ${input} LIBRARY_OUTPUT_DIRECTORY Inputs)
  add_dependencies(disc-runtime-tests DiscTest${input})
endforeach()

add_executable(disc-driver-tests DriverTest.cpp)
target_link_libraries(disc-driver-tests PRIVATE DiscRuntimeCore GTest::gmock)
target_compile_options(disc-driver-tests PRIVATE -O0 -Wno-missing-field-initializers)
set_target_properties(disc-driver-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
disc_add_driver_test(cpu $<TARGET_FILE:DiscTestConformance>)

disc_add_linkage_test(disc_runtime -DEXPORTS=^disc_)
disc_add_linkage_test(disc_driver_cpu -DEXPORTS=^disc_get_driver$)
if(DISC_RUNTIME_LIBRARIES)
  disc_add_linkage_test(disc_library_fft -DEXPORTS=^disc_get_library$)
  disc_add_linkage_test(disc_library_lapack -DEXPORTS=^disc_get_library$)
endif()

add_subdirectory(cudahip)
add_subdirectory(vulkan)
