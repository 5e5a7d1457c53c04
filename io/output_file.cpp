#include "io/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <random>

#include "io/error.hpp"
#include "io/gzip_encoder.hpp"
#include "io/input_file.hpp"

namespace swsearch::io {
namespace {

/// The standard stream that is open on this file, as when a batch job names /dev/stdout, or -1.
int standard_stream_on(const struct stat& file) {
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
        struct stat status{};
        if (::fstat(stream, &status) == 0 && status.st_dev == file.st_dev && status.st_ino == file.st_ino) {
            return stream;
        }
    }
    return -1;
}

}  // namespace

output_file::output_file(const std::string& path) : name_(path == "-" ? "standard output" : path) {
    struct stat earlier{};
    const bool exists = path != "-" && ::stat(path.c_str(), &earlier) == 0;
    if (const int stream = path == "-" ? STDOUT_FILENO : exists ? standard_stream_on(earlier) : -1; stream >= 0) {
        descriptor_ = file_descriptor(::dup(stream));
    } else if (exists && !S_ISREG(earlier.st_mode)) {
        descriptor_ = file_descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    } else if (!exists || ::access(path.c_str(), W_OK) == 0) {
        open_temporary(path);
    }
    if (descriptor_.get() < 0) {
        throw_errno(name_, "cannot write");
    }
    if (path.ends_with(".gz")) {
        gzip_ = std::make_unique<gzip_encoder>();
    }
    if (exists && !temporary_.empty()) {
        ::fchmod(descriptor_.get(), earlier.st_mode);
    }
}

output_file::output_file(const lasting& file)
    : name_(file.path), lasting_(true), descriptor_(::open(name_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666)) {
    if (descriptor_.get() < 0) {
        throw_errno(name_, "cannot write");
    }
    // Some cluster file systems have no locks, and answer with other errors.
    if (::flock(descriptor_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw error(name_, "another swsearch is writing it");
    }
}

void output_file::open_temporary(const std::string& path) {
    // Through a symbolic link, it is the file behind it that is replaced.
    std::error_code unresolved;
    destination_ = std::filesystem::weakly_canonical(path, unresolved);
    if (unresolved) {
        throw error(name_, "cannot write: " + unresolved.message());
    }
    const std::string temporary =
        destination_.parent_path() / fmt::format(".swsearch-{:08x}.tmp", std::random_device{}());
    descriptor_ = file_descriptor(::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (descriptor_.get() >= 0) {
        temporary_ = temporary;
    }
}

output_file::~output_file() {
    if (!temporary_.empty()) {
        ::unlink(temporary_.c_str());
    }
}

void output_file::write(std::string_view bytes) {
    store(gzip_ ? gzip_->compress(bytes, false) : bytes);
}

void output_file::rewrite_start(std::string_view bytes) {
    if (::lseek(descriptor_.get(), 0, SEEK_SET) != 0) {
        throw_errno(name_, "cannot write");
    }
    store(bytes);
}

void output_file::store(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor_.get(), bytes.data(), bytes.size());
        if (count >= 0) {
            bytes.remove_prefix(count);
        } else if (errno != EINTR) {
            throw_errno(name_, "cannot write");
        }
    }
}

void output_file::truncate(std::uint64_t bytes) {
    if (::ftruncate(descriptor_.get(), static_cast<off_t>(bytes)) != 0 || ::lseek(descriptor_.get(), 0, SEEK_END) < 0) {
        throw_errno(name_, "cannot write");
    }
}

std::uint64_t output_file::sync() {
    if (::fsync(descriptor_.get()) != 0) {
        throw_errno(name_, "cannot write");
    }
    return ::lseek(descriptor_.get(), 0, SEEK_CUR);
}

void output_file::adopt(const std::string& path) {
    struct stat own{};
    // A file cannot be moved to another file system.
    if (can_rewrite() && ::fstat(descriptor_.get(), &own) == 0 && ::rename(path.c_str(), temporary_.c_str()) == 0) {
        ::chmod(temporary_.c_str(), own.st_mode);
        return;
    }
    input_file source(path);
    std::string block(std::size_t{1} << 20U, '\0');
    while (const std::size_t count = source.read(block)) {
        write({block.data(), count});
    }
}

void output_file::commit() {
    if (gzip_) {
        store(gzip_->compress("", true));
    }
    // Network file systems report a full disk as late as this.
    if (::close(descriptor_.release()) != 0 ||
        (!temporary_.empty() && ::rename(temporary_.c_str(), destination_.c_str()) != 0)) {
        throw_errno(name_, "cannot write");
    }
    temporary_.clear();
}

}  // namespace swsearch::io
