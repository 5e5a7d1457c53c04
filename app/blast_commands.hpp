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
[[nodiscard]] io::report_style apply_blast_habits(request& chosen, std::vector<std::string>& warnings);
/// For the help, each at the start of a line, where pipelines look for them.
[[nodiscard]] std::string blast_spellings();

/// Rewrites BLAST+'s options, such as -max_target_seqs, as ours. Throws usage_error for one that we do not have.
/// A command with one of BLAST+'s names has more of them.
[[nodiscard]] std::vector<std::string> respell_blast_options(const std::vector<std::string>& words, bool as_blast);

/// DIAMOND takes a table's columns as words of their own. This makes them part of the value of --outfmt.
[[nodiscard]] std::vector<std::string> join_format_columns(const std::vector<std::string>& words);

/// BLAST+'s exit statuses. That of a file's error depends on how far the command has come.
struct blast_statuses {
    static constexpr int bad_input = 1;  ///< options, queries or subjects
    static constexpr int bad_database = 2;
    static constexpr int failed_search = 3;
    static constexpr int out_of_memory = 4;
    static constexpr int bad_output = 6;

    int of_reading = bad_input;
    int of_writing = bad_input;

    [[nodiscard]] int of_current_exception() const;
};

}  // namespace swsearch::app
