target_sources(MlirHlo PRIVATE
  Aliasing.cpp
  Bridges.cpp
  Copies.cpp
  CopyRemoval.cpp
  HandOverBuffers.cpp
  LegalizeTensorLoadOp.cpp
  LegalizeToLhlo.cpp
  OutputArguments.cpp
  Results.cpp)
