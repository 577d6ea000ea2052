include(${PROJECT_SOURCE_DIR}/cmake/DiscVulkanTests.cmake)

if(cpu IN_LIST DISC_ENABLED_BACKENDS)
  list(APPEND targets --target=cpu)
  list(APPEND plugins disc-backend-cpu)
  add_test(NAME example-objects-cpu COMMAND nearest cpu)
endif()
if(spirv IN_LIST DISC_ENABLED_BACKENDS)
  list(APPEND targets --target=vulkan)
  list(APPEND plugins disc-backend-spirv)
endif()
if(NOT targets)
  return()
endif()

add_executable(nearest nearest.c)
target_link_libraries(nearest PRIVATE disc_runtime)
target_include_directories(nearest SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(nearest PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)

# Compiles NAME.mlir, with any further flags, and links it into the program.
function(add_model name)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${name}.mlir)
  add_custom_command(OUTPUT ${name}.o ${name}.h
    COMMAND disc-compile ${source} --emit=object ${targets} ${ARGN} -o ${name}.o
    DEPENDS ${source} disc-compile ${plugins})
  target_sources(nearest PRIVATE ${name}.o ${name}.h)
endfunction()

add_model(project --weight=0=matrix)
add_model(closest)

if(spirv IN_LIST DISC_ENABLED_BACKENDS)
  disc_add_vulkan_test(NAME example-objects-vulkan COMMAND nearest vulkan)
endif()
