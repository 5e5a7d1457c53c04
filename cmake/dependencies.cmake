# Libraries are linked statically, so that the program needs only libc and can be copied to a cluster.
find_package(CLI11 2.1 REQUIRED)
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

find_path(FMT_INCLUDE_DIR fmt/format.h REQUIRED)
add_library(swsearch_fmt STATIC cmake/fmt_library.cpp)
target_include_directories(swsearch_fmt SYSTEM PUBLIC ${FMT_INCLUDE_DIR})

find_package(OpenMP REQUIRED COMPONENTS CXX)
add_library(swsearch_openmp INTERFACE)
target_compile_options(swsearch_openmp INTERFACE $<$<COMPILE_LANGUAGE:CXX>:${OpenMP_CXX_FLAGS}>)
target_link_libraries(swsearch_openmp INTERFACE -l:libgomp.a Threads::Threads ${CMAKE_DL_LIBS})

add_library(swsearch_codecs INTERFACE)
foreach(name archive bz2 lzma zstd z)
    find_library(STATIC_${name} lib${name}.a REQUIRED)
    target_link_libraries(swsearch_codecs INTERFACE ${STATIC_${name}})
endforeach()

add_link_options(-static-libstdc++ -static-libgcc)
