if(TARGET disc_python AND TARGET disc-backend-cpu)
  get_target_property(python disc_python DISC_PYTHON_EXECUTABLE)
  add_test(NAME example-attention COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/run.py)
  set_tests_properties(example-attention PROPERTIES
    ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
