disc_tablegen(MlirHlo Passes.td Passes.h.inc "-gen-pass-decls -name Unranked")
