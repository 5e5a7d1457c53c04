#pragma once

#include <cstdint>

#include "io/bytes/output_file.hpp"
#include "io/packed/packed_format.hpp"
#include "io/sequences.hpp"

namespace swsearch::io {

/// Writes a .swdb file front to back, holding one block at a time.
class packed_writer {
public:
    explicit packed_writer(output_file& out);

    /// Writes one block. An empty chunk, as readers return at their end, ends the file.
    void add(const sequence_chunk& chunk);

private:
    output_file& out_;
    std::uint64_t position_ = packed::preamble_bytes;
};

}  // namespace swsearch::io
