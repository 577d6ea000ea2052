target_sources(MlirHlo PRIVATE
  Broadcaster.cpp
  CallLibraries.cpp
  Complex.cpp
  DecomposeBatchNorm.cpp
  DecomposeBitcast.cpp
  DecomposeComplex.cpp
  DecomposeMap.cpp
  ImportLapackCalls.cpp
  DecomposeTopK.cpp
  LegalizeChlo.cpp
  LibraryCall.cpp
  Tensor.cpp)
