# Makes targets of the libraries that requirements.cmake found.
add_library(swsearch_fmt STATIC cmake/fmt_library.cpp)
target_include_directories(swsearch_fmt SYSTEM PUBLIC ${FMT_INCLUDE_DIR})

# Programs link static libraries where there are any, so that swsearch needs only libc and can be copied to a cluster.
# libswsearch and the Python module link the system's, as the program that loads them will.
set(is_static "$<OR:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>,$<BOOL:${SWSEARCH_PORTABLE}>>")
add_library(swsearch_codecs INTERFACE)
foreach(name IN LISTS codecs)
    # One from another folder could be of another version, or for another libc.
    cmake_path(REPLACE_FILENAME LIBRARY_${name} lib${name}.a OUTPUT_VARIABLE static)
    if(NOT EXISTS ${static})
        set(static ${LIBRARY_${name}})
    endif()
    target_link_libraries(swsearch_codecs INTERFACE $<IF:${is_static},${static},${LIBRARY_${name}}>)
endforeach()

find_path(SEQAN3_INCLUDE_DIR seqan3/version.hpp)
if(NOT SEQAN3_INCLUDE_DIR)
    if(NOT DEFINED SWSEARCH_BAM OR SWSEARCH_BAM)
        message(NOTICE "swsearch: building without BAM, since SeqAn3 was not found; -DSEQAN3_INCLUDE_DIR names it")
    endif()
    set(SWSEARCH_BAM OFF)
elseif(NOT SEQAN3_INCLUDE_DIR IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
    # A compiler with a libc of its own, such as conda's, must see nothing else of /usr/include.
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/seqan3)
    file(CREATE_LINK ${SEQAN3_INCLUDE_DIR}/seqan3 ${PROJECT_BINARY_DIR}/seqan3/seqan3 SYMBOLIC)
    set(SEQAN3_INCLUDE_DIR ${PROJECT_BINARY_DIR}/seqan3)
endif()
