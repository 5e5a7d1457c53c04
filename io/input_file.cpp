#include "io/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "io/error.hpp"

namespace swsearch::io {

input_file::input_file(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      descriptor_(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    struct stat status{};
    if (descriptor() < 0 || ::fstat(descriptor(), &status) != 0) {
        throw_errno(name_, "cannot open");
    }
    if (S_ISREG(status.st_mode) && status.st_size > 0) {
        size_ = status.st_size;
    }
}

std::size_t input_file::read(std::span<char> buffer) {
    std::size_t filled = 0;
    while (filled < buffer.size() && !ended_) {
        const ssize_t count = ::read(descriptor(), buffer.data() + filled, buffer.size() - filled);
        if (count >= 0) {
            filled += count;
            ended_ = count == 0;
        } else if (errno != EINTR) {
            throw_errno(name_, "cannot read");
        }
    }
    position_ += filled;
    return filled;
}

std::optional<double> input_file::progress() const {
    if (!size_) {
        return std::nullopt;
    }
    return std::min(1.0, static_cast<double>(position_) / static_cast<double>(*size_));
}

}  // namespace swsearch::io
