target_sources(MlirHlo PRIVATE
  BodyLowering.cpp
  Buffers.cpp
  DynamicShapes.cpp
  Generic.cpp
  Leftovers.cpp
  LegalizeToLinalg.cpp
  Movement.cpp
  Reductions.cpp
  Windows.cpp)
