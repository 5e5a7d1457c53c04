// The reads in a BAM file, as they were sequenced. docs/formats.md has the rules.
#pragma once

#include <memory>

#include "io/bytes/input_file.hpp"
#include "io/sequences.hpp"

namespace swsearch::io {

/// Leaves the whole file to be read. Nothing may have been read from it yet.
[[nodiscard]] bool is_bam(input_file& file);

[[nodiscard]] std::unique_ptr<sequence_reader> open_bam(std::unique_ptr<input_file> file, reader_options options);

}  // namespace swsearch::io
