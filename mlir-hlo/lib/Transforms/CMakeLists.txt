target_sources(MlirHlo PRIVATE
  AssignLayouts.cpp
  AttentionFusion.cpp
  ComputeOnHost.cpp
  ControlFlowToScf.cpp
  FormFma.cpp
  Fusion.cpp
  FusionPlan.cpp
  HoistWeights.cpp
  NormalizeContractions.cpp
  Pipeline.cpp
  ScatterSliceUpdates.cpp
  Simplify.cpp
  SortKeys.cpp
  SortToArgsort.cpp
  WeightAnalysis.cpp)
