# Lists what each target links, for check-layers. This folder comes last, so all targets exist.
set(listing "")
set(folders ${PROJECT_SOURCE_DIR})
while(folders)
  list(POP_FRONT folders folder)
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  list(APPEND folders ${children})
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
  foreach(target IN LISTS targets)
    get_property(private TARGET ${target} PROPERTY LINK_LIBRARIES)
    get_property(public TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
    string(APPEND listing "${target}\t${folder}\t${private};${public}\n")
  endforeach()
endwhile()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/links.tsv "${listing}")

find_package(Python REQUIRED COMPONENTS Interpreter)
add_test(NAME layers COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check-layers
  --links ${CMAKE_CURRENT_BINARY_DIR}/links.tsv)
add_test(NAME utils COMMAND Python::Interpreter -m pytest ${PROJECT_SOURCE_DIR}/test/utils)

include(${PROJECT_SOURCE_DIR}/cmake/DiscCompiler.cmake)
set(op_page Python::Interpreter -m op_page --bin $<TARGET_FILE_DIR:disc-compile>
  --tblgen ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen --include ${MLIR_INCLUDE_DIRS}
  --backends ${DISC_ENABLED_BACKENDS})
add_custom_target(op-page COMMAND ${op_page} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
list(TRANSFORM DISC_ENABLED_BACKENDS PREPEND disc-backend- OUTPUT_VARIABLE plugins)
add_dependencies(op-page disc-compile disc-opt ${plugins})
add_test(NAME op-page COMMAND ${op_page} --check WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
