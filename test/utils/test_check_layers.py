"""utils/check-layers, on small projects that keep or break each rule."""

import subprocess
import sys
from pathlib import Path

import pytest

UTILS = Path(__file__).parents[2] / "utils"

HEADERS = {
    "runtime/include/disc/runtime.h": "",
    "mlir-hlo/include/mlir-hlo/Ops.h": "",
    "disc-ral/include/disc-ral/Ops.h": "",
    "disc-ral/include/disc-ral/Ops.td": "",
    "plugins/include/disc/Version.h.in": "",
    "backends/cpu/Tile.h": "",
}


def check_layers(root, files, links=None):
    """Lays out a project, with a library in each folder of `links`, and checks it."""
    links = links or {}
    project = ["cmake_minimum_required(VERSION 3.25)", "project(Sample NONE)"]
    project += [f"add_subdirectory({folder})" for folder in links]
    project += [f'add_subdirectory("{UTILS}" utils)']
    files = {**HEADERS, **files, "CMakeLists.txt": "\n".join(project)}
    for folder, libraries in links.items():
        target = Path(folder).name
        files[f"{folder}/CMakeLists.txt"] = (
            f"add_library({target} INTERFACE)\n"
            f"target_link_libraries({target} INTERFACE {libraries})"
        )
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    python = f"-DPython_EXECUTABLE={sys.executable}"
    subprocess.run(["cmake", "-GNinja", "-S", root, "-B", root / "build", python], check=True)
    command = [UTILS / "check-layers", "--root", root, "--links", root / "build/utils/links.tsv"]
    return subprocess.run([sys.executable, *command], capture_output=True, text=True, check=False)


def test_accepts_a_project_in_order(tmp_path):
    files = {
        "disc-ral/A.cpp": '#include "mlir-hlo/Ops.h"\n#include <disc/runtime.h> // As for CUDA.',
        "disc-ral/A.td": "let description = [{ Launches on `vulkan`. }];",
        "mlir-hlo/A.cpp": '#include "llvm/ADT/Twine.h"\n#include "Ops.h"',
        "backends/cpu/A.cpp": '#include "Tile.h"\nauto name = "cpu";',
    }
    links = {"runtime": "m", "mlir-hlo": "MLIR", "disc-ral": "mlir-hlo runtime"}
    result = check_layers(tmp_path, files, links)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("mlir-hlo/A.cpp", '#include "disc-ral/Ops.h"', "which is in disc-ral"),
        ("mlir-hlo/A.cpp", '#include "disc-ral/Ops.h.inc"', "which is in disc-ral"),
        ("mlir-hlo/A.td", 'include "disc-ral/Ops.td"', "which is in disc-ral"),
        ("mlir-hlo/A.cpp", "#include <disc/runtime.h>", "which is in runtime"),
        ("disc-ral/A.cpp", '#include "disc/Version.h"', "which is in plugins"),
        ("plugins/A.cpp", '#include "../backends/cpu/Tile.h"', "which is in backends"),
        ("runtime/A.cpp", '#include "llvm/ADT/Twine.h"', "which is LLVM's"),
        ("mlir-hlo/A.cpp", "bool isCuda();", "may not name a device: Cuda"),
        ("plugins/A.cpp", 'if (path == "//" || name == "cpu")', 'may not name a device: "cpu"'),
    ],
)
def test_refuses_a_source(tmp_path, name, text, message):
    result = check_layers(tmp_path, {name: f"/* One.\nTwo. */\n{text}\n"})
    assert result.returncode == 1
    assert result.stdout.startswith(f"{name}:3: error: ")
    assert message in result.stdout


@pytest.mark.parametrize(
    ("links", "message"),
    [
        ({"plugins": "cpu", "backends/cpu": ""}, "plugins may not link cpu, which is in backends"),
        ({"runtime": "$<$<CONFIG:Debug>:plugins>", "plugins": ""}, "may not link plugins"),
        ({"runtime": "LLVMSupport"}, "may not link LLVMSupport, which brings LLVM"),
        ({"python": "plugins", "plugins": ""}, "may not link plugins, which brings LLVM"),
    ],
)
def test_refuses_a_link(tmp_path, links, message):
    result = check_layers(tmp_path, {}, links)
    assert result.returncode == 1
    assert message in result.stdout
