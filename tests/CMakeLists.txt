find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(swsearch_tests
    support/files.cpp support/generator.cpp support/program.cpp support/search_rig.cpp
    align_kernels/arrangement_test.cpp align_kernels/bound_test.cpp align_kernels/gpu_plan_test.cpp
    align_kernels/scanner_fixture.cpp align_kernels/scanner_test.cpp align_kernels/traceback_test.cpp
    align_kernels/alignment_rules_test.cpp align_kernels/batch_aligner_test.cpp align_kernels/ladder_test.cpp
    align_kernels/fits_test.cpp align_kernels/seeds_test.cpp align_kernels/tracks_test.cpp align_kernels/words_test.cpp
    io/alignment_test.cpp io/bam_test.cpp io/blast_database_test.cpp
    io/gzip_test.cpp io/odd_files_test.cpp io/output_file_test.cpp io/packed_test.cpp io/reader_test.cpp
    io/tabular_test.cpp
    api/api_test.cpp
    search/cluster_test.cpp search/cores_test.cpp search/engine_test.cpp search/inputs_test.cpp search/resume_test.cpp
    search/choice_test.cpp search/composition_test.cpp search/context_test.cpp search/profile_test.cpp
    search/search_test.cpp search/statistics_test.cpp
    app/batch_test.cpp app/durability_test.cpp app/faults_test.cpp app/program_test.cpp app/release_test.cpp
    app/silence_test.cpp)
if(SWSEARCH_HAS_CUDA)
    target_sources(swsearch_tests PRIVATE align_kernels/piece_store_test.cpp)
    target_compile_definitions(swsearch_tests PRIVATE SWSEARCH_HAS_CUDA)
endif()
target_link_libraries(swsearch_tests PRIVATE
    swsearch_api_static swsearch_app swsearch_codecs nlohmann_json::nlohmann_json GTest::gmock GTest::gtest_main)
# As for the program, so that both can be copied to a machine with a GPU.
target_link_options(swsearch_tests PRIVATE $<$<CONFIG:Release>:-static-libstdc++>)
add_library(failing_disk MODULE support/failing_disk.cpp)
set_target_properties(failing_disk PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_library(old_driver MODULE support/old_driver.cpp)
set_target_properties(old_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(swsearch_tests swsearch failing_disk old_driver)

# The tests spend their time in the libraries, and compile three times as fast like this.
target_compile_options(swsearch_tests PRIVATE -O0)

# clang cannot parse SeqAn3.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    find_path(SEQAN3_INCLUDE_DIR seqan3/version.hpp REQUIRED)
    add_library(seqan3_oracle STATIC support/seqan3_oracle.cpp)
    target_include_directories(seqan3_oracle SYSTEM PRIVATE
        ${SEQAN3_INCLUDE_DIR} ${SEQAN3_INCLUDE_DIR}/seqan3/submodules/sdsl-lite/include)
    target_compile_options(seqan3_oracle PRIVATE -O0)
    target_sources(swsearch_tests PRIVATE align_kernels/reference_test.cpp)
    target_link_libraries(swsearch_tests PRIVATE seqan3_oracle)
endif()

# The tests find the program, the example and the stored files beside their own binary.
file(COPY ${PROJECT_SOURCE_DIR}/data stored DESTINATION ${PROJECT_BINARY_DIR})
gtest_discover_tests(swsearch_tests TEST_FILTER -Fault_on_gpu.* DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 600)
gtest_discover_tests(swsearch_tests TEST_FILTER Fault_on_gpu.* DISCOVERY_MODE PRE_TEST PROPERTIES RUN_SERIAL ON)

add_executable(write_lists ${PROJECT_SOURCE_DIR}/docs/write_lists.cpp)
target_link_libraries(write_lists PRIVATE swsearch_search swsearch_fmt)
target_compile_options(write_lists PRIVATE -O0)
add_custom_target(lists write_lists ${PROJECT_SOURCE_DIR})
add_test(NAME docs/lists COMMAND write_lists ${PROJECT_SOURCE_DIR} --check)
set_tests_properties(docs/lists PROPERTIES LABELS script)

find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
set(python_tests bench/bench app/blastdb app/bam app/blast_commands app/blast_habits app/blast_options
    app/consumers app/cookbook app/defaults app/everyday_files app/profiles app/sensitive app/views app/whole install)
if(MPI_FOUND)
    list(APPEND python_tests app/mpi)
    add_executable(network_check scheduler/network_check.cpp)
    target_link_libraries(network_check PRIVATE swsearch::mpi nlohmann_json::nlohmann_json)
endif()
foreach(test IN LISTS python_tests)
    add_test(NAME ${test} COMMAND ${SYSTEM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/${test}_test.py $<TARGET_FILE:swsearch>)
    set_tests_properties(${test} PROPERTIES LABELS script)
endforeach()
if(SWSEARCH_PYTHON)
    add_test(NAME python/package
        COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/python/package_test.py $<TARGET_FILE:swsearch>)
    set_tests_properties(python/package PROPERTIES LABELS script ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
