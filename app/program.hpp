// What swsearch and swsearch-mpi both do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/report/report_format.hpp"
#include "scheduler/channel.hpp"

namespace swsearch::app {

/// Takes the words from the program's name on, and links to the hosts that help with a search. Prints any error, and
/// returns the exit status. `terminal` is as for parse_command_line; mpirun makes a terminal of any output, so
/// swsearch-mpi gives none.
[[nodiscard]] int run_program(std::vector<std::string> words, const std::vector<scheduling::channel*>& helpers = {},
                              std::optional<io::terminal_traits> terminal = {});

}  // namespace swsearch::app
