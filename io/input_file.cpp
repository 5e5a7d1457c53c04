#include "io/input_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "io/error.hpp"

namespace swsearch::io {

input_file::input_file(const std::string& path, std::stop_token stop)
    : name_(path == "-" ? "standard input" : path),
      descriptor_(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      stop_(std::move(stop)) {
    struct stat status{};
    if (descriptor() < 0 || ::fstat(descriptor(), &status) != 0) {
        throw_errno(name_, "cannot open");
    }
    if (S_ISREG(status.st_mode) && status.st_size > 0) {
        size_ = status.st_size;
    }
}

void input_file::await_data() const {
    constexpr int milliseconds = 50;
    for (pollfd wanted{.fd = descriptor(), .events = POLLIN, .revents = 0};
         !size_ && ::poll(&wanted, 1, milliseconds) == 0;) {
        if (abandoned_ || stop_.stop_requested()) {
            throw error(name_, "reading was abandoned");
        }
    }
}

std::size_t input_file::read(std::span<char> buffer) {
    std::size_t filled = 0;
    while (filled < buffer.size() && !ended_) {
        await_data();
        const ssize_t count = ::read(descriptor(), buffer.data() + filled, buffer.size() - filled);
        if (count >= 0) {
            filled += count;
            ended_ = count == 0;
        } else if (errno != EINTR) {
            throw_errno(name_, "cannot read");
        }
    }
    position_ += filled;
    if (struct stat now{}; ended_ && size_ && ::fstat(descriptor(), &now) == 0 && std::cmp_less(now.st_size, *size_)) {
        throw error(name_, "the file became shorter while it was being read");
    }
    return filled;
}

std::optional<double> input_file::progress() const {
    if (!size_) {
        return std::nullopt;
    }
    return std::min(1.0, static_cast<double>(position_) / static_cast<double>(*size_));
}

}  // namespace swsearch::io
