# Builds the `disc` package in this folder's build directory.

set(venv_python ${PROJECT_BINARY_DIR}/venv/bin/python)
if(NOT Python_EXECUTABLE AND EXISTS ${venv_python})
  set(Python_EXECUTABLE ${venv_python})
endif()
find_package(Python 3.11 COMPONENTS Interpreter Development.Module NumPy)
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind CONFIG QUIET)
endif()
if(NOT nanobind_FOUND)
  set(problem "the Python package needs Python's headers, NumPy and nanobind")
  if(SKBUILD)
    message(FATAL_ERROR "Cannot build a wheel: ${problem}")
  endif()
  message(STATUS "Skipping Python: ${problem}")
  return()
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/disc)
nanobind_add_module(disc_python NOMINSIZE NB_SUPPRESS_WARNINGS
  native/Arrays.cpp native/DLPack.cpp native/Kinds.cpp native/Module.cpp
  native/Profile.cpp native/Tensor.cpp)
target_link_libraries(disc_python PRIVATE disc_runtime DiscRuntimeSupport Python::NumPy)
set_target_properties(disc_python PROPERTIES
  OUTPUT_NAME _native
  LIBRARY_OUTPUT_DIRECTORY ${package}
  DISC_PYTHON_EXECUTABLE ${Python_EXECUTABLE})

# In a wheel, the package's folder is the prefix of the install.
if(SKBUILD)
  disc_install(disc_python python .)
  return()
endif()

# The package's sources are linked, so an edit needs no build. The tools are in bin/, as in a wheel.
file(GLOB old_entries ${package}/*)
list(FILTER old_entries EXCLUDE REGEX "\\.so$")
file(REMOVE_RECURSE ${old_entries} ${package}/bin)
file(GLOB entries CONFIGURE_DEPENDS disc/*)
list(FILTER entries EXCLUDE REGEX "/__pycache__$")
file(MAKE_DIRECTORY ${package})
foreach(entry IN LISTS entries ITEMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  cmake_path(GET entry FILENAME name)
  file(CREATE_LINK ${entry} ${package}/${name} SYMBOLIC)
endforeach()
