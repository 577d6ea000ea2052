target_sources(MlirHlo PRIVATE Expr.cpp ExprEmitter.cpp ExprSyntax.cpp Facts.cpp
  Indexing.cpp)
