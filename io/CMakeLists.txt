add_library(swsearch_io STATIC
    bit_reader.cpp deflate_codes.cpp inflater.cpp
    decompressor.cpp gzip_decoder.cpp input_file.cpp line_reader.cpp sequences.cpp text_reader.cpp
    characters.cpp content_lines.cpp flat_file_header.cpp foreign_formats.cpp lookalikes.cpp record_builder.cpp
    zstd_decoder.cpp
    hash.cpp packed_reader.cpp packed_writer.cpp
    output_file.cpp score_writer.cpp hit_row.cpp jsonl.cpp mapping.cpp pairwise.cpp tabular.cpp)
target_include_directories(swsearch_io SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(swsearch_io PRIVATE swsearch_codecs swsearch_fmt nlohmann_json::nlohmann_json Threads::Threads)
