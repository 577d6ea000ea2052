add_executable(distance distance.c)
target_link_libraries(distance PRIVATE disc_runtime)
set_target_properties(distance PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)

if(cpu IN_LIST DISC_ENABLED_BACKENDS)
  add_test(NAME example-c-compile
    COMMAND disc-compile ${CMAKE_CURRENT_SOURCE_DIR}/distance.mlir --target=cpu -o distance.disc)
  add_test(NAME example-c COMMAND distance distance.disc)
  set_tests_properties(example-c-compile PROPERTIES FIXTURES_SETUP distance)
  set_tests_properties(example-c PROPERTIES FIXTURES_REQUIRED distance)
endif()
