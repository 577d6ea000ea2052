"""Configures lit. CTest passes the folders and the backends as parameters."""

import os
import shutil
import sys
from pathlib import Path

import lit.formats

build = Path(lit_config.params["build"]).resolve()
source = Path(__file__).parent
backends = [name for name in lit_config.params["backends"].split(",") if name]
plugins = build / "lib/disc/plugins"

config.name = "disc"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.test_exec_root = str(build / "test")
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), lit_config.params["llvm_tools"], os.environ["PATH"]]
)
config.environment["CUDA_HOME"] = os.environ.get("CUDA_HOME", "")

# A backend's own suite runs only if it is built, and that of shared code if any of its users is.
# The first of those is `%NAME-plugin`. Elsewhere, say `REQUIRES: NAME`.
users = {"gpu": ["spirv", "rocdl", "nvvm"], "llvm-gpu": ["rocdl", "nvvm"]}
suites = set(backends)
for shared, names in users.items():
    if user := next((name for name in names if name in backends), None):
        suites.add(shared)
        config.substitutions.append((f"%{shared}-plugin", str(plugins / f"{user}.so")))
config.available_features.update(suites)
config.excludes = ["Inputs"] + [
    suite.name for suite in source.glob("backends/*/") if suite.name not in suites
]

# The vendors' own packers, with which ours are compared where they are installed.
for tool in ("fatbinary", "clang-offload-bundler"):
    if shutil.which(tool, path=config.environment["PATH"]):
        config.available_features.add(tool)

config.substitutions += [
    ("%tools", str(build / "bin")),
    ("%plugins", str(plugins)),
    ("%test-plugins", str(build / "test/plugins")),
    ("%python", sys.executable),
    ("%llvm-gpu-inputs", str(source / "backends/llvm-gpu/Inputs")),
    ("%check-stages", f"{sys.executable} {source / 'tools/Inputs/check_stages.py'}"),
    ("%root", str(source.parent)),
    ("%llvm-include", str(Path(lit_config.params["llvm_tools"]).parent / "include")),
    ("%manifest", f"{sys.executable} {source / 'tools/Inputs/print_manifest.py'}"),
]
