#!/usr/bin/env bash
# Leaves a tarball, and a wheel for each given version of Python, in dist. They run from glibc 2.28 and NVIDIA's driver
# 525. It needs micromamba, mamba or conda, and no root. The wheel for 3.12 serves all later versions.
source "$(dirname "$0")/common.sh"

pythons=("$@")
(($# > 0)) || pythons=(3.10 3.11 3.12)
for python in "${pythons[@]}"; do
    if [[ ! $python =~ ^3\.[1-9][0-9]$ ]]; then
        echo "Usage: $0 [PYTHON...], with versions from 3.10" >&2
        exit 2
    fi
done
conda=${MAMBA_EXE:-$(type -P micromamba || type -P mamba || type -P conda || echo "${CONDA_EXE:-}")}
if [[ ! $conda ]]; then
    echo "A release needs micromamba, mamba or conda on the PATH." >&2
    exit 1
fi

work=$PWD/build/release
toolchain=$work/toolchain
tools=$work/tools
stage=$work/stage
version=$(grep -oP '^project\(swsearch VERSION \K[0-9.]+' CMakeLists.txt)
# The caller's compilers and flags have no say.
unset CXX CXXFLAGS CPPFLAGS LDFLAGS CPATH CPLUS_INCLUDE_PATH LIBRARY_PATH CMAKE_ARGS CMAKE_PREFIX_PATH PYTHONPATH \
    CUDACXX CUDAFLAGS CUDAHOSTCXX NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS

# Makes a conda environment in the folder from the description on standard input, unless that was done before.
make_environment() {
    local folder=$1
    cat >"$folder.yml"
    if ! cmp --silent "$folder.yml" "$folder/made-from.yml"; then
        rm -rf "$folder"
        "$conda" env create --quiet --yes --prefix "$folder" --file "$folder.yml"
        cp "$folder.yml" "$folder/made-from.yml"
    fi
}

describe() {
    printf 'channels: [conda-forge, nodefaults]\ndependencies:\n'
    printf '  - %s\n' "$@"
}

in_toolchain() {
    "$conda" run --prefix "$toolchain" "$@"
}

# Prints the folder of SeqAn3's headers, or nothing. conda-forge does not have them, and Debian's need no installing.
find_seqan3() {
    if [[ ${SEQAN3_INCLUDE_DIR:-} ]]; then
        realpath --canonicalize-existing "$SEQAN3_INCLUDE_DIR/seqan3/version.hpp" >/dev/null &&
            realpath "$SEQAN3_INCLUDE_DIR"
    elif [[ -d /usr/include/seqan3 ]]; then
        echo /usr/include
    elif [[ -d $work/seqan3 ]] ||
        (cd "$stage" && apt-get download libseqan3-dev && dpkg-deb --extract libseqan3-dev_*.deb "$work/seqan3") >&2; then
        echo "$work/seqan3/usr/include"
    fi
}

# The binaries hold these libraries' code, so their notices go with them.
gather_notices() {
    local record name
    mkdir "$stage/notices"
    for name in bzip2 cli11 cuda-cudart-static_linux-64 fmt isa-l libarchive libdeflate libhwy liblzma-static \
        nlohmann_json xxhash zlib zstd-static nanobind; do
        record=$(find "$toolchain/conda-meta" "$work/python-${pythons[0]}/conda-meta" -name "$name-[0-9]*" -print -quit)
        cp -r "$(grep -oP '"extracted_package_dir": "\K[^"]+' "$record")/info/licenses" "$stage/notices/$name"
    done
    for record in "$seqan3"/../share/doc/{libseqan3-dev/copyright,seqan3/LICENSE.md}; do
        [[ ! -f $record ]] || cp "$record" "$stage/notices/seqan3"
    done
}

# conda-forge has no static libdeflate, ISA-L or SQLite, and a module cannot hold OpenMP's runtime. Puts a copy of each that
# the binary needs, under a name that no other has, in a folder, and has the binary look for them on the given path.
bundle_libraries() {
    local binary=$1 folder=$2 path=$3 library name
    for library in $("$tools/bin/patchelf" --print-needed "$binary" | grep -E '^lib(deflate|isal|sqlite3|gomp)\.'); do
        name=${library/.so/-swsearch.so}
        rm -f "$folder/$library"
        install -D "$toolchain/lib/$library" "$folder/$name"
        "$tools/bin/patchelf" --remove-rpath "$folder/$name"
        "$tools/bin/patchelf" --set-soname "$name" "$folder/$name"
        "$tools/bin/patchelf" --replace-needed "$library" "$name" "$binary"
    done
    "$tools/bin/patchelf" --set-rpath "$path" "$binary"
}

# All wheels use one build folder, so only the module is compiled again.
make_wheel() {
    local python=$1 folder=$stage/$1
    in_toolchain "$work/python-$python/bin/python" -m pip wheel . --verbose --no-build-isolation --no-deps --no-index \
        --wheel-dir "$folder" -Cbuild-dir="$work/cmake" -Ccmake.define.SWSEARCH_PORTABLE=ON "${bam_options[@]}"
    "$tools/bin/wheel" unpack --dest "$folder" "$folder"/*.whl

    local root=$folder/swsearch-$version
    local data=$root/swsearch-$version.data
    bundle_libraries "$root"/swsearch/_core.*.so "$root/swsearch" "\$ORIGIN"
    # The first folder is right once the wheel is installed, and the second within it. auditwheel's own way would put a
    # Python script in the program's place, which fails after pip install --user.
    bundle_libraries "$data/scripts/swsearch" "$data/data/lib/swsearch" \
        "\$ORIGIN/../lib/swsearch:\$ORIGIN/../data/lib/swsearch"
    cp -r "$stage/notices" "$root/swsearch-$version.dist-info/licenses"
    in_toolchain scripts/check_portable.sh "$root"

    "$tools/bin/wheel" pack --dest-dir "$folder" "$root"
    PATH=$tools/bin:$PATH auditwheel repair --plat manylinux_2_28_x86_64 --only-plat --wheel-dir "$stage/dist" "$folder"/*.whl
}

make_tarball() {
    local name=swsearch-$version-linux-x86_64
    local root=$stage/$name
    in_toolchain cmake --install "$work/cmake" --prefix "$root" --component program --strip >/dev/null
    bundle_libraries "$root/bin/swsearch" "$root/lib/swsearch" "\$ORIGIN/../lib/swsearch"
    cp -r "$stage/notices" "$root/share/doc/swsearch"
    in_toolchain scripts/check_portable.sh "$root"
    tar --create --gzip --owner=0 --group=0 --file "$stage/dist/$name.tar.gz" --directory "$stage" "$name"
}

rm -rf "$stage"
mkdir -p "$stage/dist" dist
make_environment "$toolchain" <environment.yml
describe auditwheel patchelf wheel | make_environment "$tools"
for python in "${pythons[@]}"; do
    describe "python=$python" pip nanobind scikit-build-core | make_environment "$work/python-$python"
done

seqan3=$(find_seqan3)
bam_options=(-Ccmake.define.SWSEARCH_BAM=OFF)
[[ ! $seqan3 ]] || bam_options=(-Ccmake.define.SWSEARCH_BAM=ON -Ccmake.define.SEQAN3_INCLUDE_DIR="$seqan3")
gather_notices

for python in "${pythons[@]}"; do
    make_wheel "$python"
done
make_tarball

mv --verbose "$stage"/dist/* dist
[[ $seqan3 ]] || echo "This release lacks BAM. Set SEQAN3_INCLUDE_DIR to the folder that holds SeqAn3's seqan3/." >&2
