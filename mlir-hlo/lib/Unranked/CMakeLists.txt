target_sources(MlirHlo PRIVATE
  DecomposeUnranked.cpp
  PaddedShape.cpp
  RankSpecializationCluster.cpp
  RankSpecializationToScf.cpp
  RefineRanks.cpp
  Specializer.cpp
  TransformUnrankedHlo.cpp)
