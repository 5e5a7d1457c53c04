// Parses and checks all options.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "search/options/request.hpp"
#include "search/output/destination.hpp"

namespace swsearch::app {

struct search_command : request {
    output_format format;
    std::vector<std::string> warnings;  ///< about the command line
    bool is_view = false;               ///< whether the format is the one for terminals
};

struct makedb_command {
    std::vector<std::string> input_paths;
    std::string output_path = "-";
    bool quiet = false;
};

struct devices_command {
    device_choice choice;
};

/// Help or the version.
struct print_command {
    std::string text;
};

using command = std::variant<print_command, search_command, makedb_command, devices_command>;

/// Whether the words call one of the commands with BLAST+'s names.
[[nodiscard]] bool calls_blast_program(std::vector<std::string> words);

/// Takes all words of the command line, from the program's name on. `terminal` is standard output, if that is one.
/// Throws usage_error.
[[nodiscard]] command parse_command_line(std::vector<std::string> words,
                                         std::optional<io::terminal_traits> terminal = {});

}  // namespace swsearch::app
