target_sources(MlirHlo PRIVATE ExtentSources.cpp JoinTypes.cpp OpKinds.cpp Reify.cpp)
