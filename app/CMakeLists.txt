add_library(swsearch_app STATIC blast_commands.cpp command_line.cpp console.cpp program.cpp signals.cpp)
target_link_libraries(swsearch_app
    PUBLIC swsearch_hosts swsearch_search swsearch_fmt
    PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
# Nothing here is hot, and CLI11 takes long to optimise.
target_compile_options(swsearch_app PRIVATE $<$<CONFIG:Release>:-O1>)

add_link_options("$<$<CONFIG:Release>:-static-libstdc++;-static-libgcc>")
# Otherwise CMake pads the path with empty entries, which stand for the current folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
add_executable(swsearch main.cpp)
target_link_libraries(swsearch PRIVATE swsearch_app)
install(TARGETS swsearch COMPONENT program)

# BLAST+'s names are in a folder of their own, so that they shadow nothing unless it is put on the PATH.
set(blast_folder libexec/swsearch/blast)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/blast ${CMAKE_CURRENT_BINARY_DIR}/installed)
file(RELATIVE_PATH to_program ${CMAKE_INSTALL_PREFIX}/${blast_folder} ${CMAKE_INSTALL_FULL_BINDIR}/swsearch)
foreach(name blastp blastn blastx tblastn psiblast)
    file(CREATE_LINK ../swsearch ${PROJECT_BINARY_DIR}/blast/${name} SYMBOLIC)
    file(CREATE_LINK ${to_program} ${CMAKE_CURRENT_BINARY_DIR}/installed/${name} SYMBOLIC)
endforeach()
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/installed/ DESTINATION ${blast_folder} COMPONENT program)

if(MPI_FOUND)
    add_executable(swsearch-mpi mpi_main.cpp)
    target_link_libraries(swsearch-mpi PRIVATE swsearch_app swsearch::mpi)
    # A cluster's MPI is seldom on the default path.
    set_target_properties(swsearch-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS swsearch-mpi COMPONENT mpi)
    install(FILES ../packaging/swsearch-mpi.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT mpi)
endif()
