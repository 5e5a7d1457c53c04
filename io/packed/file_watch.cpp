#include "io/packed/file_watch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/bytes/input_file.hpp"
#include "io/hash.hpp"
#include "io/packed/packed_reader.hpp"

namespace swsearch::io {
namespace {

bool look_up(const std::string& path, struct stat& status) {
    return (path == "-" ? ::fstat(STDIN_FILENO, &status) : ::stat(path.c_str(), &status)) == 0;
}

}  // namespace

file_watch::file_watch(const std::vector<std::string>& paths) {
    for (const std::string& path : paths) {
        if (struct stat status{}; look_up(path, status) && S_ISREG(status.st_mode)) {
            files_.push_back({.path = path, .status = status, .is_mapped = is_packed_database(input_file(path))});
        }
    }
}

void file_watch::watched::require_unchanged() const {
    if (struct stat now{}; look_up(path, now) && now.st_dev == status.st_dev && now.st_ino == status.st_ino) {
        require_unwritten(path == "-" ? "standard input" : path, status, now);
    }
}

void file_watch::require_unchanged() const {
    std::ranges::for_each(files_, &watched::require_unchanged);
}

void file_watch::require_mapped_unchanged() const {
    for (const watched& file : files_) {
        if (file.is_mapped) {
            file.require_unchanged();
        }
    }
}

std::optional<std::uint64_t> file_watch::identity() const {
    std::optional<std::uint64_t> so_far;
    // The device is left out, since each host numbers a network file system in its own way.
    for (const auto& [path, status, is_mapped] : files_) {
        so_far = hash(fmt::format("{} {} {} {} {} {}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                                  status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec),
                      so_far.value_or(0));
    }
    return so_far;
}

}  // namespace swsearch::io
