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

#include <unistd.h>
#include <utility>

namespace swsearch::io {

class file_descriptor {
public:
    explicit file_descriptor(int number = -1) : number_(number) {}
    file_descriptor(file_descriptor&& other) noexcept : number_(other.release()) {}
    file_descriptor& operator=(file_descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~file_descriptor() {
        if (number_ >= 0) {
            ::close(number_);
        }
    }

    [[nodiscard]] int get() const { return number_; }
    [[nodiscard]] int release() { return std::exchange(number_, -1); }

private:
    int number_;
};

/// Throws io::error, under `name`, if a file's size or modification time is not what it was.
void require_unwritten(const std::string& name, const struct stat& before, const struct stat& now);

/// A file's bytes, as stored or decoded.
class byte_source {
public:
    explicit byte_source(std::string name) : name_(std::move(name)) {}
    byte_source(const byte_source&) = delete;
    byte_source& operator=(const byte_source&) = delete;
    virtual ~byte_source() = default;

    /// Fills `buffer`, or as much of it as is left. Throws io::error.
    [[nodiscard]] std::size_t read(std::span<char> buffer);
    /// The first `bytes`, or as many as there are, which read() will still deliver. Only before the first read.
    [[nodiscard]] std::string_view peek(std::size_t bytes);
    [[nodiscard]] const std::string& name() const { return name_; }

private:
    /// Fills the start of `buffer`, which is not empty. Returns 0 only at the end.
    virtual std::size_t produce(std::span<char> buffer) = 0;

    std::string name_;
    std::string peeked_;
    bool ended_ = false;
};

/// Reading it is an error if it has been written since it was opened.
class input_file final : public byte_source {
public:
    /// "-" is standard input. It does not wait for a FIFO's writer; the first read does.
    /// With `contents`, nothing is opened and the path is only a name.
    explicit input_file(const std::string& path, std::stop_token stop = {}, const std::string* contents = nullptr);

    /// From now on a read throws, also one that waits for a pipe, as it does once a stop is requested. Safe from any
    /// thread.
    void abandon() { abandoned_ = true; }

    [[nodiscard]] int descriptor() const { return descriptor_.get(); }
    /// None for a pipe.
    [[nodiscard]] std::optional<std::uint64_t> size() const { return size_; }
    /// The share of the file that has been read, if its size is known. Safe from any thread.
    [[nodiscard]] std::optional<double> progress() const;

private:
    void await_data() const;
    std::size_t produce(std::span<char> buffer) override;

    file_descriptor descriptor_;
    struct stat opened_{};
    std::optional<std::uint64_t> size_;
    std::atomic<std::uint64_t> position_ = 0;
    std::stop_token stop_;
    std::atomic<bool> abandoned_ = false;
};

}  // namespace swsearch::io
