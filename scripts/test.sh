#!/usr/bin/env bash
# Builds swsearch and runs its tests. Those that need a GPU are skipped without one. Arguments go to CMake.
source "$(dirname "$0")/common.sh"

install_packages "${test_packages[@]}"
# shellcheck disable=SC2119  # no further packages
make_venv
build -DSWSEARCH_TESTS=ON "${python_options[@]}" "$@"
ctest --preset release --parallel "$(nproc)"
