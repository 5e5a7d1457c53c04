#!/usr/bin/env bash
# Checks the format of all code and runs the linters.
source "$(dirname "$0")/common.sh"

install_packages "${build_packages[@]}" "${test_packages[@]}" git clang-format-22 clang-tidy-22 libomp-22-dev shellcheck
files() { git ls-files --cached --others --exclude-standard -- "$@"; }

files '*.cpp' '*.hpp' '*.cu' '*.cuh' | xargs clang-format-22 --dry-run --Werror
files '*.sh' '*.sbatch' '*.bash' .ci/run | xargs shellcheck --external-sources --shell=bash --source-path=SCRIPTDIR
# tsort fails if folders include each other, however far round.
files '*.cpp' '*.hpp' '*.cu' '*.cuh' ':!tests' | xargs grep -oP '^#include "\K[^"]+(?=/)' | sed -E 's|/[^/]*:| |' |
    tsort >/dev/null

make_venv ruff==0.14.0 mypy==1.18.2 matplotlib==3.10.7 pillow==11.3.0 pandas-stubs==2.2.3.250527 \
    types-tqdm==4.67.0.20250809
build/venv/bin/ruff format --check
build/venv/bin/ruff check
build/venv/bin/mypy --strict bench python/swsearch
# PyTorch is too large to install for its types alone.
build/venv/bin/mypy --strict --ignore-missing-imports --allow-subclassing-any search/context/*.py

PATH=$PATH:/usr/local/cuda/bin
# Most of clang-tidy's time goes to library headers, so it gets each target's sources joined. The analyzer follows the
# sources that a file includes only if its path has this word in it.
folder=build/UnifiedSource
cmake --preset release --log-level=WARNING -B $folder -DSWSEARCH_TESTS=ON -DCMAKE_UNITY_BUILD=ON \
    -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 "${python_options[@]}"
tidy=(clang-tidy-22 --quiet)
# clang cannot parse SeqAn3, which two small files include.
sources=$(files '*.cpp' ':!io/bam/bam_codec.cpp' ':!tests/support/seqan3_oracle.cpp' ':!examples')
if nvcc=$(grep -oP '^CMAKE_CUDA_COMPILER:\w+=\K/.*' $folder/CMakeCache.txt); then
    cuda=$(dirname "$(dirname "$(realpath "$nvcc")")")
    files '*.cu' | xargs -P "$(nproc)" -I{} "${tidy[@]}" {} -- -x cuda --cuda-host-only --cuda-path="$cuda" \
        -Wno-unknown-cuda-version -std=c++20 -I. -fopenmp -isystem "$cuda/include/cccl"
else
    sources=$(grep -vE 'cuda|/gpu_worker|bench/scheduler/(product|compare)' <<<"$sources")
fi
"${tidy[@]}" examples/search/search.cpp -- -std=c++20 -Iapi
joined=$(grep -oP '"file": "\K.*/unity_\d+_cxx\.cxx' $folder/compile_commands.json | xargs grep -LE 'bam_codec|seqan3')
alone=$(grep -vxFf <(xargs grep -ohP "#include \"$PWD/\K[^\"]+" <<<"$joined") <<<"$sources")
# The analyzer takes half of the time, and in tests it follows mostly GoogleTest's macros.
for source in $joined $alone; do
    [[ $source == tests/* || $source == */UnifiedSource/tests/* ]] && skipped=',-clang-analyzer-*' || skipped=
    echo "--checks=-bugprone-suspicious-include$skipped $source"
done | xargs -P "$(nproc)" -L 1 "${tidy[@]}" -p $folder
