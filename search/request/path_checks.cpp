#include "search/request/path_checks.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include "search/request/settings.hpp"

namespace swsearch {

void require_distinct(std::vector<std::string> inputs, const std::vector<std::string>& outputs) {
    // The name of a BLAST database is not that of a file.
    std::erase_if(inputs, [](const std::string& path) { return path != "-" && ::access(path.c_str(), F_OK) != 0; });
    for (const std::string& output : outputs) {
        std::error_code ignored;
        if (output.empty() || output == "-" || std::filesystem::is_other(output, ignored)) {
            continue;
        }
        for (const std::string& other : inputs) {
            if (output == other || std::filesystem::equivalent(output, other == "-" ? "/dev/stdin" : other, ignored)) {
                throw usage_error(
                    fmt::format("writing '{}' would replace '{}', which this run also uses", output, other));
            }
        }
        inputs.push_back(output);
    }
}

void require_files(const std::vector<std::string>& inputs, std::string_view reason) {
    for (const std::string& path : inputs) {
        if (std::error_code ignored; path == "-" || std::filesystem::is_other(path, ignored)) {
            throw usage_error(
                fmt::format("{}, and {} is not a file", reason, path == "-" ? "standard input" : "'" + path + "'"));
        }
    }
}

}  // namespace swsearch
