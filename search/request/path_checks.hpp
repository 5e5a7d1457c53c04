// What a command's files must be, beyond readable and writable. Each check throws usage_error.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace swsearch {

/// Refuses an output that would replace an input or another output. Empty paths are passed over.
void require_distinct(std::vector<std::string> inputs, const std::vector<std::string>& outputs);

/// Refuses, for that reason, an input that could not be read a second time.
void require_files(const std::vector<std::string>& inputs, std::string_view reason);

}  // namespace swsearch
