#!/usr/bin/env bash
# Builds swsearch and searches the example in data/.
source "$(dirname "$0")/common.sh"

build "$@"
search=(build/swsearch -q data/queries.fa -d data/proteins.fa.gz -k 3)
printf '\n$ %s\n' "${search[*]}"
"${search[@]}"
