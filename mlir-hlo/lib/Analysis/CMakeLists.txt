target_sources(MlirHlo PRIVATE OpKinds.cpp)
