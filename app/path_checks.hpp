// What a command's files must be, beyond readable and writable. Each check throws usage_error.
#pragma once

#include <string>
#include <vector>

namespace swsearch::app {

/// Refuses an output that would replace an input or another output. Empty paths are passed over.
void require_distinct(std::vector<std::string> inputs, const std::vector<std::string>& outputs);

/// Refuses an input that could not be read a second time.
void require_resumable(const std::vector<std::string>& inputs);

}  // namespace swsearch::app
