# An install has the layout of the build folder, and may be moved: bin/, lib/ and lib/disc/KIND/.
# Its components are `runtime`, `compiler` and `development`.

# disc_install(<target> <component> <folder> [<option of install(TARGETS)>...])
# Installs `target` in that folder, from where it finds the libraries in lib/.
function(disc_install target component folder)
  file(RELATIVE_PATH libraries /${folder} /lib)
  set_target_properties(${target} PROPERTIES
    INSTALL_RPATH $ORIGIN/${libraries}
    # LLVM stays where it is.
    INSTALL_RPATH_USE_LINK_PATH ON
    # Else CMake pads the build's search path with empty entries, which mean the current folder.
    BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${target} DESTINATION ${folder} COMPONENT ${component} ${ARGN})
endfunction()
