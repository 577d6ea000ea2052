target_sources(MlirHlo PRIVATE LhloLegalizeToHlo.cpp)
