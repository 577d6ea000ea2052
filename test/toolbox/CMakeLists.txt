if(NOT TARGET disc_python)
  message(STATUS "Skipping the tests of single passes: they need the Python package")
  return()
endif()
include(${PROJECT_SOURCE_DIR}/cmake/DiscVulkanTests.cmake)

get_target_property(python disc_python DISC_PYTHON_EXECUTABLE)
set(pytest ${python} -m pytest ${CMAKE_CURRENT_SOURCE_DIR})
if(cpu IN_LIST DISC_ENABLED_BACKENDS)
  add_test(NAME toolbox-cpu COMMAND ${pytest} --device=cpu)
endif()
if(spirv IN_LIST DISC_ENABLED_BACKENDS)
  disc_add_vulkan_test(NAME toolbox-vulkan COMMAND ${pytest} --device=vulkan)
endif()

get_directory_property(tests TESTS)
set_property(TEST ${tests} PROPERTY ENVIRONMENT_MODIFICATION
  PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python
  LLVM_PREFIX=set:${LLVM_BINARY_DIR}
  PATH=path_list_prepend:$<TARGET_FILE_DIR:disc-opt>)
