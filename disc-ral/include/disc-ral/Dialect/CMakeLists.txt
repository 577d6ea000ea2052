disc_tablegen(DiscRal RalOps.td
  RalDialect.h.inc "-gen-dialect-decls -dialect=disc_ral"
  RalDialect.cpp.inc "-gen-dialect-defs -dialect=disc_ral"
  RalAttrs.h.inc "-gen-attrdef-decls -attrdefs-dialect=disc_ral"
  RalAttrs.cpp.inc "-gen-attrdef-defs -attrdefs-dialect=disc_ral"
  RalTypes.h.inc "-gen-typedef-decls -typedefs-dialect=disc_ral"
  RalTypes.cpp.inc "-gen-typedef-defs -typedefs-dialect=disc_ral"
  RalOps.h.inc "-gen-op-decls"
  RalOps.cpp.inc "-gen-op-defs")
