target_sources(MlirHlo PRIVATE
  Arithmetic.cpp
  ArithmeticTypes.cpp
  ExpandMath.cpp
  MathExponential.cpp
  MathRounding.cpp
  MathTrigonometric.cpp
  Number.cpp)
