target_sources(DiscRal PRIVATE RalOps.cpp Sites.cpp)
