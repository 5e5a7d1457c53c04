#!/usr/bin/env bash
# Installs a build, and builds the offload example against it, away from the checkout. Without a GPU it cannot run.
set -euo pipefail
build=$1 example=$2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

cmake --install "$build" --component libraries --prefix "$folder/prefix"
cp -r "$example" "$folder/project"
cmake -S "$folder/project" -B "$folder/build" -G Ninja -DCMAKE_PREFIX_PATH="$folder/prefix" "${@:3}"
cmake --build "$folder/build" --verbose | tee "$folder/log"
[[ $(grep -o 'libswsearch_[a-z_]*' "$folder/log" | sort -u) == libswsearch_scheduler ]]
"$folder/build/offload" 2>"$folder/log" || grep -E "driver is missing|no CUDA-capable device" "$folder/log"
