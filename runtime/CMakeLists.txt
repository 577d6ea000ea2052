# The runtime links no LLVM, and also builds alone: cmake -S runtime -B build
cmake_minimum_required(VERSION 3.25)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build")
  project(DiscRuntime LANGUAGES C CXX)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  enable_testing()
endif()
option(DISC_RUNTIME_TESTS "Build the runtime's unit tests" ON)
option(DISC_RUNTIME_LIBRARIES "Build the libraries for FFTs and linear algebra" ON)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
include(${CMAKE_CURRENT_LIST_DIR}/../cmake/DiscInstall.cmake)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

# What the runtime, its drivers and its libraries have in common.
add_library(DiscRuntimeSupport STATIC
  support/Error.cpp
  support/File.cpp
  support/HostMemory.cpp
  support/SharedObject.cpp
  support/Types.cpp)
target_include_directories(DiscRuntimeSupport PUBLIC . include)
target_link_libraries(DiscRuntimeSupport PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
set(export_c_symbols LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/support/exports.map)

# All but the C API, so that unit tests can reach inside.
add_library(DiscRuntimeCore STATIC
  lib/Arguments.cpp
  lib/Artifact.cpp
  lib/CallFrame.cpp
  lib/Context.cpp
  lib/Device.cpp
  lib/Drivers.cpp
  lib/ForkSafeMutex.cpp
  lib/Frame.cpp
  lib/InitFrame.cpp
  lib/LastingMemory.cpp
  lib/LibraryCall.cpp
  lib/Machine.cpp
  lib/Modules.cpp
  lib/OutputPool.cpp
  lib/Pool.cpp
  lib/Profile.cpp
  lib/ProfileText.cpp
  lib/Recorder.cpp
  lib/SharedDevice.cpp
  lib/Sites.cpp
  lib/Unranked.cpp
  lib/Weights.cpp)
target_link_libraries(DiscRuntimeCore PUBLIC DiscRuntimeSupport nlohmann_json::nlohmann_json)

add_library(disc_runtime SHARED lib/Api.cpp)
target_include_directories(disc_runtime PUBLIC include)
target_link_libraries(disc_runtime PRIVATE DiscRuntimeCore)
target_link_options(disc_runtime PRIVATE ${export_c_symbols})
disc_install(disc_runtime runtime lib)
install(DIRECTORY include/disc DESTINATION include COMPONENT development)

# Adds a module that the runtime loads as disc/KIND/NAME.so.
function(disc_add_module target kind name)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE DiscRuntimeSupport)
  target_link_options(${target} PRIVATE ${export_c_symbols})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/disc/${kind})
  add_dependencies(disc_runtime ${target})
  disc_install(${target} runtime lib/disc/${kind})
endfunction()

# Adds the driver of the device `name`, where the runtime looks for it.
function(disc_add_driver name)
  disc_add_module(disc_driver_${name} drivers ${name} ${ARGN})
endfunction()

# Runs the conformance suite on the driver `name`, as the test `driver-NAME`. `kernels` is the
# file of its test kernels, which test/DriverTest.cpp describes.
function(disc_add_driver_test name kernels)
  add_test(NAME driver-${name}
    COMMAND disc-driver-tests $<TARGET_FILE:disc_driver_${name}> ${kernels})
  set_target_properties(disc_driver_${name} PROPERTIES DISC_TEST_KERNELS ${kernels})
endfunction()

add_subdirectory(drivers/cpu)
add_subdirectory(drivers/cuda)
add_subdirectory(drivers/cudahip)
add_subdirectory(drivers/rocm)
add_subdirectory(drivers/vulkan)
if(DISC_RUNTIME_LIBRARIES)
  add_subdirectory(libraries)
endif()

# Adds a test that `target` is free of LLVM and MLIR.
function(disc_add_linkage_test target)
  add_test(NAME linkage-${target}
    COMMAND ${CMAKE_COMMAND} -DFILE=$<TARGET_FILE:${target}> -DNM=${CMAKE_NM} ${ARGN}
      -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/test/CheckLinkage.cmake)
endfunction()

if(DISC_RUNTIME_TESTS)
  add_subdirectory(test)
endif()
