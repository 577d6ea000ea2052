target_sources(MlirHlo PRIVATE Spellings.cpp)
