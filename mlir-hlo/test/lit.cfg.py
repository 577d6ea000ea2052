"""Configures lit. CTest passes the three folders as parameters."""

import os

import lit.formats

config.name = "mlir-hlo"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.test_exec_root = lit_config.params["output"]
config.environment["PATH"] = os.pathsep.join(
    [lit_config.params["tools"], lit_config.params["llvm_tools"], os.environ["PATH"]]
)
