target_sources(MlirHlo PRIVATE OpKinds.cpp Reify.cpp)
