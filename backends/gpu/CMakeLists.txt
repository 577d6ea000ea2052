disc_add_compiler_library(DiscGpu
  lib/EmulateSubgroups.cpp
  lib/FusionCode.cpp
  lib/GenerateKernels.cpp
  lib/Kernel.cpp
  lib/Scalarize.cpp
  lib/Schedules/Column.cpp
  lib/Schedules/Contraction.cpp
  lib/Schedules/Folder.cpp
  lib/Schedules/Loop.cpp
  lib/Schedules/Row.cpp
  lib/Schedules/Scan.cpp
  lib/Schedules/Scatter.cpp
  lib/Schedules/Sort.cpp
  lib/Schedules/Team.cpp
  lib/Schedules/Transpose.cpp
  lib/Target.cpp)
target_link_libraries(DiscGpu PUBLIC DiscKernels)
target_include_directories(DiscGpu PRIVATE lib ${PROJECT_SOURCE_DIR}/runtime/include)

add_subdirectory(include/disc/Gpu)
