# The steps that the project's scripts share. They source this file, which moves
# them to the project's root.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# The project's own compilations stay out of the user's cache.
export DISC_CACHE_MB=0

# install_packages PACKAGE...: installs those of the Debian packages that are missing.
install_packages() {
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get)
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing Debian packages: ${missing[*]}"
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  # A source that is out of reach matters only if it has one of our packages, and then the
  # installation fails.
  "${apt[@]}" update -qq || true
  "${apt[@]}" install -qqy --no-install-recommends "${missing[@]}"
}

# install_python_packages VENV FILE: makes the environment meet the file's requirements.
install_python_packages() {
  if [[ ! -x $1/bin/pip ]]; then
    echo "Creating the Python environment $1"
    /usr/bin/python3 -m venv "$1"
  fi
  "$1/bin/pip" install --disable-pip-version-check --progress-bar off -r "$2" |
    sed -nu '/^Installing\|^Successfully installed/p'
}

# install_frameworks VENV FILE: the same, by uv. PyPI's PyTorch is 5 GB, which uv unpacks in parallel.
install_frameworks() {
  install_python_packages "$1" <(echo uv==0.14.0)
  "$1/bin/uv" pip install --quiet --python "$1/bin/python" -r "$2"
}

# Debian's lavapipe cuts long loops short, so the Vulkan driver refuses it.
install_lavapipe() {
  if [[ -d build/lavapipe/share/vulkan ]]; then
    return
  elif command -v micromamba >/dev/null; then
    echo "Installing conda-forge's lavapipe in build/lavapipe"
    micromamba create -qy -p "$PWD/build/lavapipe" -c conda-forge 'mesa-lavapipe>=26.1'
  else
    echo "There is no micromamba to install lavapipe with, so the Vulkan tests need another device"
  fi
}

configure() {
  install_packages $(<utils/packages.txt)
  install_python_packages build/venv utils/requirements.txt
  cmake --preset default --log-level WARNING -DPython_EXECUTABLE="$PWD/build/venv/bin/python"
}

build() {
  configure
  cmake --build --preset default
}
