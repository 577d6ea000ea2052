target_sources(MlirHlo PRIVATE
  CopyRemoval.cpp
  HandOverBuffers.cpp
  LegalizeTensorLoadOp.cpp
  LegalizeToLhlo.cpp)
