target_sources(MlirHlo PRIVATE EquivalentFusions.cpp LhloOps.cpp TwinOps.cpp)
