target_sources(MlirHlo PRIVATE
  HloAttrs.cpp HloDialect.cpp HloOps.cpp ReduceSyntax.cpp ShapeContext.cpp Shapes.cpp Syntax.cpp)
