target_sources(MlirHlo PRIVATE
  Arithmetic.cpp
  ArithmeticTypes.cpp
  DataMovement.cpp
  ElementEmitter.cpp
  ExpandMath.cpp
  FloatFormats.cpp
  Fold.cpp
  IndexEmitter.cpp
  IndexedWindows.cpp
  MathExponential.cpp
  MathGamma.cpp
  MathHyperbolic.cpp
  MathRounding.cpp
  MathSpecial.cpp
  MathTrigonometric.cpp
  Memory.cpp
  Number.cpp)
