target_sources(MlirHlo PRIVATE
  AssignLayouts.cpp
  AttentionFusion.cpp
  FormFma.cpp
  Fusion.cpp
  FusionPlan.cpp
  HoistWeights.cpp
  NormalizeContractions.cpp
  Pipeline.cpp
  Simplify.cpp
  WeightAnalysis.cpp)
