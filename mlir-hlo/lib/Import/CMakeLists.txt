target_sources(MlirHlo PRIVATE
  InferSymbolicShapes.cpp Inline.cpp LegalizeStablehlo.cpp Normalize.cpp Parser.cpp Pipeline.cpp
  Evaluator.cpp MaterializeShapes.cpp Messages.cpp ShapeAnalysis.cpp Solver.cpp)
target_sources(MlirHlo PRIVATE
  ControlFlowShapes.cpp DoomedRegions.cpp DynamicMovement.cpp FlattenTuples.cpp ForwardInvariants.cpp Stages.cpp)
target_sources(MlirHlo PRIVATE DynamicWindows.cpp)
target_sources(MlirHlo PRIVATE AdaptText.cpp ForeignBytecode.cpp)
