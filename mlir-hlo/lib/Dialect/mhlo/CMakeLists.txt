target_sources(MlirHlo PRIVATE CompoundOps.cpp SortRules.cpp
  HloAttrs.cpp HloDialect.cpp HloOps.cpp ReduceSyntax.cpp Shapes.cpp Syntax.cpp
  ShapeContext.cpp ElementwiseRules.cpp IndexingRules.cpp MovementRules.cpp ReductionRules.cpp)
target_sources(MlirHlo PRIVATE ConvolutionSyntax.cpp WindowRules.cpp)
target_sources(MlirHlo PRIVATE ControlFlow.cpp ControlFlowOps.cpp)
target_sources(MlirHlo PRIVATE LibraryOps.cpp)
target_sources(MlirHlo PRIVATE CustomCallOp.cpp Einsum.cpp RandomOps.cpp ShorthandOps.cpp)
