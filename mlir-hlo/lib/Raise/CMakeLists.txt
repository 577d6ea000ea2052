target_sources(MlirHlo PRIVATE
  BufferOps.cpp
  ControlFlow.cpp
  DeclaredShapes.cpp
  HloOps.cpp
  Indices.cpp
  Junction.cpp
  LhloLegalizeToHlo.cpp
  Memory.cpp
  Raiser.cpp
  Reinterpret.cpp
  Views.cpp)
