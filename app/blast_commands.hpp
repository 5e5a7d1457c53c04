// The commands with BLAST+'s names. They only fill in options.
#pragma once

#include <string>
#include <string_view>

#include <vector>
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

/// Rewrites BLAST+'s options, such as -max_target_seqs, as ours. Throws usage_error for one that we do not have.
/// A command with one of BLAST+'s names has more of them.
[[nodiscard]] std::vector<std::string> respell_blast_options(const std::vector<std::string>& words, bool as_blast);

/// DIAMOND takes a table's columns as words of their own. This makes them part of the value of --outfmt.
[[nodiscard]] std::vector<std::string> join_format_columns(const std::vector<std::string>& words);

}  // namespace swsearch::app
