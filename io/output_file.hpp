#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "io/file_descriptor.hpp"

namespace swsearch::io {

/// A file that appears only on commit. Until then it has a temporary name beside its own, and an earlier file of
/// that name stays as it is. Standard output, pipes and devices are written directly.
class output_file {
public:
    /// "-" is standard output.
    explicit output_file(const std::string& path);
    output_file(const output_file&) = delete;
    output_file& operator=(const output_file&) = delete;
    ~output_file();

    /// Not buffered, so pass large pieces.
    void write(std::string_view bytes);
    void commit();

    /// What to remove if a signal ends the process; empty if nothing.
    [[nodiscard]] const std::string& temporary_path() const { return temporary_; }

private:
    void open_temporary(const std::string& path);

    std::string name_;
    std::filesystem::path destination_;
    std::string temporary_;
    file_descriptor descriptor_;
};

}  // namespace swsearch::io
