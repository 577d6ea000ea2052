target_sources(DiscRal PRIVATE
  HostBuilder.cpp
  HostPatterns.cpp
  InjectExecutionContext.cpp
  LowerExtents.cpp
  LowerToLlvm.cpp
  Passes.cpp
  PlaceBuffers.cpp
  PlanMemory.cpp)
