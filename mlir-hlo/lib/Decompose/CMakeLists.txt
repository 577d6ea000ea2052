target_sources(MlirHlo PRIVATE
  Broadcaster.cpp
  CallLibraries.cpp
  Complex.cpp
  DecomposeBatchNorm.cpp
  DecomposeBitcast.cpp
  DecomposeBodies.cpp
  DecomposeBounds.cpp
  DecomposeComplex.cpp
  DecomposeMap.cpp
  ImportLapackCalls.cpp
  DecomposeTopK.cpp
  LegalizeChlo.cpp
  LegalizeShape.cpp
  LibraryCall.cpp
  Tensor.cpp)
target_sources(MlirHlo PRIVATE
  DecomposeRandom.cpp
  DecomposeShorthands.cpp
  Groups.cpp
  RandomBits.cpp
  Shaping.cpp)
target_sources(MlirHlo PRIVATE
  Lists.cpp
  TranslateAffine.cpp
  TranslateArith.cpp
  TranslateBroadcast.cpp
  TranslateMath.cpp
  TranslateRanges.cpp
  TranslateScf.cpp
  TranslateShape.cpp
  TranslateTensor.cpp
  Translator.cpp)
