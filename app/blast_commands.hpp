// The commands with BLAST+'s names, and its tasks. Both only fill in options.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "app/search_words.hpp"

namespace swsearch::app {

[[nodiscard]] std::optional<io::search_mode> blast_program_named(std::string_view name);

/// The options before any is parsed.
[[nodiscard]] search_words blast_defaults(io::search_mode program);
/// Pipelines parse these.
[[nodiscard]] std::string blast_version(io::search_mode program);
[[nodiscard]] std::string blast_description(io::search_mode program);

/// After parsing: turns the task, and BLAST+'s own options, into ours. Returns how the report should look. Throws
/// usage_error.
[[nodiscard]] io::report_style apply_blast_habits(search_words& words);

}  // namespace swsearch::app
