// What swsearch and swsearch-mpi both do.
#pragma once

#include <string>
#include <vector>

#include "scheduler/channel.hpp"

namespace swsearch::app {

/// Takes the words from the program's name on, and links to the hosts that help with a search. Prints any error, and
/// returns the exit status.
[[nodiscard]] int run_program(std::vector<std::string> words, const std::vector<scheduling::channel*>& helpers = {});

}  // namespace swsearch::app
