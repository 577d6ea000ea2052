if(NOT TARGET disc_python OR NOT cpu IN_LIST DISC_ENABLED_BACKENDS)
  message(STATUS "Skipping the Python tests: they need the Python package and the CPU backend")
  return()
endif()

get_target_property(python disc_python DISC_PYTHON_EXECUTABLE)
add_test(NAME python COMMAND ${python} -m pytest ${CMAKE_CURRENT_SOURCE_DIR})
set_property(TEST python PROPERTY ENVIRONMENT_MODIFICATION
  PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python
  PATH=path_list_prepend:$<TARGET_FILE_DIR:disc-run>)
