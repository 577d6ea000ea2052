target_sources(MlirHlo PRIVATE
  EquivalentFusions.cpp
  FusionOp.cpp
  LhloOps.cpp
  Syntax.cpp
  TwinOps.cpp
  Twins.cpp)
