# Shared by the other scripts, which source it. It leaves them in the top folder of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Installs whichever of the named Debian packages are missing.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not a Debian system, so these packages, or their equivalents, are taken to be there: $*"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
            missing+=("$package")
        fi
    done
    if ((${#missing[@]} > 0)); then
        echo "Installing missing packages: ${missing[*]}"
        ((EUID == 0)) || as_root=(sudo)
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
    fi
}

build_packages=(g++ cmake ninja-build libhwy-dev libcli11-dev libfmt-dev nlohmann-json3-dev libxxhash-dev
    libarchive-dev zlib1g-dev libdeflate-dev libisal-dev libbz2-dev liblzma-dev libzstd-dev libsqlite3-dev libseqan3-dev)
# shellcheck disable=SC2034  # for the scripts that source this
test_packages=(libgtest-dev libgmock-dev python3-matplotlib python3-biopython python3-numpy python3-dev python3-venv
    samtools emboss-test libbio-perl-perl ncbi-blast+ proteinortho hhsuite libopenmpi-dev openmpi-bin chromium)
# shellcheck disable=SC2034
clang_packages=(clang-22 libclang-rt-22-dev libomp-22-dev)

# Makes build/venv, for which the options that follow build the Python package.
make_venv() {
    /usr/bin/python3 -m venv --system-site-packages build/venv
    build/venv/bin/pip install --quiet -r tests/python/requirements.txt "$@"
}
# shellcheck disable=SC2034
python_options=(-DSWSEARCH_PYTHON=ON "-DPython_EXECUTABLE=$PWD/build/venv/bin/python")

# Builds build/swsearch. Arguments go to CMake.
build() {
    install_packages "${build_packages[@]}"
    PATH=$PATH:/usr/local/cuda/bin
    if ! command -v "${CUDACXX:-nvcc}" >/dev/null; then
        echo "There is no nvcc, so swsearch is built for the CPU alone."
    fi
    cmake --preset release --log-level=WARNING "$@"
    cmake --build --preset release
}
