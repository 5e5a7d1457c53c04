add_library(swsearch_app STATIC
    blast_spellings.cpp command_line.cpp console.cpp cores.cpp option_values.cpp program.cpp signals.cpp
    summary.cpp)
target_link_libraries(swsearch_app
    PUBLIC swsearch_search swsearch_fmt
    PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
# Nothing here is hot, and CLI11 takes long to optimise.
target_compile_options(swsearch_app PRIVATE $<$<CONFIG:Release>:-O1>)

add_executable(swsearch main.cpp)
target_link_libraries(swsearch PRIVATE swsearch_app)

if(MPI_FOUND)
    add_executable(swsearch-mpi mpi_main.cpp)
    target_link_libraries(swsearch-mpi PRIVATE swsearch_app swsearch::mpi)
endif()
