# Finds the libraries, and names all that are missing in one message.
macro(require found debian_package)
    if(NOT ${found})
        list(APPEND missing ${debian_package})
    endif()
endmacro()

find_package(nlohmann_json 3 QUIET)
require(nlohmann_json_FOUND nlohmann-json3-dev)

if(SWSEARCH_SEARCH)
    find_package(CLI11 2.1 QUIET)
    require(CLI11_FOUND libcli11-dev)
    find_package(OpenMP QUIET COMPONENTS CXX)
    require(OpenMP_CXX_FOUND libomp-dev)
    find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h)
    require(HIGHWAY_INCLUDE_DIR libhwy-dev)
    find_path(XXHASH_INCLUDE_DIR xxhash.h)
    require(XXHASH_INCLUDE_DIR libxxhash-dev)
    find_path(FMT_INCLUDE_DIR fmt/format.h)
    require(FMT_INCLUDE_DIR libfmt-dev)

    set(codecs archive bz2 deflate isal lzma sqlite3 zstd z)
    set(codec_packages libarchive-dev libbz2-dev libdeflate-dev libisal-dev liblzma-dev libsqlite3-dev libzstd-dev
        zlib1g-dev)
    foreach(name package IN ZIP_LISTS codecs codec_packages)
        find_library(LIBRARY_${name} ${name})
        require(LIBRARY_${name} ${package})
    endforeach()
endif()

if(missing)
    list(JOIN missing " " missing)
    message(FATAL_ERROR "swsearch needs libraries that were not found. On Debian or Ubuntu:\n"
        "  apt install ${missing}\n"
        "Without root, or on another system, build in the conda environment of swsearch's environment.yml:\n"
        "  conda env create -f environment.yml && conda activate swsearch\n")
endif()
