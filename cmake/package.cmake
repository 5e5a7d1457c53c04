# What find_package(swsearch) finds.
include(CMakePackageConfigHelpers)
configure_package_config_file(cmake/swsearch-config.cmake.in swsearch-config.cmake INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(swsearch-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/swsearch-config.cmake ${PROJECT_BINARY_DIR}/swsearch-config-version.cmake
    DESTINATION ${package_folder} COMPONENT libraries)

if(NOT SWSEARCH_SEARCH)
    return()
endif()

install(FILES docs/swsearch.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)
install(FILES packaging/completion.bash RENAME swsearch
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT program)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC COMPONENT program)
install(DIRECTORY docs examples data TYPE DOC COMPONENT program PATTERN *.1 EXCLUDE
    PATTERN write_lists.cpp EXCLUDE)
# The program holds these libraries' code, so their notices go with it. Debian has them under these names.
# scripts/release.sh adds those of its own libraries.
foreach(name libarchive-dev libbz2-dev libcli11-dev libdeflate-dev libfmt-dev libhwy-dev libisal-dev liblzma-dev
        libseqan3-dev libsqlite3-dev libxxhash-dev libzstd-dev nlohmann-json3-dev zlib1g-dev)
    if(NOT SWSEARCH_PORTABLE AND EXISTS /usr/share/doc/${name}/copyright)
        file(REAL_PATH /usr/share/doc/${name}/copyright notice)
        install(FILES ${notice} RENAME ${name} DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices COMPONENT program)
    endif()
endforeach()

# One tarball with everything, and a Debian package for each component, since only swsearch-mpi needs MPI.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_FILE_NAME swsearch-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The swsearch authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Exact Smith-Waterman database search on GPUs or the CPU")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME swsearch)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "It does what blastp, blastn, blastx and tblastn do, without missing a hit.")
set(CPACK_DEBIAN_MPI_PACKAGE_NAME swsearch-mpi)
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "swsearch, openmpi-bin")
set(CPACK_DEBIAN_MPI_DESCRIPTION "The same search on many hosts.")
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_NAME libswsearch-dev)
set(CPACK_DEBIAN_LIBRARIES_DESCRIPTION "The C++ libraries for searching and for scheduling, with a CMake package.")
include(CPack)
