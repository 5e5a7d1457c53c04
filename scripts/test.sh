#!/usr/bin/env bash
# Builds swsearch and runs its tests. Those that need a GPU are skipped without one. Arguments go to CMake.
source "$(dirname "$0")/common.sh"

install_packages libgtest-dev libgmock-dev libseqan3-dev python3-matplotlib \
    python3-biopython python3-numpy samtools emboss-test ncbi-blast+ libopenmpi-dev openmpi-bin
build -DSWSEARCH_TESTS=ON "$@"
ctest --preset release --parallel "$(nproc)"
