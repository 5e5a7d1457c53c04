#!/usr/bin/env bash
# Checks the format of all code and runs the linters.
source "$(dirname "$0")/common.sh"

install_packages "${build_packages[@]}" "${test_packages[@]}" git clang-format-22 clang-tidy-22 libomp-22-dev shellcheck python3-venv
files() { git ls-files --cached --others --exclude-standard -- "$@"; }

files '*.cpp' '*.hpp' '*.cu' '*.cuh' | xargs clang-format-22 --dry-run --Werror
files '*.sh' '*.sbatch' '*.bash' .ci/run | xargs shellcheck --external-sources --shell=bash --source-path=SCRIPTDIR

python3 -m venv build/venv
build/venv/bin/pip install --quiet ruff==0.14.0 mypy==1.18.2 matplotlib==3.10.7
build/venv/bin/ruff format --check
build/venv/bin/ruff check
build/venv/bin/mypy --strict bench

PATH=$PATH:/usr/local/cuda/bin
cmake --preset release --log-level=WARNING -B build/lint -DSWSEARCH_TESTS=ON
tidy=(clang-tidy-22 --quiet)
# clang cannot parse SeqAn3, which one small file includes.
sources=$(files '*.cpp' ':!tests/support/seqan3_oracle.cpp' ':!examples')
if nvcc=$(grep -oP '^CMAKE_CUDA_COMPILER:\w+=\K/.*' build/lint/CMakeCache.txt); then
    cuda=$(dirname "$(dirname "$(realpath "$nvcc")")")
    files '*.cu' | xargs -P "$(nproc)" -I{} "${tidy[@]}" {} -- -x cuda --cuda-host-only --cuda-path="$cuda" \
        -Wno-unknown-cuda-version -std=c++20 -I. -fopenmp -isystem "$cuda/include/cccl"
else
    sources=$(grep -vE 'cuda|/gpu_worker|bench/scheduler/(product|compare)' <<<"$sources")
fi
"${tidy[@]}" examples/search/search.cpp -- -std=c++20 -Iapi
xargs -P "$(nproc)" -n 1 "${tidy[@]}" -p build/lint <<<"$sources"
