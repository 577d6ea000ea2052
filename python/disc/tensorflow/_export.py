"""TensorFlow's own lowering of a graph to HLO."""

import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import tensorflow as tf

import disc
from disc.tensorflow._hlo import rank_stand_ins, replace_stand_ins

_PIPELINE = ",".join(
    [
        "tf-standard-pipeline",
        "tf-functional-control-flow-to-regions",
        "inline",
        "tf-shape-inference",
        "canonicalize",
        # The fallback, to XLA's own kernels, takes many more ops where their shapes are static.
        "xla-legalize-tf{legalize-chlo=false use-tf2xla-fallback=true device-type=XLA_CPU_JIT}",
        "canonicalize",
        "symbol-dce",
    ]
)

_TENSORFLOW_OP = re.compile(r'"tf\.(\w+)"')
_COMPLAINT = re.compile(r"(?:error|Assertion|Check failed|LLVM ERROR):? .*")


def export(concrete: Any) -> str:
    """Gives the HLO of a concrete function that has no state."""
    text = tf.mlir.experimental.convert_function(concrete, pass_pipeline="")
    text = replace_stand_ins(_legalize(rank_stand_ins(text)))
    if left := sorted(set(_TENSORFLOW_OP.findall(text))):
        raise disc.Error(f"TensorFlow cannot lower these ops to HLO here: {', '.join(left)}")
    # The attributes of the module and the function belong to TensorFlow's dialects.
    return re.sub(r"^(module|  func\.func .*) attributes \{.*\} \{$", r"\1 {", text, flags=re.M)


def _legalize(text: str) -> str:
    script = Path(__file__).with_name("_legalize.py")
    done = subprocess.run(
        [sys.executable, "-I", script, Path(tf.__file__).parent, _PIPELINE],
        input=text,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode == 0:
        return done.stdout
    complaint = _COMPLAINT.search(done.stderr)
    cause = complaint[0] if complaint else f"it ended with status {done.returncode}"
    ops = ", ".join(sorted(set(_TENSORFLOW_OP.findall(replace_stand_ins(text)))))
    raise disc.Error(f"TensorFlow's lowering to HLO failed: {cause}\nThe function's ops are {ops}")
