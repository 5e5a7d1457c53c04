// BLAST+'s tasks, which only fill in options.
#pragma once

#include <string>
#include <string_view>

#include "search/options/search_words.hpp"

namespace swsearch {

/// Sets an option that was not given.
void fill_in(std::string& word, std::string_view usual);
/// Throws usage_error for a task that the mode lacks.
void apply_task(search_words& words);

}  // namespace swsearch
