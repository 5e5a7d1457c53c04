#include "io/packed/packed_writer.hpp"

#include <string>

namespace swsearch::io {
namespace {

template <class value>
std::string_view bytes_of(const value& field) {
    return {reinterpret_cast<const char*>(&field), sizeof field};
}

}  // namespace

packed_writer::packed_writer(output_file& out) : out_(out) {
    out_.write(packed::magic);
    out_.write(bytes_of(packed::version));
}

void packed_writer::add(const sequence_chunk& chunk) {
    const std::size_t size =
        sizeof(packed::block_header) + chunk.size() * sizeof(packed::entry) + chunk.residue_count + chunk.header_bytes;
    std::string block;
    block.reserve(size);
    block += bytes_of(packed::block_header{.checksum = 0, .bytes = size, .records = chunk.size()});
    for (std::size_t i = 0; i < chunk.size(); ++i) {
        block += bytes_of(packed::entry{.header_bytes = chunk.headers[i].size(), .residues = chunk.residues[i].size()});
    }
    for (const auto* parts : {&chunk.residues, &chunk.headers}) {
        for (const std::string_view part : *parts) {
            block += part;
        }
    }
    const std::uint64_t checksum = packed::checksum(block, position_);
    block.replace(0, sizeof checksum, bytes_of(checksum));
    out_.write(block);
    position_ += size;
}

}  // namespace swsearch::io
