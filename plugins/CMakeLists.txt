include(${CMAKE_CURRENT_LIST_DIR}/../cmake/DiscCompiler.cmake)

disc_add_compiler_library(DiscPlugins
  lib/Backend.cpp
  lib/Compiler.cpp
  lib/Loading.cpp
  lib/Pipeline.cpp
  lib/Progress.cpp
  lib/ProgressChecks.cpp
  lib/Registration.cpp
  lib/SelectEntry.cpp)
target_link_libraries(DiscPlugins PUBLIC DiscRal)
foreach(library MlirHlo DiscRal DiscPlugins)
  disc_install(${library} compiler lib)
endforeach()
target_include_directories(DiscPlugins PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)

add_subdirectory(include/disc/Plugins)

# disc_add_backend(<name> <source>...)
# Adds the target disc-backend-<name>, which builds lib/disc/plugins/<name>.so.
function(disc_add_backend name)
  set(target disc-backend-${name})
  add_library(${target} MODULE ${ARGN})
  disc_use_mlir(${target})
  target_link_libraries(${target} PRIVATE DiscPlugins)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/disc/plugins)
endfunction()
