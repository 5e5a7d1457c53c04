#!/usr/bin/env bash
# Runs the C++ tests under ThreadSanitizer, and under AddressSanitizer and UBSan, without CUDA.
source "$(dirname "$0")/common.sh"

install_packages "${build_packages[@]}" "${test_packages[@]}" "${clang_packages[@]}"
for preset in threads memory; do
    cmake --preset $preset --log-level=WARNING
    cmake --build --preset $preset
    # The sanitizers of GCC 12 cannot place their memory where a kernel randomises addresses widely.
    setarch -R ctest --preset $preset --parallel "$(nproc)"
done
