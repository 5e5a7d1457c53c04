// Every option of a search, by name.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "search/options/search_words.hpp"

namespace swsearch {

/// What an option belongs to.
enum class option_scope : std::uint8_t { engine, database, search, program, blast_commands };

struct option_entry {
    const char* names;  ///< between commas, the long one last; one after ! turns a flag off
    const char* value;  ///< as the help shows it
    std::variant<std::string search_words::*, bool search_words::*, std::optional<bool> search_words::*,
                 std::vector<std::string> search_words::*>
        word;
    const char* help;
};

struct option_group {
    const char* title;
    option_scope scope;
    std::vector<option_entry> entries;
};

[[nodiscard]] const std::vector<option_group>& option_groups();

}  // namespace swsearch
