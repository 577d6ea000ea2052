disc_tablegen(MlirHlo Passes.td ImportPasses.h.inc "-gen-pass-decls -name Import")
