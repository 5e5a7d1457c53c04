#pragma once

#include <atomic>
#include <string>

#include "io/output_file.hpp"

namespace swsearch::app {

/// An output file whose temporary file is removed even if a signal ends the process. Four may exist at a time.
class guarded_output {
public:
    explicit guarded_output(const std::string& path);
    guarded_output(const guarded_output&) = delete;
    guarded_output& operator=(const guarded_output&) = delete;
    ~guarded_output();

    [[nodiscard]] io::output_file& file() { return file_; }

private:
    io::output_file file_;
    std::string temporary_;
    std::atomic<const char*>* entry_;
};

}  // namespace swsearch::app
