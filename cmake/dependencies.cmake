# Programs link their libraries statically, so that swsearch needs only libc and can be copied to a cluster.
# libswsearch links the system's, as the program that loads it will.
set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")

find_package(CLI11 2.1 REQUIRED)
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

find_path(FMT_INCLUDE_DIR fmt/format.h REQUIRED)
add_library(swsearch_fmt STATIC cmake/fmt_library.cpp)
target_include_directories(swsearch_fmt SYSTEM PUBLIC ${FMT_INCLUDE_DIR})

add_library(swsearch_codecs INTERFACE)
foreach(name archive bz2 deflate lzma zstd z)
    find_library(STATIC_${name} lib${name}.a REQUIRED)
    target_link_libraries(swsearch_codecs INTERFACE $<IF:${is_program},${STATIC_${name}},${name}>)
endforeach()
