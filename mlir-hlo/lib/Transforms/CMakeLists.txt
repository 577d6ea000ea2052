target_sources(MlirHlo PRIVATE
  AssignLayouts.cpp
  FormFma.cpp
  Fusion.cpp
  FusionPlan.cpp
  HoistWeights.cpp
  NormalizeContractions.cpp
  Pipeline.cpp
  Simplify.cpp
  WeightAnalysis.cpp)
