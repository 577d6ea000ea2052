target_sources(MlirHlo PRIVATE
  BufferBodies.cpp
  EquivalentFusions.cpp
  FusionOp.cpp
  LhloOps.cpp
  RowMajor.cpp
  Syntax.cpp
  TwinOps.cpp
  Twins.cpp)
