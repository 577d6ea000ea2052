target_sources(MlirHlo PRIVATE
  Arithmetic.cpp
  ArithmeticTypes.cpp
  DataMovement.cpp
  ElementEmitter.cpp
  ExpandMath.cpp
  IndexEmitter.cpp
  MathExponential.cpp
  MathRounding.cpp
  MathTrigonometric.cpp
  Number.cpp)
