#include "io/blast/stored_file.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <utility>

#include "io/bytes/input_file.hpp"
#include "io/error.hpp"
#include "io/residues.hpp"

namespace swsearch::io::blast {

namespace {

std::string from_environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

/// The value of BLASTDB in the section [BLAST] of the first .ncbirc there is.
std::string configured_folders() {
    std::ifstream file;
    for (const std::string& folder :
         {std::string("."), from_environment("NCBI"), from_environment("HOME"), std::string("/etc")}) {
        if (!file.is_open() && !folder.empty()) {
            file.open(folder + "/.ncbirc");
        }
    }
    const auto bare = [](const std::string& text) {
        constexpr std::string_view around = " \t\r\"";
        const std::size_t first = text.find_first_not_of(around);
        return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(around) + 1 - first);
    };
    std::string section;
    for (std::string line; std::getline(file, line);) {
        const std::string key = upper_case(bare(line.substr(0, line.find('='))));
        section = key.starts_with('[') ? key : section;
        if (section == "[BLAST]" && key == "BLASTDB") {
            return bare(line.substr(line.find('=') + 1));
        }
    }
    return "";
}

}  // namespace

std::vector<std::string> places_of(const std::string& name) {
    std::vector<std::string> places{name};
    const std::string folders = name.starts_with('/') ? "" : from_environment("BLASTDB") + ':' + configured_folders();
    for (std::string_view rest = folders; !rest.empty();) {
        const std::string folder(rest.substr(0, rest.find(':')));
        rest.remove_prefix(std::min(rest.size(), folder.size() + 1));
        if (!folder.empty()) {
            places.push_back(folder + (folder.ends_with('/') ? "" : "/") += name);
        }
    }
    return places;
}

bool is_file(const std::string& path) {
    struct stat status{};
    return ::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

void refuse_damaged(std::string_view path, std::string_view cause) {
    throw error(path, std::string("the file is damaged or incomplete: ").append(cause));
}

stored_file::stored_file(std::string path)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (descriptor_.get() < 0 || ::fstat(descriptor_.get(), &opened_) != 0) {
        throw_errno(path_, "cannot open");
    }
    if (!S_ISREG(opened_.st_mode)) {
        throw error(path_, "it is not a regular file");
    }
}

void stored_file::read(std::uint64_t position, std::span<char> buffer) const {
    while (!buffer.empty()) {
        const ssize_t count = ::pread(descriptor_.get(), buffer.data(), buffer.size(), static_cast<off_t>(position));
        if (count == 0) {
            break;
        }
        if (count > 0) {
            position += count;
            buffer = buffer.subspan(count);
        } else if (errno != EINTR) {
            throw_errno(path_, "cannot read");
        }
    }
    if (struct stat now{}; ::fstat(descriptor_.get(), &now) == 0) {
        require_unwritten(path_, opened_, now);
    }
    if (!buffer.empty()) {
        refuse_damaged(path_, "it ends early");
    }
}

std::string stored_file::read_up_to(std::uint64_t position, std::uint64_t count) const {
    std::string bytes(std::min(count, size() - std::min(position, size())), '\0');
    read(position, bytes);
    return bytes;
}

}  // namespace swsearch::io::blast
