#include "io/bytes/input_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "io/bytes/output_file.hpp"
#include "io/error.hpp"

namespace swsearch::io {
namespace {

int open_without_waiting(const std::string& path) {
    std::error_code unknown;
    return ::open(path.c_str(), O_RDONLY | O_CLOEXEC | (std::filesystem::is_fifo(path, unknown) ? O_NONBLOCK : 0));
}

int file_in_memory(std::string_view contents) {
    const int descriptor = ::memfd_create("swsearch", MFD_CLOEXEC);
    if (descriptor >= 0 && (!write_fully(descriptor, contents) || ::lseek(descriptor, 0, SEEK_SET) != 0)) {
        ::close(descriptor);
        return -1;
    }
    return descriptor;
}

}  // namespace

void require_unwritten(const std::string& name, const struct stat& before, const struct stat& now) {
    if (now.st_size < before.st_size) {
        throw error(name, "the file became shorter while it was in use");
    }
    if (now.st_size != before.st_size || now.st_mtim.tv_sec != before.st_mtim.tv_sec ||
        now.st_mtim.tv_nsec != before.st_mtim.tv_nsec) {
        throw error(name, "the file was changed while it was in use");
    }
}

input_file::input_file(const std::string& path, std::stop_token stop, const std::string* contents)
    : byte_source(path == "-" ? "standard input" : path),
      descriptor_(contents != nullptr ? file_in_memory(*contents)
                  : path == "-"       ? ::dup(STDIN_FILENO)
                                      : open_without_waiting(path)),
      stop_(std::move(stop)) {
    if (descriptor() < 0 || ::fstat(descriptor(), &opened_) != 0) {
        throw_errno(name(), "cannot open");
    }
    if (S_ISREG(opened_.st_mode) && opened_.st_size > 0) {
        size_ = opened_.st_size;
    }
}

/// A FIFO that has had no writer yet reads as ended, and only poll tells the two apart.
void input_file::await_data() const {
    constexpr int milliseconds = 50;
    pollfd wanted{.fd = descriptor(), .events = POLLIN, .revents = 0};
    while (!abandoned_ && !stop_.stop_requested()) {
        const int ready = size_ ? 1 : ::poll(&wanted, 1, milliseconds);
        if (ready > 0) {
            return;
        }
        if (ready < 0 && errno != EINTR) {
            throw_errno(name(), "cannot read");
        }
    }
    throw error(name(), "reading was abandoned");
}

std::size_t input_file::produce(std::span<char> buffer) {
    ssize_t count = -1;
    while (count < 0) {
        await_data();
        count = ::read(descriptor(), buffer.data(), buffer.size());
        if (count < 0 && errno != EINTR && errno != EAGAIN) {
            throw_errno(name(), "cannot read");
        }
    }
    position_ += count;
    if (struct stat now{}; size_ && ::fstat(descriptor(), &now) == 0) {
        require_unwritten(name(), opened_, now);
    }
    return count;
}

std::size_t byte_source::read(std::span<char> buffer) {
    std::size_t filled = peeked_.copy(buffer.data(), buffer.size());
    peeked_.erase(0, filled);
    while (filled < buffer.size() && !ended_) {
        const std::size_t count = produce(buffer.subspan(filled));
        filled += count;
        ended_ = count == 0;
    }
    return filled;
}

std::string_view byte_source::peek(std::size_t bytes) {
    std::string start(bytes, '\0');
    start.resize(read(start));
    peeked_.insert(0, start);
    return std::string_view(peeked_).substr(0, bytes);
}

std::optional<double> input_file::progress() const {
    if (!size_) {
        return std::nullopt;
    }
    return std::min(1.0, static_cast<double>(position_) / static_cast<double>(*size_));
}

}  // namespace swsearch::io
