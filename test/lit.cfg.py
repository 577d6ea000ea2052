"""Configures lit. CTest passes the folders and the backends as parameters."""

import os
import sys
from pathlib import Path

import lit.formats

build = Path(lit_config.params["build"]).resolve()
source = Path(__file__).parent
backends = lit_config.params["backends"].split(",")

config.name = "disc"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.test_exec_root = str(build / "test")
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), lit_config.params["llvm_tools"], os.environ["PATH"]]
)

# A backend's own suite runs only if it is built. Elsewhere, say `REQUIRES: NAME`.
config.available_features.update(backends)
config.excludes = ["Inputs"] + [
    suite.name for suite in source.glob("backends/*/") if suite.name not in backends
]

config.substitutions += [
    ("%plugins", str(build / "lib/disc/plugins")),
    ("%test-plugins", str(build / "test/plugins")),
    ("%manifest", f"{sys.executable} {source / 'tools/Inputs/print_manifest.py'}"),
]
