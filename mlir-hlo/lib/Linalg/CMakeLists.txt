target_sources(MlirHlo PRIVATE LegalizeToLinalg.cpp)
