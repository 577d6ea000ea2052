disc_tablegen(MlirHlo LhloBase.td
  LhloInterfaces.h.inc -gen-op-interface-decls
  LhloInterfaces.cpp.inc -gen-op-interface-defs)
disc_tablegen(MlirHlo LhloOps.td
  LhloDialect.h.inc "-gen-dialect-decls -dialect=lmhlo"
  LhloDialect.cpp.inc "-gen-dialect-defs -dialect=lmhlo"
  LhloOps.h.inc -gen-op-decls
  LhloOps.cpp.inc -gen-op-defs)
disc_tablegen(MlirHlo TwinOps.td
  TwinOps.h.inc "-gen-op-decls -op-include-regex=^lmhlo"
  TwinOps.cpp.inc "-gen-op-defs -op-include-regex=^lmhlo")
