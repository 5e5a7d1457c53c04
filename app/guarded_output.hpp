#pragma once

#include <optional>
#include <string>
#include <utility>

#include "app/signals.hpp"
#include "io/output_file.hpp"

namespace swsearch::app {

/// An output file whose temporary file is removed even if a signal ends the process. Nothing can remove it after
/// SIGKILL, so it exists only from the first use on.
class guarded_output {
public:
    /// Throws at once if the file cannot be written.
    explicit guarded_output(std::string path) : path_(std::move(path)) {
        if (!file().temporary_path().empty()) {
            file_.reset();
            guard_.reset();
        }
    }

    [[nodiscard]] io::output_file& file() {
        if (!file_) {
            guard_.emplace(file_.emplace(path_).temporary_path());
        }
        return *file_;
    }

private:
    std::string path_;
    std::optional<temporary_file_guard> guard_;
    std::optional<io::output_file> file_;
};

}  // namespace swsearch::app
