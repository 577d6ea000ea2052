if(NOT TARGET disc_python)
  message(STATUS "Skipping the numeric corpus: it needs the Python package")
  return()
endif()
include(${PROJECT_SOURCE_DIR}/cmake/DiscVulkanTests.cmake)

get_target_property(python disc_python DISC_PYTHON_EXECUTABLE)
set(pytest ${python} -m pytest)
set(corpus ${CMAKE_CURRENT_SOURCE_DIR})
if(cpu IN_LIST DISC_ENABLED_BACKENDS)
  add_test(NAME numeric-cpu COMMAND ${pytest} ${corpus} --target=cpu)
endif()
if(spirv IN_LIST DISC_ENABLED_BACKENDS)
  disc_add_vulkan_test(NAME numeric-vulkan COMMAND ${pytest} ${corpus} --target=vulkan)
  # Reductions use subgroups, math has to bear emulate32's unfused Fma, and every schedule has to
  # loop past emulate64's small grid.
  disc_add_vulkan_test(NAME numeric-vulkan-emulate32 COMMAND ${pytest} --target=vulkan:emulate32
    ${corpus}/test_gpu_schedules.py ${corpus}/test_math.py
    ${corpus}/test_elementwise.py::test_quotients_and_roots_round_correctly)
  disc_add_vulkan_test(NAME numeric-vulkan-emulate64 COMMAND ${pytest} --target=vulkan:emulate64
    ${corpus}/test_gpu_schedules.py ${corpus}/test_reduce.py ${corpus}/test_schedules.py
    ${corpus}/test_sort.py::test_jax_comparator_is_stable)
  # One artifact runs at any subgroup size. Lavapipe's follows the width of its vectors.
  disc_add_vulkan_test(NAME numeric-vulkan-4-lanes COMMAND ${pytest} --target=vulkan
    ${corpus}/test_gpu_schedules.py -k rows)
  set_property(TEST numeric-vulkan-4-lanes PROPERTY ENVIRONMENT LP_NATIVE_VECTOR_WIDTH=128)
endif()

get_directory_property(tests TESTS)
set_property(TEST ${tests} PROPERTY ENVIRONMENT_MODIFICATION
  PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python)
