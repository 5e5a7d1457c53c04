#!/usr/bin/env bash
# Runs each fuzzer for the given seconds (600), or only the named ones. Inputs that fail are left in build/fuzz.
source "$(dirname "$0")/common.sh"

install_packages "${build_packages[@]}" "${clang_packages[@]}" bzip2 xz-utils zstd
cmake --preset fuzz --log-level=WARNING
cmake --build --preset fuzz
seconds=${1:-600}
names=("${@:2}")
((${#names[@]} > 0)) || names=(sequences alignments matrix packed checkpoint format blast)

mkdir -p build/fuzz/corpus/{packed,checkpoint}
cp -r tests/fuzz/seeds/* build/fuzz/corpus
cp tests/stored/checkpoint-1/*.state build/fuzz/corpus/checkpoint
for codec in gzip bzip2 xz zstd; do
    $codec <tests/fuzz/seeds/sequences/fasta >build/fuzz/corpus/sequences/$codec
done
build/fuzz/swsearch makedb --quiet -i tests/fuzz/seeds/sequences/{alignment,fasta} -o build/fuzz/corpus/packed/seed

cd build/fuzz
printf '%s\n' "${names[@]}" | xargs -P "$(nproc)" -I{} sh -c \
    "./fuzz_{} -max_total_time=$seconds -timeout=30 -malloc_limit_mb=4096 corpus/{} 2>{}.log && echo {}: \$(tail -n 1 {}.log) || ! tail -n 60 {}.log"
