# The libraries of functions that models call. What they are built on comes from PyPI.
find_package(Python REQUIRED COMPONENTS Interpreter)

# Sets `folder` to where `pip ARGN... FOLDER PACKAGE` has put a package. It runs once a version.
function(disc_fetch_package folder package)
  string(REPLACE == - name ${package})
  set(path ${PROJECT_BINARY_DIR}/packages/${name})
  if(NOT EXISTS ${path})
    message(NOTICE "Fetching ${package}")
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${Python_EXECUTABLE} -m pip
      ${ARGN} ${path}.part --quiet --disable-pip-version-check --no-deps ${package})
    file(RENAME ${path}.part ${path})
  endif()
  set(${folder} ${path} PARENT_SCOPE)
endfunction()

add_library(DiscLibrarySupport STATIC support/Call.cpp support/Gate.cpp)
target_link_libraries(DiscLibrarySupport PUBLIC DiscRuntimeSupport)

# Adds the library `name`, where the runtime looks for it.
function(disc_add_library name)
  disc_add_module(disc_library_${name} libraries ${name} ${ARGN})
  target_link_libraries(disc_library_${name} PRIVATE DiscLibrarySupport)
endfunction()

add_subdirectory(fft)
add_subdirectory(lapack)
