add_library(swsearch_io STATIC
    characters.cpp deflines.cpp hash.cpp sequences.cpp
    bam/bam_blocks.cpp bam/bam_reader.cpp
    blast/database_reader.cpp blast/entry_lists.cpp blast/header_decoder.cpp blast/stored_file.cpp blast/taxon_names.cpp
    blast/volume.cpp blast/volume_set.cpp
    bytes/decompressor.cpp bytes/input_file.cpp bytes/line_reader.cpp bytes/output_file.cpp
    packed/file_watch.cpp packed/packed_reader.cpp packed/packed_writer.cpp
    report/a3m.cpp report/blast_json.cpp report/blast_xml.cpp report/columns.cpp report/mapping.cpp report/pairwise.cpp
    report/report_format.cpp report/report_text.cpp report/score_writer.cpp report/tabular.cpp
    report/html_page.cpp report/html_parts.cpp report/terminal.cpp report/view.cpp
    text/alignment_reader.cpp text/consensus.cpp text/content_lines.cpp text/flat_file_header.cpp text/foreign_formats.cpp
    text/lookalikes.cpp text/record_builder.cpp text/text_reader.cpp)
target_include_directories(swsearch_io SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(swsearch_io PRIVATE swsearch_codecs swsearch_fmt nlohmann_json::nlohmann_json Threads::Threads)

# clang cannot parse SeqAn3.
include(CMakeDependentOption)
cmake_dependent_option(SWSEARCH_BAM "Read and write BAM, through SeqAn3" ON "CMAKE_CXX_COMPILER_ID STREQUAL GNU" OFF)
if(SWSEARCH_BAM)
    find_path(SEQAN3_INCLUDE_DIR seqan3/version.hpp REQUIRED)
    # A target of its own keeps other sources from being joined to it.
    add_library(swsearch_bam_codec STATIC bam/bam_codec.cpp)
    target_include_directories(swsearch_bam_codec SYSTEM PRIVATE
        ${SEQAN3_INCLUDE_DIR} ${SEQAN3_INCLUDE_DIR}/seqan3/submodules/sdsl-lite/include)
    target_compile_definitions(swsearch_bam_codec PRIVATE SEQAN3_WITH_CEREAL=0)
    target_compile_options(swsearch_bam_codec PRIVATE $<$<CONFIG:Release>:-O1>)
    target_link_libraries(swsearch_io PRIVATE swsearch_bam_codec)
else()
    target_sources(swsearch_io PRIVATE bam/bam_no_codec.cpp)
endif()
