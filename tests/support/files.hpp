#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace swsearch::test {

/// A temporary directory.
class scratch {
public:
    scratch();
    scratch(const scratch&) = delete;
    scratch& operator=(const scratch&) = delete;
    ~scratch();

    [[nodiscard]] std::string path(std::string_view name) const { return root_ / name; }
    /// Returns the path.
    std::string write(std::string_view name, std::string_view content) const;  // NOLINT(modernize-use-nodiscard)
    /// Sorted.
    [[nodiscard]] std::vector<std::string> names() const;

private:
    std::filesystem::path root_;
};

[[nodiscard]] std::string read_file(const std::string& path);
[[nodiscard]] std::vector<std::string> split(std::string_view text, char separator);
/// Records are named <prefix>0, <prefix>1, ...
[[nodiscard]] std::string fasta(const std::vector<std::string>& sequences, std::string_view prefix);

enum class codec : std::uint8_t { gzip, bzip2, xz, zstd };
[[nodiscard]] std::string compress(std::string_view text, codec kind);

}  // namespace swsearch::test
