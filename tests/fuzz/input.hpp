// What the fuzzers share. Each may end only by returning or with an error that the program would print.
#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "io/bytes/input_file.hpp"
#include "io/residues.hpp"
#include "search/database/file_database.hpp"

namespace swsearch::fuzz {

[[nodiscard]] inline std::string_view text_of(const std::uint8_t* data, std::size_t size) {
    return {reinterpret_cast<const char*>(data), size};
}

inline void require(bool holds) {
    if (!holds) {
        std::abort();
    }
}

class memory_file {
public:
    explicit memory_file(std::string_view bytes) : descriptor_(::memfd_create("input", 0)) {
        require(::write(descriptor_.get(), bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size()));
    }

    [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_.get()); }

private:
    io::file_descriptor descriptor_;
};

/// Reads a file, up to a bound that compressed input could pass, and checks what the kernels rely on.
inline void read_sequences(const memory_file& file, std::size_t chunk_size) {
    constexpr std::size_t bound = 100'000;
    const auto reader = open_sequences(file.path(), {.longest = bound, .warn = [](const std::string&) {}});
    io::sequence_chunk chunk;
    for (std::size_t total = 0; total < bound && (chunk = reader->next({.sequences = chunk_size})).size() > 0;
         total += chunk.residue_count) {
        require(chunk.size() <= chunk_size && chunk.headers.size() == chunk.size());
        for (const std::string_view letters : chunk.residues) {
            require(!letters.empty() && letters.size() <= bound && io::all_residues(letters));
        }
    }
}

}  // namespace swsearch::fuzz
