// A file or pipe, as stored.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <string>

#include "io/file_descriptor.hpp"

namespace swsearch::io {

class input_file {
public:
    /// "-" is standard input.
    explicit input_file(const std::string& path, std::stop_token stop = {});

    /// From now on a read throws instead of waiting for a pipe, as it does once a stop is requested. Safe from any
    /// thread.
    void abandon() { abandoned_ = true; }

    /// Fills `buffer`, or as much of it as the file has left.
    [[nodiscard]] std::size_t read(std::span<char> buffer);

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
    std::optional<std::uint64_t> size_;
    std::atomic<std::uint64_t> position_ = 0;
    bool ended_ = false;
    std::stop_token stop_;
    std::atomic<bool> abandoned_ = false;
};

}  // namespace swsearch::io
