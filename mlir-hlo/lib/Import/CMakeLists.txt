target_sources(MlirHlo PRIVATE
  InferSymbolicShapes.cpp Inline.cpp LegalizeStablehlo.cpp Normalize.cpp Parser.cpp Pipeline.cpp
  Evaluator.cpp MaterializeShapes.cpp Messages.cpp ShapeAnalysis.cpp Solver.cpp)
