target_sources(MlirHlo PRIVATE ExtentSources.cpp OpKinds.cpp Reify.cpp)
