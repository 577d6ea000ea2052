target_sources(DiscRal PRIVATE Artifact.cpp Files.cpp Header.cpp Linker.cpp NativeCode.cpp
  Object.cpp ObjectTable.cpp Signature.cpp)

find_package(LLD REQUIRED CONFIG PATHS ${LLVM_LIBRARY_DIR}/cmake/lld NO_DEFAULT_PATH)
target_link_libraries(DiscRal PRIVATE lldELF)

# See discKeepCommandLineOptions in Linker.cpp.
set(reset_options _ZN4llvm2cl25ResetAllOptionOccurrencesEv)
target_link_options(DiscRal PRIVATE LINKER:--exclude-libs,ALL LINKER:--wrap=${reset_options}
  LINKER:--defsym=__wrap_${reset_options}=discKeepCommandLineOptions)
