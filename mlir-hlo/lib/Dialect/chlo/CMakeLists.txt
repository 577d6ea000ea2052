target_sources(MlirHlo PRIVATE ChloOps.cpp RaggedDotOp.cpp ScanOp.cpp)
