#pragma once

#include <string>
#include <vector>

namespace swsearch::app {

/// Rewrites BLAST+'s options, such as -max_target_seqs, as ours. Throws usage_error for one that we do not have.
/// A command with one of BLAST+'s names has more of them.
[[nodiscard]] std::vector<std::string> respell_blast_options(const std::vector<std::string>& words, bool as_blast);

/// DIAMOND takes a table's columns as words of their own. This makes them part of the value of --outfmt.
[[nodiscard]] std::vector<std::string> join_format_columns(const std::vector<std::string>& words);

}  // namespace swsearch::app
