// Reads a .swdb file through memory maps, one for each block, so that only the blocks in use count as memory.
#pragma once

#include <cstddef>
#include <memory>

#include "io/input_file.hpp"
#include "io/sequences.hpp"

namespace swsearch::io {

/// Consumes nothing.
[[nodiscard]] bool is_packed_database(const input_file& file);

[[nodiscard]] std::unique_ptr<sequence_reader> open_packed_database(std::unique_ptr<input_file> file,
                                                                    std::size_t longest);

}  // namespace swsearch::io
