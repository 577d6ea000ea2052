disc_add_compiler_library(DiscKernels
  lib/Geometry.cpp
  lib/KernelBuilder.cpp
  lib/Merger.cpp
  lib/Records.cpp
  lib/RowPlan.cpp
  lib/ScheduledFusion.cpp
  lib/Work.cpp)
target_link_libraries(DiscKernels PUBLIC DiscPlugins)
