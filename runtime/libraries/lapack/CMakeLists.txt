# SciPy's build of OpenBLAS prefixes its symbols, so they cannot clash with another BLAS in the
# process. It picks its kernels by the CPU that it runs on.
disc_fetch_package(openblas scipy-openblas32==0.3.34.481.8 install --root-user-action=ignore --target)
file(GLOB licenses ${openblas}/*.dist-info/licenses/*)
install(FILES ${licenses} DESTINATION share/disc/licenses/openblas COMPONENT runtime)
set(openblas ${openblas}/scipy_openblas32)

# It lies beside the library that needs it, so that the folder can move.
set(folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/disc/libraries)
file(COPY ${openblas}/lib/libscipy_openblas.so DESTINATION ${folder})

disc_add_library(lapack Batch.cpp Eigenproblems.cpp Factorizations.cpp Library.cpp Solvers.cpp)
target_include_directories(disc_library_lapack SYSTEM PRIVATE ${openblas}/include)
target_link_libraries(disc_library_lapack PRIVATE ${folder}/libscipy_openblas.so)
set_property(TARGET disc_library_lapack PROPERTY INSTALL_RPATH $ORIGIN)
install(FILES ${folder}/libscipy_openblas.so DESTINATION lib/disc/libraries COMPONENT runtime)
