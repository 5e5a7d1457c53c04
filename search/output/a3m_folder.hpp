#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "search/plan/queries.hpp"

namespace swsearch {

/// A folder that gets a file for each query's alignment. The search writes them all as one, which is then divided.
class a3m_folder {
public:
    /// None unless the format is A3M and the output a folder. One whose name ends in '/' is made if need be.
    [[nodiscard]] static std::optional<a3m_folder> of(const std::string& path, std::string_view format_name);

    /// A path in the folder, beside which the whole can wait.
    [[nodiscard]] std::string whole() const { return folder_ / ".swsearch-alignments"; }

    /// Throws io::error for queries that cannot have a file each, and usage_error if one would replace an input.
    void require_names(const query_set& queries, const std::vector<std::string>& inputs) const;
    /// Hands over each alignment in that file, with the path that it is to have.
    void divide(const std::string& path, const std::function<void(const std::string&, std::string_view)>& save) const;

private:
    explicit a3m_folder(std::filesystem::path folder) : folder_(std::move(folder)) {}

    std::filesystem::path folder_;
};

}  // namespace swsearch
