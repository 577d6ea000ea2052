# Builds DISC and installs the peers. `run_module` then runs a Python module among them.
source "$(dirname "${BASH_SOURCE[0]}")/../utils/setup.sh"

{
  build
  # Inductor compiles its kernels with g++.
  install_packages g++
  install_python_packages build/venv-frameworks benchmarks/requirements.txt
} >&2

run_module() { PYTHONPATH=build/python exec build/venv-frameworks/bin/python -m "$@"; }
