# Makes targets of the libraries that requirements.cmake found.
add_library(swsearch_fmt STATIC cmake/fmt_library.cpp)
target_include_directories(swsearch_fmt SYSTEM PUBLIC ${FMT_INCLUDE_DIR})

# Programs link static libraries where there are any, so that swsearch needs little more than libc and can be copied to a
# cluster. libswsearch and the Python module link the system's, as the program that loads them will.
set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
function(link_statically_if condition target library)
    # One from another folder could be of another version, or for another libc.
    string(REGEX REPLACE "\\.so$" ".a" static ${library})
    if(NOT EXISTS ${static})
        set(static ${library})
    endif()
    target_link_libraries(${target} INTERFACE $<IF:${condition},${static},${library}>)
endfunction()

add_library(swsearch_codecs INTERFACE)
foreach(name IN LISTS codecs)
    link_statically_if("$<OR:${is_program},$<BOOL:${SWSEARCH_PORTABLE}>>" swsearch_codecs ${LIBRARY_${name}})
endforeach()

add_library(swsearch_openmp INTERFACE)
target_compile_options(swsearch_openmp INTERFACE $<$<COMPILE_LANGUAGE:CXX>:${OpenMP_CXX_FLAGS}>)
list(GET OpenMP_CXX_LIBRARIES 0 openmp_runtime)
link_statically_if(${is_program} swsearch_openmp ${openmp_runtime})
target_link_libraries(swsearch_openmp INTERFACE ${CMAKE_DL_LIBS})

# ISA-L has no static library. A copy lies beside the programs in the build, and in lib/swsearch once they are installed.
file(REAL_PATH ${LIBRARY_isal} isal_file)
configure_file(${isal_file} libisal.so.2 COPYONLY)
install(FILES ${PROJECT_BINARY_DIR}/libisal.so.2 DESTINATION lib/swsearch COMPONENT program)
set(CMAKE_BUILD_RPATH $ORIGIN)
set(CMAKE_INSTALL_RPATH $ORIGIN $ORIGIN/../lib/swsearch)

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
