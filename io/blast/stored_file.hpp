// The files of a BLAST database: where they are, and how to read them within bounds.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes/input_file.hpp"

namespace swsearch::io::blast {

/// Where BLAST+ looks for a name: at the name itself, and then in each folder of $BLASTDB.
[[nodiscard]] std::vector<std::string> places_of(const std::string& name);
[[nodiscard]] bool is_file(const std::string& path);

/// Throws io::error.
[[noreturn]] void refuse_damaged(std::string_view path, std::string_view cause);

/// Safe from any thread. Each call throws io::error.
class stored_file {
public:
    explicit stored_file(std::string path);

    /// Fills all of `buffer`. It is an error if the file has been written since it was opened.
    void read(std::uint64_t position, std::span<char> buffer) const;
    /// No more than the file has.
    [[nodiscard]] std::string read_up_to(std::uint64_t position, std::uint64_t count) const;
    [[nodiscard]] std::string read_all() const { return read_up_to(0, size()); }

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] std::uint64_t size() const { return opened_.st_size; }

private:
    std::string path_;
    file_descriptor descriptor_;
    struct stat opened_{};
};

[[nodiscard]] inline std::uint64_t big_endian(std::string_view bytes) {
    std::uint64_t value = 0;
    for (const char byte : bytes) {
        value = value << 8U | static_cast<unsigned char>(byte);
    }
    return value;
}

/// Takes fields from the front of some bytes of the file at `path`, which is damaged if they run out.
struct field_reader {
    std::string_view rest;
    std::string_view path;

    std::string_view bytes(std::uint64_t count) {
        if (count > rest.size()) {
            refuse_damaged(path, "a field is cut short");
        }
        const std::string_view taken = rest.substr(0, count);
        rest.remove_prefix(count);
        return taken;
    }
    std::uint64_t big(std::size_t width) { return big_endian(bytes(width)); }
    std::uint64_t little(std::size_t width) { return __builtin_bswap64(big(width)) >> (64 - 8 * width); }
};

}  // namespace swsearch::io::blast
