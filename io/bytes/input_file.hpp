// A file or pipe, as stored.
#pragma once

#include <sys/stat.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

#include "io/bytes/file_descriptor.hpp"

namespace swsearch::io {

/// Throws io::error, under `name`, if a file's size or modification time is not what it was.
void require_unwritten(const std::string& name, const struct stat& before, const struct stat& now);

class input_file {
public:
    /// "-" is standard input. It does not wait for a FIFO's writer; the first read does.
    /// With `contents`, nothing is opened and the path is only a name.
    explicit input_file(const std::string& path, std::stop_token stop = {}, const std::string* contents = nullptr);

    /// From now on a read throws, also one that waits for a pipe, as it does once a stop is requested. Safe from any
    /// thread.
    void abandon() { abandoned_ = true; }

    /// Fills `buffer`, or as much of it as the file has left. Throws io::error, also if the file has been written
    /// since it was opened.
    [[nodiscard]] std::size_t read(std::span<char> buffer);
    /// The first `bytes`, or as many as there are, which read() will still deliver. Only before the first read.
    [[nodiscard]] std::string_view peek(std::size_t bytes);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] int descriptor() const { return descriptor_.get(); }
    /// None for a pipe.
    [[nodiscard]] std::optional<std::uint64_t> size() const { return size_; }
    /// The share of the file that has been read, if its size is known. Safe from any thread.
    [[nodiscard]] std::optional<double> progress() const;

private:
    void await_data() const;

    std::string name_;
    file_descriptor descriptor_;
    struct stat opened_{};
    std::optional<std::uint64_t> size_;
    std::atomic<std::uint64_t> position_ = 0;
    std::string peeked_;
    bool ended_ = false;
    std::stop_token stop_;
    std::atomic<bool> abandoned_ = false;
};

}  // namespace swsearch::io
