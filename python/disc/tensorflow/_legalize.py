"""A script that runs TensorFlow's MLIR passes, from standard input to standard output.

    python _legalize.py FOLDER_OF_TENSORFLOW PIPELINE

Those passes abort on some dynamic shapes, so they get a process of their own. It loads only two
extension modules, in a tenth of the time that importing TensorFlow takes.
"""

import sys

_STATUS_CODES = range(1, 17)

if __name__ == "__main__":
    _, folder, pipeline = sys.argv
    sys.path.append(f"{folder}/python")
    errors = __import__("_pywrap_py_exception_registry")
    errors.PyExceptionRegistry_Init(dict.fromkeys(_STATUS_CODES, RuntimeError))
    passes = __import__("_pywrap_mlir")
    try:
        sys.stdout.write(passes.ExperimentalRunPassPipeline(sys.stdin.read(), pipeline, False))
    except RuntimeError as error:
        sys.exit(" ".join(map(str, error.args)))
