#include "io/bytes/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <random>
#include <utility>

#include "io/bytes/gzip_encoder.hpp"
#include "io/bytes/input_file.hpp"
#include "io/error.hpp"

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

/// Pipes, devices and some file systems have no fsync.
bool reaches_disk(int descriptor) {
    return ::fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP || errno == ENOSYS;
}

/// Fails for a stream that is not open for writing, which an empty result would never show.
int duplicate_for_writing(int stream) {
    if ((::fcntl(stream, F_GETFL) & O_ACCMODE) == O_RDONLY) {
        errno = EBADF;
        return -1;
    }
    return ::dup(stream);
}

}  // namespace

bool write_fully(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        if (const ssize_t count = ::write(descriptor, bytes.data(), bytes.size()); count >= 0) {
            bytes.remove_prefix(count);
        } else if (errno == EAGAIN) {
            pollfd wanted{.fd = descriptor, .events = POLLOUT, .revents = 0};
            ::poll(&wanted, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

void sync_name(const std::filesystem::path& file) {
    const file_descriptor folder(::open((file.parent_path() / ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    // A folder that may be written but not listed cannot be opened.
    if (folder.get() < 0 ? errno != EACCES : !reaches_disk(folder.get())) {
        throw_errno(file.native(), "cannot write its folder");
    }
}

output_file::output_file(const std::string& path, bool fills_earlier) : name_(path == "-" ? "standard output" : path) {
    struct stat earlier{};
    const bool exists = path != "-" && ::stat(path.c_str(), &earlier) == 0;
    if (const int stream = path == "-" ? STDOUT_FILENO : exists ? standard_stream_on(earlier) : -1; stream >= 0) {
        descriptor_ = file_descriptor(duplicate_for_writing(stream));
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
        fills_earlier_ = fills_earlier || earlier.st_size == 0;
    }
}

output_file::output_file(const resumable& file)
    : name_(file.path), is_resumable_(true), descriptor_(::open(name_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)) {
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
    if (!write_fully(descriptor_.get(), bytes)) {
        throw_errno(name_, "cannot write");
    }
}

void output_file::truncate(std::uint64_t bytes) {
    if (::ftruncate(descriptor_.get(), static_cast<off_t>(bytes)) != 0 || ::lseek(descriptor_.get(), 0, SEEK_END) < 0) {
        throw_errno(name_, "cannot write");
    }
}

std::uint64_t output_file::sync() {
    // Network file systems report a full disk as late as a close. Closing a duplicate asks them, and keeps the lock.
    const int duplicate = reaches_disk(descriptor_.get()) ? ::dup(descriptor_.get()) : -1;
    if (duplicate < 0 || ::close(duplicate) != 0) {
        throw_errno(name_, "cannot write");
    }
    return ::lseek(descriptor_.get(), 0, SEEK_CUR);
}

/// The temporary file keeps the whole result until the copy has been made.
void output_file::fill_earlier() {
    sync();
    descriptor_ = file_descriptor(::open(name_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (descriptor_.get() < 0) {
        throw_errno(name_, "cannot write");
    }
    gzip_.reset();
    try {
        copy_from(temporary_);
        sync();
    } catch (const error&) {
        truncate(0);
        throw;
    }
    ::unlink(std::exchange(temporary_, {}).c_str());
}

void output_file::copy_from(const std::string& path) {
    input_file source(path);
    std::string block(std::size_t{1} << 20U, '\0');
    while (const std::size_t count = source.read(block)) {
        write({block.data(), count});
    }
}

void output_file::finish_contents() {
    if (gzip_) {
        store(gzip_->compress("", true));
    }
    if (fills_earlier_) {
        fill_earlier();
    }
}

bool output_file::close_and_rename() {
    if (::close(descriptor_.release()) != 0 ||
        (!temporary_.empty() && ::rename(temporary_.c_str(), destination_.c_str()) != 0)) {
        throw_errno(name_, "cannot write");
    }
    return !std::exchange(temporary_, {}).empty();
}

void output_file::commit() {
    finish_contents();
    sync();
    if (close_and_rename()) {
        sync_name(destination_);
    }
}

void output_file::commit_unsynced() {
    finish_contents();
    close_and_rename();
}

void output_file::sync_file_system() const {
    if (::syncfs(descriptor_.get()) != 0) {
        throw_errno(destination_.parent_path().native(), "cannot write");
    }
}

void output_file::commit_from(output_file& whole) {
    whole.sync();
    if (struct stat own{}; can_rewrite() && !fills_earlier_ && ::fstat(descriptor_.get(), &own) == 0) {
        ::fchmod(whole.descriptor_.get(), own.st_mode);
        // This fails across file systems.
        if (::rename(whole.name_.c_str(), destination_.c_str()) == 0) {
            sync_name(destination_);
            return;
        }
    }
    copy_from(whole.name_);
    commit();
}

}  // namespace swsearch::io
