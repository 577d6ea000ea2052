include(${CMAKE_CURRENT_LIST_DIR}/../cmake/DiscCompiler.cmake)

# A backend is a folder here that calls disc_add_backend.
file(GLOB available CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM available REPLACE /CMakeLists.txt "")

set(DISC_BACKENDS all CACHE STRING "The backends to build: all, or a list of folders in backends/")
if(DISC_BACKENDS STREQUAL all)
  set(DISC_BACKENDS "${available}")
endif()

foreach(backend IN LISTS DISC_BACKENDS)
  if(NOT backend IN_LIST available)
    message(FATAL_ERROR "DISC_BACKENDS names '${backend}', but the backends are: ${available}")
  endif()
  add_subdirectory(${backend})
endforeach()
set(DISC_ENABLED_BACKENDS ${DISC_BACKENDS} PARENT_SCOPE)
