// Reads a .swdb file through memory maps, one for each block, so that only the blocks in use count as memory.
#pragma once

#include <cstdint>
#include <memory>

#include "io/bytes/input_file.hpp"
#include "io/sequences.hpp"

namespace swsearch::io {

/// Consumes nothing.
[[nodiscard]] bool is_packed_database(const input_file& file);

[[nodiscard]] std::unique_ptr<sequence_reader> open_packed_database(std::unique_ptr<input_file> file,
                                                                    reader_options options);

/// A hash of the file's size and its first block's checksum.
[[nodiscard]] std::uint64_t packed_identity(const input_file& file);
/// The whole block that has these records, checked. Throws io::error, also if it is not the block that they were in.
[[nodiscard]] sequence_chunk load_packed_block(const input_file& file, const stored_records& records);

}  // namespace swsearch::io
