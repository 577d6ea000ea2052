disc_add_backend(cpu
  Architecture.cpp
  AttachBinary.cpp
  ExpandMinMax.cpp
  ExportKernels.cpp
  GenerateKernels.cpp
  Kernel.cpp
  OutlineLoops.cpp
  Plugin.cpp
  Schedules/Attention.cpp
  Schedules/Column.cpp
  Schedules/Contraction.cpp
  Schedules/FewRows.cpp
  Schedules/Interleave.cpp
  Schedules/Loop.cpp
  Schedules/OffsetTables.cpp
  Schedules/Packing.cpp
  Schedules/RegisterTile.cpp
  Schedules/Row.cpp
  Schedules/RowSweeps.cpp
  Schedules/Scan.cpp
  Schedules/Scatter.cpp
  Schedules/Shuffles.cpp
  Schedules/Sort.cpp
  Schedules/TileFolder.cpp
  Schedules/Transpose.cpp)
disc_tablegen(disc-backend-cpu Passes.td Passes.h.inc "-gen-pass-decls -name Cpu")
target_link_libraries(disc-backend-cpu PRIVATE DiscKernels)
