add_library(swsearch_io STATIC
    bit_reader.cpp deflate_codes.cpp inflater.cpp
    decompressor.cpp gzip_decoder.cpp input_file.cpp line_reader.cpp sequences.cpp text_reader.cpp
    characters.cpp content_lines.cpp flat_file_header.cpp foreign_formats.cpp lookalikes.cpp record_builder.cpp
    alignment_reader.cpp zstd_decoder.cpp
    bam_blocks.cpp bam_reader.cpp
    deflines.cpp blast/stored_file.cpp blast/taxon_names.cpp
    blast/database_reader.cpp blast/entry_lists.cpp blast/header_decoder.cpp blast/volume.cpp blast/volume_set.cpp
    file_watch.cpp hash.cpp packed_reader.cpp packed_writer.cpp
    output_file.cpp score_writer.cpp hit_row.cpp jsonl.cpp mapping.cpp pairwise.cpp tabular.cpp
    a3m.cpp blast_json.cpp blast_xml.cpp report_text.cpp)
target_include_directories(swsearch_io SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(swsearch_io PRIVATE swsearch_codecs swsearch_fmt nlohmann_json::nlohmann_json Threads::Threads)

# clang cannot parse SeqAn3.
include(CMakeDependentOption)
cmake_dependent_option(SWSEARCH_BAM "Read and write BAM, through SeqAn3" ON "CMAKE_CXX_COMPILER_ID STREQUAL GNU" OFF)
if(SWSEARCH_BAM)
    find_path(SEQAN3_INCLUDE_DIR seqan3/version.hpp REQUIRED)
    # A target of its own keeps other sources from being joined to it.
    add_library(swsearch_bam_codec STATIC bam_codec.cpp)
    target_include_directories(swsearch_bam_codec SYSTEM PRIVATE
        ${SEQAN3_INCLUDE_DIR} ${SEQAN3_INCLUDE_DIR}/seqan3/submodules/sdsl-lite/include)
    target_compile_definitions(swsearch_bam_codec PRIVATE SEQAN3_WITH_CEREAL=0)
    target_compile_options(swsearch_bam_codec PRIVATE $<$<CONFIG:Release>:-O1>)
    target_link_libraries(swsearch_io PRIVATE swsearch_bam_codec)
else()
    target_sources(swsearch_io PRIVATE bam_no_codec.cpp)
endif()
