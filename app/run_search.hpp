#pragma once

#include <vector>

#include "app/command_line.hpp"
#include "scheduler/channel.hpp"

namespace swsearch::app {

/// Opens the files and devices that a command names, searches, and commits the outputs.
void run_search(const search_command& asked, const std::vector<scheduling::channel*>& helpers);

}  // namespace swsearch::app
