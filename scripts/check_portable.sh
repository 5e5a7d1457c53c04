#!/usr/bin/env bash
# Fails if a binary among the given files and folders would not load with glibc 2.28 and the libraries shipped with it.
set -euo pipefail
export LC_ALL=C
readelf=${READELF:-readelf}

# Prints what the binary needs and a user may lack.
objections() {
    "$readelf" --wide --dynamic --version-info --dyn-syms "$1" | awk '
        function bracketed() { return substr($NF, 2, length($NF) - 2) }
        /\(NEEDED\)/ && bracketed() !~ /^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|[a-z0-9]+-swsearch))\.so/ {
            print "the library " bracketed()
        }
        /\((RPATH|RUNPATH)\)/ && bracketed() ~ /(^|:)[^$]/ { print "the folders " bracketed() }
        /^Version / { needs = $2 == "needs" }
        needs && $2 == "Name:" && $3 !~ /^(GLIBC_2\.(1?[0-9]|2[0-8])|GCC_[3-7]|G?OMP_[1-5])(\.[0-9]+)*$/ {
            print "the symbol version " $3
        }
        # What the linker did not find in the old glibc has no version.
        $5 == "GLOBAL" && $7 == "UND" && $8 !~ /@|^(_?Py|libdeflate_|isal_|sqlite3_)/ { print "the symbol " $8 }'
}

ls "${@:?name files or folders}" >/dev/null
binaries=0
status=0
while IFS= read -r -d '' file; do
    cmp --silent --bytes=4 "$file" <(printf '\177ELF') || continue
    binaries=$((binaries + 1))
    found=$(objections "$file")
    if [[ $found ]]; then
        printf '%s is not portable. It needs:\n    %s\n' "$file" "${found//$'\n'/$'\n    '}" >&2
        status=1
    fi
done < <(find -H "$@" -type f -print0)

if ((binaries == 0)); then
    echo "There are no binaries in: $*" >&2
    status=1
fi
exit $status
