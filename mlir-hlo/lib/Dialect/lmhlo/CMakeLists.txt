target_sources(MlirHlo PRIVATE
  BufferBodies.cpp
  EquivalentFusions.cpp
  FusionOp.cpp
  LhloOps.cpp
  Syntax.cpp
  TwinOps.cpp
  Twins.cpp)
