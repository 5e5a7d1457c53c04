#!/usr/bin/env bash
# Builds swsearch and runs its tests. Those that need a GPU are skipped without one. Arguments go to CMake.
source "$(dirname "$0")/common.sh"

install_packages "${test_packages[@]}"
build -DSWSEARCH_TESTS=ON "$@"
ctest --preset release --parallel "$(nproc)"
