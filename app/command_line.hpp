// Parses and checks all options.
#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "io/report_format.hpp"
#include "search/database/database_choice.hpp"
#include "search/engine/device_choice.hpp"
#include "search/settings.hpp"
#include "search/usage_error.hpp"

namespace swsearch::app {

struct search_command {
    std::vector<std::string> query_paths;
    bool queries_are_alignments;
    database_choice database;
    search_settings settings;
    std::string format_name;                          ///< and its style
    std::shared_ptr<const io::report_format> report;  ///< null if the format holds every score
    device_choice devices;
    std::string output_path;
    std::string stats_path;         ///< empty for none
    std::string trace_path;         ///< empty for none
    std::string checkpoint_folder;  ///< empty for none
    double checkpoint_interval;
    bool threads_given;
    bool quiet;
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

/// Takes all words of the command line, from the program's name on. Throws usage_error.
[[nodiscard]] command parse_command_line(std::vector<std::string> words);

}  // namespace swsearch::app
