// All that the options of a search set. The program and the API share it.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "search/request/settings.hpp"

namespace swsearch {

/// What only the program has. An empty path is none.
struct command_choice {
    std::vector<std::string> queries;
    std::vector<std::string> profiles;
    std::string output = "-";
    std::string format = "6";
    std::string checkpoint;
    double checkpoint_interval = 300;
    std::string stats;
    std::string trace;
    bool quiet = false;
};

/// What only the commands with BLAST+'s names have.
struct blast_choice {
    std::string program;  ///< empty for swsearch itself
    std::vector<std::string> subjects;
    std::string seg;
    std::string dust;
    std::string composition_method;
    std::optional<std::size_t> descriptions;
    std::optional<std::size_t> alignments;
    std::size_t line_length = 60;
    bool shows_gis = false;
    bool as_html = false;
    std::string log;
    std::optional<letter_range> query_part;
    std::optional<letter_range> subject_part;
    bool parses_ids = false;
    std::string profile_tables;  ///< a path
};

struct request {
    search_settings search;
    database_choice database;
    device_choice devices;
    command_choice command;
    blast_choice blast;
    std::set<std::string, std::less<>> given;  ///< the long names of the options that were set
    std::vector<std::string> side_inputs;      ///< the files that options name, apart from sequences

    [[nodiscard]] bool is_blast() const { return !blast.program.empty(); }

    /// The member, at any depth, that has this type.
    template <class type>
    [[nodiscard]] type& part() {
        return std::get<type&>(std::tie(search, search.scoring, search.limits, search.iteration, database,
                                        database.filter, devices, command, blast));
    }

    /// Comes once all options are set, and works out what they mean together. Throws usage_error.
    void settle();
};

[[nodiscard]] std::vector<std::string> task_names();

}  // namespace swsearch
