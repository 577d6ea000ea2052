disc_tablegen(DiscRal Passes.td Passes.h.inc "-gen-pass-decls -name DiscRal")
