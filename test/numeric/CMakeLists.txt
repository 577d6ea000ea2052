if(NOT TARGET disc_python OR NOT cpu IN_LIST DISC_ENABLED_BACKENDS)
  message(STATUS "Skipping the numeric corpus: it needs the Python package and the CPU backend")
  return()
endif()

get_target_property(python disc_python DISC_PYTHON_EXECUTABLE)
add_test(NAME numeric-cpu COMMAND ${python} -m pytest ${CMAKE_CURRENT_SOURCE_DIR} --target=cpu)
set_property(TEST numeric-cpu PROPERTY ENVIRONMENT_MODIFICATION
  PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python)
