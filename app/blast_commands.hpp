// The commands with BLAST+'s names. They only fill in options.
#pragma once

#include <string>
#include <string_view>

#include "io/report/report_format.hpp"
#include "search/options/request.hpp"

namespace swsearch::app {

[[nodiscard]] bool is_blast_program(std::string_view name);

/// The options before any is parsed.
[[nodiscard]] request blast_defaults(std::string_view program);
/// Pipelines parse these.
[[nodiscard]] std::string blast_version(std::string_view program);
[[nodiscard]] std::string blast_description(std::string_view program);

/// After parsing: turns BLAST+'s own options and habits into ours. Returns how the report should look. Throws
/// usage_error.
[[nodiscard]] io::report_style apply_blast_habits(request& chosen);

}  // namespace swsearch::app
