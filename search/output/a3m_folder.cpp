#include "search/output/a3m_folder.hpp"

#include <fmt/format.h>

#include <climits>
#include <fstream>
#include <unordered_set>

#include "io/characters.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "search/request/path_checks.hpp"

namespace swsearch {
namespace {

/// Different IDs get different names, none of them hidden or in another folder.
std::string file_name_for(std::string_view header) {
    std::string name;
    for (const char byte : io::id_of(header)) {
        const auto code = static_cast<unsigned char>(byte);
        const bool is_unsafe = code < ' ' || byte == '/' || byte == '%' || (byte == '.' && name.empty());
        name += is_unsafe ? fmt::format("%{:02X}", code) : std::string(1, byte);
    }
    return name + ".a3m";
}

}  // namespace

std::optional<a3m_folder> a3m_folder::of(const std::string& path, std::string_view format_name) {
    std::error_code failure;
    if (io::split_words(format_name).front() != "a3m" || path == "-" ||
        !(path.ends_with('/') || std::filesystem::is_directory(path, failure))) {
        return std::nullopt;
    }
    std::filesystem::create_directories(path, failure);
    if (failure) {
        throw io::error(path, "cannot make the folder: " + failure.message());
    }
    return a3m_folder(path);
}

void a3m_folder::require_names(const query_set& queries, const std::vector<std::string>& inputs) const {
    std::unordered_set<std::string> names;
    for (const std::string_view header : queries.records.headers) {
        const auto [name, is_new] = names.insert(file_name_for(header));
        if (!is_new || name->size() > NAME_MAX) {
            throw io::error(queries.name, fmt::format("record '{}': {}", io::printable(io::id_of(header)),
                                                      is_new ? "that is too long to name a file"
                                                             : "another has that name, and each needs its own file"));
        }
        if (std::filesystem::exists(folder_ / *name)) {
            require_distinct(inputs, {folder_ / *name});
        }
    }
}

void a3m_folder::divide(const std::string& path,
                        const std::function<void(const std::string&, std::string_view)>& save) const {
    std::ifstream whole(path);
    std::string alignment;
    const auto commit = [&] {
        if (!alignment.empty()) {
            save(folder_ / file_name_for(std::string_view(alignment).substr(1)), alignment);
            alignment.clear();
        }
    };
    for (std::string line; std::getline(whole, line); alignment.append(line).append("\n")) {
        if (line.ends_with(io::a3m_query_mark)) {
            commit();
            line.resize(line.size() - io::a3m_query_mark.size());
        }
    }
    if (!whole.eof()) {
        io::throw_errno(path, "cannot read");
    }
    commit();
}

}  // namespace swsearch
