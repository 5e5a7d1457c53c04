// Runs the built program as a user would.
#pragma once

#include <string>

#include "tests/support/files.hpp"

namespace swsearch::test {

struct outcome {
    int status;
    std::string out;
    std::string err;
};

/// Runs a shell command in `directory`, with swsearch on the PATH and the example's folder in $DATA.
outcome shell(const scratch& directory, const std::string& command);

/// Why no GPU is usable, or nothing if one is. With SWSEARCH_REQUIRE_GPU set it throws, which fails the test.
[[nodiscard]] std::string why_no_gpu();

}  // namespace swsearch::test
