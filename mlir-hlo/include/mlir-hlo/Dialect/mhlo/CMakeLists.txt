disc_tablegen(MlirHlo HloAttrs.td
  HloDialect.h.inc -gen-dialect-decls
  HloDialect.cpp.inc -gen-dialect-defs
  HloEnums.h.inc -gen-enum-decls
  HloEnums.cpp.inc -gen-enum-defs
  HloAttrs.h.inc "-gen-attrdef-decls -attrdefs-dialect=mhlo"
  HloAttrs.cpp.inc "-gen-attrdef-defs -attrdefs-dialect=mhlo")
disc_tablegen(MlirHlo HloBase.td
  HloInterfaces.h.inc -gen-op-interface-decls
  HloInterfaces.cpp.inc -gen-op-interface-defs)
disc_tablegen(MlirHlo HloOps.td
  HloOps.h.inc -gen-op-decls
  HloOps.cpp.inc -gen-op-defs)
