configure_file(Version.h.in Version.h)
disc_tablegen(DiscPlugins Passes.td Passes.h.inc "-gen-pass-decls -name Disc")
