target_sources(MlirHlo PRIVATE LegalizeToLhlo.cpp)
