# DUCC as a whole is under the GPL. The files of its FFT, the only ones that are compiled here, are
# also under the 3-clause BSD licence.
disc_fetch_package(ducc ducc0==0.42.0 download --no-binary ducc0 --dest)
if(NOT EXISTS ${ducc}/ducc0-0.42.0)
  file(ARCHIVE_EXTRACT INPUT ${ducc}/ducc0-0.42.0.tar.gz DESTINATION ${ducc} PATTERNS */src/ducc0)
endif()
set(ducc ${ducc}/ducc0-0.42.0/src)

disc_add_library(fft Instances.cpp Library.cpp Threads.cpp
  ${ducc}/ducc0/infra/mav.cc ${ducc}/ducc0/infra/threading.cc)
target_include_directories(disc_library_fft PRIVATE .)
target_include_directories(disc_library_fft SYSTEM PRIVATE ${ducc})
target_compile_definitions(disc_library_fft PRIVATE DUCC0_CUSTOM_LOWLEVEL_THREADING)
# Its licence is in no file of its own, but at the head of this one.
install(FILES ${ducc}/ducc0/fft/fft.h DESTINATION share/disc/licenses/ducc COMPONENT runtime)
