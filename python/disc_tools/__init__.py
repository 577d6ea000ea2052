"""What pip puts on the PATH. It is not part of `disc`, since importing that takes a while."""

import importlib.util
import os
import signal
import sys
from functools import partial


def _become(name: str) -> None:
    package = importlib.util.find_spec("disc")
    assert package is not None
    tool = os.path.join(os.path.dirname(str(package.origin)), "bin", name)
    if not os.path.exists(tool):
        sys.exit(f"{name}: error: this tool is not part of a runtime-only install")
    # Python ignores this signal, and the tool would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(tool, [name, *sys.argv[1:]])


compile = partial(_become, "disc-compile")
lsp_server = partial(_become, "disc-lsp-server")
opt = partial(_become, "disc-opt")
run = partial(_become, "disc-run")
